import { describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { IANAZone } from 'luxon';
import { formatInstant, previewSchedule, readSchedule, type Schedule } from '../index.js';
import { read } from './schedule.fixture.js';

const MINUTE = 60_000;
const DAY = 1440 * MINUTE;

describe('reading, from Monday 2027-03-01 12:00', () => {
  it.each<[Schedule, string]>([
    [{ cron: '5/25 * * * *' }, '03-01T12:05 03-01T12:30 03-01T12:55'],
    [{ cron: ' 0\t9  * * SAT-SUN ' }, '03-06T09:00 03-07T09:00 03-13T09:00'],
    [{ cron: '0 9 * * SAT-MON' }, '03-06T09:00 03-07T09:00 03-08T09:00'],
    [{ cron: '0 9 1 nov-apr *' }, '04-01T09:00 11-01T09:00 12-01T09:00'],
    [{ cron: '0 9 ? * 0,7' }, '03-07T09:00 03-14T09:00 03-21T09:00'],
    [{ cron: '0 9 * * 5-7' }, '03-05T09:00 03-06T09:00 03-07T09:00'],
    [{ cron: '0 9 15,l * *' }, '03-15T09:00 03-31T09:00 04-15T09:00'],
    [{ cron: '0 9 L * wed' }, '03-03T09:00 03-10T09:00 03-17T09:00'],
    [{ cron: '0 9 */10 * fri' }, '03-05T09:00 03-11T09:00 03-12T09:00'],
    [{ cron: '0 9 31 4 mon' }, '04-05T09:00 04-12T09:00 04-19T09:00'],
    [{ cron: '0 0 1 jan-dec/3 *' }, '04-01T00:00 07-01T00:00 10-01T00:00'],
    [{ cron: '0 9 * * MON#1' }, '04-05T09:00 05-03T09:00 06-07T09:00'],
    [{ cron: '0 9 ? * 7#2,tue#4' }, '03-14T09:00 03-23T09:00 04-11T09:00'],
    [{ cron: '0 9 * * 5#5' }, '04-30T09:00 07-30T09:00 10-29T09:00'],
    [{ cron: '0 9 * * 5L' }, '03-26T09:00 04-30T09:00 05-28T09:00'],
    [{ cron: '0 9 * * FRIL,sat#L' }, '03-26T09:00 03-27T09:00 04-24T09:00'],
    [{ cron: '0 9 10 * MON#3' }, '03-10T09:00 03-15T09:00 04-10T09:00'],
    [{ cron: '0 9 LW 5,7,10 *' }, '05-31T09:00 07-30T09:00 10-29T09:00'],
    [{ cron: '0 9 15W 5,6,8 ?' }, '05-14T09:00 06-15T09:00 08-16T09:00'],
    [{ cron: '0 9 1W 5,6,8 *' }, '05-03T09:00 06-01T09:00 08-02T09:00'],
    [{ cron: '0 9 31W 4,7,10,12 *' }, '07-30T09:00 10-29T09:00 12-31T09:00'],
    [{ cron: '0 9 L-3 * *' }, '03-28T09:00 04-27T09:00 05-28T09:00'],
    [{ cron: '0 9 L-3W * *' }, '03-29T09:00 04-27T09:00 05-28T09:00'],
    [{ cron: '@WEEKLY' }, '03-07T00:00 03-14T00:00 03-21T00:00'],
    [{ every: 'hour' }, '03-01T13:00 03-01T14:00 03-01T15:00'],
    [{ every: 'Week', on: 'Friday', at: '5pm' }, '03-05T17:00 03-12T17:00 03-19T17:00'],
    [{ every: 'month', on: ['1st', 'Last'] }, '03-31T00:00 04-01T00:00 04-30T00:00'],
  ])('%j', (schedule, wanted) => {
    const { occurrences } = previewSchedule(read(schedule), Date.parse('2027-03-01T12:00:00Z'), 3);
    expect(occurrences.map(({ at }) => formatInstant(at).slice(5, 16)).join(' ')).toBe(wanted);
  });

  it.each<Schedule>([
    ...[
      '',
      '* * * *',
      '@reboot',
      '*/0 * * * *',
      '*/90 * * * *',
      '0 24 * * *',
      '0 9 0 * *',
      '0 9 * 13 *',
      '0 9 * * 8',
    ].map((cron) => ({ cron })),
    ...['0 17-9 * * *', '1,,2 * * * *', 'H * * * *', '0 9 31 4,6 *', '2027-03-01T09:00:00'].map((cron) => ({ cron })),
    ...[
      '* * MON#6',
      '* * MON#0',
      '* * 1-5#1',
      '* * 8L',
      '* * L',
      'W * *',
      '32W * *',
      '1-5W * *',
      '30W 2 *',
      'L-30 2 *',
    ].map((days) => ({ cron: `0 9 ${days}` })),
    {},
    { every: 'day', cron: '* * * * *' },
    { every: 'fortnight' },
    { every: 'hour', at: '09:30' },
    { every: 'day', at: '25:00' },
    { every: 'day', at: '09:00:30' },
    { every: 'day', on: 'fri' },
    { every: 'week' },
    { every: 'month', on: 32 },
    { every: 'day', grace: '0s' },
  ])('refuses %j', (schedule) => {
    expect(readSchedule(schedule, {})).toMatchObject({ ok: false, code: 'bad_schedule' });
  });

  it('takes the zone of the settings, and refuses an abbreviation', () => {
    expect(readSchedule({ every: 'weekday', at: '09:30' }, { timezone: 'Europe/Berlin' })).toMatchObject({
      schedule: {
        description: 'At 09:30, Monday through Friday (Europe/Berlin)',
        missed: 'skip',
        graceMs: 60 * MINUTE,
      },
    });
    expect(readSchedule({ cron: '@daily', timezone: 'CET' }, {})).toMatchObject({ code: 'bad_timezone' });
  });
});

it.each([
  ['* * * * *', 'Every minute'],
  ['*/15 * * * *', 'Every 15 minutes'],
  ['*/45 * * * *', 'At 0 and 45 minutes past the hour'],
  ['5/25 * * * *', 'At 5, 30 and 55 minutes past the hour'],
  ['@hourly', 'Every hour'],
  ['0 */6 * * *', 'On the hour, every 6 hours'],
  ['0 */7 * * *', 'At 00:00, 07:00, 14:00 and 21:00, every day'],
  ['*/10 9-11,17 * * *', 'Every 10 minutes, from 09:00 to 11:50 and from 17:00 to 17:50'],
  ['0 9 */10 * *', 'At 09:00, on day 1, 11, 21 and 31 of the month'],
  ['0 9 1 */5 *', 'At 09:00, on day 1 of the month, only in January, June and November'],
  ['0 9 * * */3', 'At 09:00, only on Wednesday, Saturday and Sunday'],
  ['0 9 * * sun-thu', 'At 09:00, Sunday through Thursday'],
  ['0 9 1-7 * mon', 'At 09:00, on day 1 through 7 of the month, and on Monday'],
  ['0 9 * * MON#1,5L', 'At 09:00, on the first Monday and the last Friday of the month'],
  ['0 9 15W,LW * *', 'At 09:00, on the weekday nearest day 15 and the last weekday of the month'],
])('describes %s as "%s"', (cron, words) => expect(read({ cron }).description).toBe(`${words} (UTC)`));

it.each<[Schedule, number, number]>([
  [{ cron: '30 1,2 * * *' }, 2, 2],
  [{ cron: '0,30 1 * * *' }, 2, 2],
  [{ every: 'day', at: '02:30' }, 1, 1],
  [{ every: 'week', on: 'sun', at: '01:30' }, 1, 1],
  [{ every: 'month', on: [7, 14], at: '02:30' }, 1, 1],
  [{ cron: '30 1,2 * * *', dst: { skipped: 'skip' } }, 1, 2],
  [{ cron: '30 1,2 * * *', dst: { repeated: 'twice' } }, 2, 3],
  [{ cron: '30 1-2 * * *' }, 1, 3],
  [{ cron: '*/30 1,2 * * *' }, 2, 6],
  [{ cron: '@hourly' }, 23, 25],
  [{ every: 'hour', at: ':30' }, 23, 25],
])('%j occurs %i times on the short day and %i on the long one', (schedule, short, long) => {
  const recurrence = read({ ...schedule, timezone: 'America/New_York' });
  const timesOn = (date: string) =>
    previewSchedule(recurrence, Date.parse(date), 40).occurrences.filter(({ local }) => local.includes(date)).length;
  expect([timesOn('2027-03-14'), timesOn('2027-11-07')]).toEqual([short, long]);
});

it('keeps @daily where a clock change skips midnight', () => {
  const daily = read({ cron: '@daily', timezone: 'America/Santiago' });
  expect(daily.next(Date.parse('2027-09-04T12:00Z'))).toBe(Date.parse('2027-09-05T04:00Z'));
});

it('marks what a clock change drops, shifts or repeats', () => {
  const preview = (cron: string, after: string, dst?: Schedule['dst']) =>
    previewSchedule(read({ cron, timezone: 'America/New_York', dst }), Date.parse(after), 2);
  expect(preview('30 2 * * *', '2027-03-14T00:00Z', { skipped: 'skip' }).dropped).toMatchObject([
    { local: 'Sunday 2027-03-14 02:30', reason: 'skipped' },
  ]);
  expect(preview('30 2 * * *', '2027-03-14T00:00Z').occurrences[0]).toMatchObject({
    local: 'Sunday 2027-03-14 03:30',
    clockChange: 'shifted',
  });
  expect(
    preview('30 1 * * *', '2027-11-07T00:00Z', { repeated: 'twice' }).occurrences.map((o) => o.clockChange),
  ).toEqual(['repeated', 'repeated']);
  expect(preview('30 1 * * *', '2027-11-07T00:00Z').dropped).toMatchObject([{ reason: 'repeated' }]);
});

it('finds the newest occurrence across years', () => {
  const [after, upTo] = [Date.parse('2020-01-01T00:00Z'), Date.parse('2035-06-15T10:20:30Z')];
  expect(read({ cron: '* * * * *' }).latest(after, upTo)).toBe(Date.parse('2035-06-15T10:20Z'));
  expect(read({ cron: '0 0 29 2 *' }).latest(after, upTo)).toBe(Date.parse('2032-02-29T00:00Z'));
  expect(read({ cron: '0 0 29 2 *' }).latest(Date.parse('2032-02-29T00:00Z'), upTo)).toBeUndefined();
});

const listOf = (min: number, max: number) => fc.uniqueArray(fc.integer({ min, max }), { minLength: 1, maxLength: 4 });

it('matches the days that a walk of the calendar does', () => {
  const days = fc.uniqueArray(fc.constantFrom<number | string>(1, 13, 28, 29, 30, 31, 'L'), {
    minLength: 1,
    maxLength: 3,
  });
  fc.assert(
    fc.property(fc.option(days), listOf(1, 12), fc.option(listOf(0, 7)), (days, months, weekdays) => {
      const [start, end] = [Date.parse('2027-01-01T00:00Z'), Date.parse('2029-01-01T00:00Z')];
      const wanted = [];
      for (let at = start + DAY; at < end; at += DAY) {
        const date = new Date(at);
        const byDay = days?.some((day) =>
          day === 'L' ? new Date(at + DAY).getUTCDate() === 1 : day === date.getUTCDate(),
        );
        const byWeekday = weekdays?.some((day) => day % 7 === date.getUTCDay());
        if (months.includes(date.getUTCMonth() + 1) && (byDay || byWeekday || (!days && !weekdays))) wanted.push(at);
      }
      const result = readSchedule({ cron: `0 0 ${days ?? '*'} ${months} ${weekdays ?? '*'}` }, {});
      const got = result.ok ? previewSchedule(result.schedule, start, wanted.length + 1).occurrences : [];
      expect(got.map(({ at }) => at).filter((at) => at < end)).toEqual(wanted);
    }),
    { seed: 5, numRuns: 200 },
  );
});

it.each([
  ['America/New_York', '2027-03-14'],
  ['America/New_York', '2027-11-07'],
  ['Australia/Lord_Howe', '2027-04-03'],
  ['Australia/Lord_Howe', '2027-10-02'],
  ['America/Santiago', '2027-04-04'],
  ['America/Santiago', '2027-09-05'],
  ['Antarctica/Troll', '2027-03-28'],
  ['Antarctica/Troll', '2027-10-31'],
  ['Pacific/Apia', '2011-12-30'],
])('occurs as a walk of the clock in %s around %s does', (timezone, date) => {
  const STEP = 15 * MINUTE;
  const start = Date.parse(date) - 2 * DAY;
  const ticks = Array.from({ length: (5 * DAY) / STEP }, (_, n) => start + n * STEP);
  const walls = ticks.map((at) => at + IANAZone.create(timezone).offset(at) * MINUTE);
  expect(walls.at(-1) - walls[0]).not.toBe(ticks.at(-1) - ticks[0]);

  const hours = fc.subarray([0, 1, 2, 3, 4, 23], { minLength: 1 });
  const minutes = fc.subarray([0, 15, 30, 45], { minLength: 1 });
  const dst = fc.record({ skipped: fc.constantFrom('skip', 'shift'), repeated: fc.constantFrom('twice', 'once') });
  fc.assert(
    fc.property(hours, minutes, dst, (hours, minutes, dst) => {
      const fits = (wall: number) =>
        hours.includes(new Date(wall).getUTCHours()) && minutes.includes(new Date(wall).getUTCMinutes());
      const found = new Set<number>();
      walls.forEach((wall, n) => {
        if (fits(wall) && (dst.repeated === 'twice' || walls.indexOf(wall) === n)) found.add(ticks[n]);
        for (let lost = walls[n - 1] + STEP; lost < wall; lost += STEP) {
          if (dst.skipped === 'shift' && fits(lost)) found.add(ticks[n - 1] + lost - walls[n - 1]);
        }
      });
      const wanted = [...found].sort((a, b) => a - b);
      const schedule = read({ cron: `${minutes} ${hours} * * *`, timezone, dst });
      const asked = ticks.slice(150, 320).filter((_, n) => n % 2 === 0);
      expect(asked.map((at) => schedule.next(at))).toEqual(asked.map((at) => wanted.find((next) => next > at)));
      const some = asked.filter((_, n) => n % 4 === 0);
      expect(some.map((at) => schedule.latest(start, at))).toEqual(
        some.map((at) => wanted.findLast((last) => last <= at)),
      );
      expect(previewSchedule(schedule, start - 1, wanted.length).occurrences.map(({ at }) => at)).toEqual(wanted);
    }),
    { seed: 7, numRuns: 12 },
  );
});
