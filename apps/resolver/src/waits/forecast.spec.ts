import { afterAll, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { until } from '../../../../test/stack/until.js';
import { startResolver } from '../resolver.fixture.js';

const resolver = await startResolver({ MORROW_LOG_LEVEL: 'silent' });
afterAll(() => resolver.close());

const DUE = 'select from resolver.runs where due_at <= $1 union all select from resolver.timers where due_at <= $1';
const HOUR_MS = 3_600_000;
const subject = fc.constantFrom('a', 'b', 'c');
const operation = fc.oneof(
  fc.record({
    type: fc.constantFrom('mixed', 'mixed', 'stop'),
    subject,
    data: fc.record({ hours: fc.integer({ min: 1, max: 60 }) }),
  }),
  fc.record({
    verb: fc.constantFrom('cancel', 'run-now', 'reschedule'),
    subject,
    step: fc.constantFrom('first', 'item', 'hear'),
  }),
);

it('keeps counts that agree with the list of waits, whatever happens to them', async () => {
  const steps = [
    {
      id: 'aside',
      later: '2 hours',
      steps: [{ id: 'hear', waitFor: { event: 'never', match: 'subject', timeout: '1 day' } }],
    },
    { id: 'first', delay: '{{ event.data.hours }} hours' },
    { id: 'each', loop: '[1, 2, 3]', steps: [{ id: 'item', delay: '{{ item }} days' }] },
  ];
  await resolver.publish('mixed', steps, { cancelOn: [{ event: 'stop', match: 'subject' }] });
  const get = async (path) => (await resolver.call('GET', path)).body;
  let most = 0;
  for (const { verb, ...rest } of fc.sample(operation, { seed: 3, numRuns: 60 })) {
    if (verb)
      await resolver.call('POST', `/v1/waits/${verb}`, { ...rest, ...(verb === 'reschedule' && { for: '5 hours' }) });
    else await resolver.deliver('triggers', await resolver.triggers([rest]));
    await until('no timer is due', async () => (await resolver.database.query(DUE, [Date.now()])).length === 0);
    const { items } = await get('/v1/waits?limit=1000');
    const { waiting, hours, steps: byStep } = await get('/v1/waits/forecast?workflow=mixed&hours=100');
    const count = (holds) => items.filter(holds).length;
    const inHour = (at) => count(({ dueAt }) => Math.floor(Date.parse(dueAt) / HOUR_MS) * HOUR_MS === Date.parse(at));
    expect(waiting).toBe(items.length);
    expect(hours).toEqual(hours.map(({ at }) => ({ at, count: inHour(at) })));
    expect(byStep).toEqual(
      byStep.map(({ step }) => ({ step, count: count((wait) => wait.step.split('.')[0] === step) })),
    );
    most = Math.max(most, byStep.length);
  }
  expect(most).toBeGreaterThanOrEqual(3);
});
