import { expect, it } from '@jest/globals';
import fc from 'fast-check';
import { at, event, hook, log, play } from '../../simulator/play.fixture.js';

const capped = (limit: number, per: string, more = {}) => ({ cap: { key: '{{ subject.id }}', limit, per }, ...more });

it('lets exactly those steps begin that a sliding span has room for, under any limit', () => {
  const cases = fc.tuple(fc.integer({ min: 1, max: 70 }), fc.array(fc.nat(2), { minLength: 100, maxLength: 200 }));
  fc.assert(
    fc.property(cases, ([limit, gaps]) => {
      let minute = 0;
      const minutes = gaps.map((gap) => (minute += gap));
      const allowed = [];
      for (const each of minutes) if (allowed.filter((use) => use + 80 > each).length < limit) allowed.push(each);
      const { actions } = play(
        { steps: [log('a', capped(limit, '80 minutes'))] },
        minutes.map((each) => event(each)),
      );
      expect(actions).toEqual(allowed.map((each) => `a@${each}`));
    }),
    { seed: 20270610, numRuns: 25 },
  );
});

it('is shared by workflows, each of which looks back by its own limit and span', () => {
  const workflows = [
    { name: 'w', trigger: { event: 'go' }, steps: [log('a', capped(3, '1 hour'))] },
    { name: 'v', trigger: { event: 'other' }, steps: [{ id: 'in', steps: [log('b')], ...capped(1, '10 minutes') }] },
  ];
  const timeline = [event(0), event(5, 'other'), event(10, 'other'), event(11), event(12)];
  expect(play({}, timeline, { workflows }).actions).toEqual(['a@0', 'b@10', 'a@11']);
});

it('counts after the wait and the condition, and once for all attempts', () => {
  const step = hook(
    'a',
    capped(1, '1 hour', { delay: '30 minutes', if: 'event.data.on', retry: { backoff: '1 minute', jitter: false } }),
  );
  const timeline = [event(0, 'go', { on: false }), ...[1, 60, 61].map((minute) => event(minute, 'go', { on: true }))];
  expect(play({ steps: [step] }, timeline, { responses: { a: [500] } }).actions).toEqual(['a@31', 'a@32', 'a@91']);
});

it('counts what a pause holds when it is let go, and no test', () => {
  const [scope, steps] = [{ workflow: 'w' }, [log('a', capped(1, '10 minutes'))]];
  const timeline = [{ at: at(-1), pause: scope }, event(0), event(20), { at: at(40), unpause: scope }];
  expect(play({ steps }, timeline).actions).toEqual(['a@40']);
  const block = [{ id: 'in', steps: [log('a'), log('b')], ...capped(1, '10 minutes') }, log('c')];
  expect(play({ steps: block }, timeline).actions).toEqual(['a@40', 'b@40', 'c@40', 'c@40']);
  expect(play({ steps }, [{ ...event(0), test: true }, event(1), { ...event(2), test: true }]).actions).toHaveLength(3);
});
