import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { aRun, lifeOf, many, NOW, startLog, type TestLog } from '../log.fixture.js';
import { binOf, percentile } from './lateness.js';
import { statsSchema } from './stats.schema.js';

const HOUR_MS = 3_600_000;
const START = (Math.floor(NOW / HOUR_MS) - 3) * HOUR_MS;
const iso = (instant) => new Date(instant).toISOString();

let log: TestLog;
beforeAll(async () => void (log = await startLog()));
afterAll(() => log.close());

it('counts runs, errors and lateness by bucket and by workflow, and not again on redelivery', async () => {
  const entries = [
    ...many(100, (index) =>
      lifeOf(aRun({ startedAt: START }), { latenessMs: index < 98 ? 2 : 9, fails: index < 5 }),
    ).flat(),
    ...lifeOf(aRun({ startedAt: START + 2 * HOUR_MS }), { latenessMs: 0 }).slice(0, 2),
    lifeOf(aRun({ startedAt: START - 100 * HOUR_MS, workflow: 'other' }))[0],
  ];
  await log.write(entries);
  await log.write(entries);
  const period = `from=${iso(START)}&to=${iso(START + 3 * HOUR_MS)}`;
  const stats = statsSchema.parse(await log.read(`/v1/stats?${period}&bucket=hour`));
  expect(stats).toMatchObject({
    started: 101,
    errors: 5,
    runs: { running: 1, waiting: 1, completed: 95, completed_with_errors: 5, cancelled: 0, timed_out: 0 },
    buckets: [
      { started: 100, errors: 5, lateness: { count: 100, p50Ms: 2, p99Ms: 9 } },
      { started: 0, lateness: { count: 0, p50Ms: null, p99Ms: null } },
      { started: 1, lateness: { count: 1, p50Ms: 0 } },
    ],
  });
  const minutes = await log.read(`/v1/stats?${period}`);
  expect([minutes.bucket, minutes.buckets.length, minutes.buckets[120].started, minutes.started]).toEqual([
    'minute',
    180,
    1,
    101,
  ]);
  expect(await log.read(`/v1/stats?workflow=other&from=${iso(NOW - 720 * HOUR_MS)}`)).toMatchObject({
    bucket: 'day',
    started: 1,
    runs: { waiting: 1, running: 0 },
  });
});

it.each([
  [`from=${iso(NOW)}&to=${iso(NOW - 1)}`, 'bad_period'],
  ['from=1980-01-01T00:00:00Z', 'too_many'],
  [`from=${iso(NOW - 100 * HOUR_MS)}&to=${iso(NOW - 99 * HOUR_MS)}&bucket=minute`, 'not_kept'],
])('refuses a period that it cannot answer (%#)', async (query, code) => {
  expect((await log.call('GET', `/v1/stats?${query}`)).body.errors).toMatchObject([{ code }]);
});

it('never understates lateness, nor overstates it by more than a tenth', () => {
  const wrong = [...many(5000, (ms) => ms), 86_400_000, 3e11].filter((ms) => {
    const shown = percentile(new Map([[binOf(ms), 1]]), 0.99);
    return shown < ms || shown > ms * 1.1;
  });
  expect(wrong).toEqual([]);
});
