import { expect, it } from '@jest/globals';
import { flatten, outlineOf } from '../draft/outline.js';
import { guessSample, resultsReadBy, sampleItem } from './guess.js';

const NOW = Date.UTC(2027, 0, 1);

it('makes up a value for each field that is read, and none for one that is only tested for', () => {
  const workflow = {
    trigger: { if: '!has(subject.unsubscribedAt) && event.data.total > 200 && event.data.plan.startsWith("a")' },
    cancelOn: [{ match: 'data.order_id' }],
    steps: [
      { log: 'No event.data.prose {{ subject.email }} {{ subject.id }} {{ event.data }} {{ event.data.visit }}' },
      { if: 'event.data.tier == "gold"', delay: { until: '{{ event.data.visit.starts_at }}' } },
      {
        log: '{% for line in event.data.lines %}{{ line.price }}{% endfor %}',
        if: 'subject.tags.exists(t, t.on == true)',
      },
    ],
  };
  expect(guessSample(workflow, NOW)).toEqual({
    subject: 'customer-1',
    data: {
      ...{ total: 201, plan: 'Sample plan', order_id: '1042', tier: 'gold' },
      ...{ visit: { starts_at: '2027-01-08T15:00:00Z' }, lines: [{ price: 100 }] },
    },
    attributes: { email: 'customer@example.com', tags: [{ on: true }] },
    responses: {},
    items: {},
  });
});

const LOOPS = {
  steps: [
    { id: 'find-team', http: {} },
    { id: 'unread', http: {} },
    {
      id: 'people',
      loop: 'steps["find-team"].output.body.people',
      steps: [
        { id: 'greet', log: '{{ item.email }} {{ steps.find-team.output.body.id }}' },
        { id: 'pets', loop: 'item.pets', steps: [{ id: 'pat', log: '{{ item.name }}' }] },
      ],
    },
    { id: 'fixed', loop: ['a', 'b'], steps: [{ id: 'say', log: '{{ item }}' }] },
  ],
};
const step = (id) => flatten(outlineOf(LOOPS)).find((other) => other.id === id);

it('gives answers and items the fields that they are read for', () => {
  const people = [{ email: 'customer@example.com', pets: [{ name: 'Sample name' }] }];
  expect(guessSample(LOOPS, NOW).responses).toEqual({ 'find-team': { status: 200, body: { id: '1042', people } } });
  expect(resultsReadBy(step('greet'))).toContain('find-team');
});

it('tests a step in a loop with the item that was typed, the first of its list, or one that is made up', () => {
  const sample = guessSample(LOOPS, NOW);
  const itemOf = (id, change = {}) => sampleItem(step(id), { ...sample, ...change }, NOW)?.item;
  expect([itemOf('pat'), itemOf('say'), itemOf('people')]).toEqual([{ name: 'Sample name' }, 'a', undefined]);
  expect(itemOf('greet', { responses: { 'find-team': { body: { people: [7] } } } })).toBe(7);
  expect(itemOf('greet', { responses: {} })).toMatchObject({ email: 'customer@example.com' });
  expect(itemOf('greet', { items: { people: null } })).toBe(null);
});
