import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { binOf, Tally } from '@morrow/engine';
import { writeTally } from '../../../resolver/src/deciding/history.store.js';
import { many, NOW, startLog, type TestLog } from '../log.fixture.js';
import { percentile } from './lateness.js';
import { statsSchema } from './stats.schema.js';

const HOUR_MS = 3_600_000;
const START = (Math.floor(NOW / HOUR_MS) - 3) * HOUR_MS;
const iso = (instant) => new Date(instant).toISOString();

let log: TestLog;
beforeAll(async () => void (log = await startLog()));
afterAll(() => log.close());

it('counts runs, errors and lateness by bucket and by workflow', async () => {
  const tally = new Tally();
  const [review, other] = ['review', 'other'].map((workflow) => tally.of('default', workflow));
  for (let index = 0; index < 100; index++) {
    review.started(START);
    review.lateness(START + 1000, index < 98 ? 2 : 9);
    review.ended(index < 5 ? 'completed_with_errors' : 'completed', START + 2000);
  }
  review.started(START + 2 * HOUR_MS);
  review.lateness(START + 2 * HOUR_MS, 0);
  review.unfinished('running', 1);
  other.started(START - 100 * HOUR_MS);
  other.unfinished('waiting', 1);
  tally.of('theirs', 'review').started(START);
  await writeTally(log.database, tally);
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
  ['America/New_York', '2026-11-01T12:00:00Z', '2026-11-01T04:00:00Z', '2026-11-02T05:00:00Z'],
  ['Pacific/Auckland', '2026-09-27T00:00:00Z', '2026-09-26T12:00:00Z', '2026-09-27T11:00:00Z'],
  ['Asia/Kolkata', '2026-10-10T12:00:00Z', '2026-10-09T19:00:00Z', '2026-10-10T19:00:00Z'],
])('counts by the days of %s', async (timezone, noon, first, second) => {
  const tally = new Tally();
  const workflow = timezone.split('/')[0];
  for (const at of [Date.parse(first), Date.parse(second) - 1, Date.parse(second)])
    tally.of('default', workflow).started(at);
  await writeTally(log.database, tally);
  const period = `from=${noon}&to=${iso(Date.parse(second) + 1)}`;
  const { buckets } = await log.read(`/v1/stats?workflow=${workflow}&bucket=day&timezone=${timezone}&${period}`);
  expect(buckets).toMatchObject([
    { at: first, started: 2 },
    { at: second, started: 1 },
  ]);
});

it.each([
  ['timezone=Mars', 'bad_timezone'],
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
