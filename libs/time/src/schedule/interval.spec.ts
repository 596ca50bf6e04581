import { expect, it } from '@jest/globals';
import fc from 'fast-check';
import { DateTime } from 'luxon';
import { previewSchedule, readSchedule, resolveTiming, type Schedule } from '../index.js';
import { localTicks, read, ticksBetween } from './schedule.fixture.js';

const [HOUR, DAY] = [3_600_000, 86_400_000];

/** A day or two before a clock change. */
const BEFORE_CHANGES = fc.constantFrom(
  ['America/New_York', '2027-03-12'],
  ['America/New_York', '2027-11-05'],
  ['Australia/Lord_Howe', '2027-04-02'],
  ['America/Santiago', '2027-09-03'],
  ['America/Santiago', '2027-04-02'],
  ['Pacific/Apia', '2011-12-28'],
);
const startsOf = (date: string, halfHours: number) =>
  new Date(Date.parse(date) + (halfHours * HOUR) / 2 + 7).toISOString();

it('puts tick n where a wait of n intervals from the start ends, whenever it is asked', () => {
  const terms = fc.constantFrom<Record<string, number>>(
    { seconds: 100 },
    { minutes: 50 },
    { minutes: 90 },
    { hours: 24 },
    { days: 1 },
    { days: 1, hours: 12 },
    { weeks: 2 },
    { months: 1 },
    { months: 1, days: 15 },
    { 'business days': 1 },
    { 'business days': 7 },
  );
  fc.assert(
    fc.property(BEFORE_CHANGES, fc.nat(140), terms, fc.nat(30), ([timezone, date], halfHours, interval, asked) => {
      const times = (n: number) =>
        Object.entries(interval)
          .map(([unit, amount]) => `${n * amount} ${unit}`)
          .join(' ');
      const starts = startsOf(date, halfHours);
      const reference = Date.parse(starts);
      const calendar = 'business days' in interval ? { holidays: ['2027-11-08', '2027-12-24'] } : undefined;
      const waits = Array.from({ length: 40 }, (_, n) =>
        resolveTiming({ for: times(n + 1), timezone, calendar }, { reference, now: reference, settings: {} }),
      );
      const wanted = [...new Set([reference, ...waits.map((wait) => wait.ok && wait.at)])];
      const schedule = { every: times(1), starts, timezone, calendar };
      expect(ticksBetween(schedule, 0, wanted.at(-1))).toEqual(wanted);
      const recurrence = read(schedule);
      expect(previewSchedule(recurrence, 0, wanted.length).occurrences.map(({ at }) => at)).toEqual(wanted);
      expect(recurrence.next(wanted[asked] - 1)).toBe(wanted[asked]);
      expect(recurrence.latest(0, wanted[asked + 1] - 1)).toBe(wanted[asked]);
    }),
    { seed: 3, numRuns: 150 },
  );
});

it('moves or skips the ticks of days off, counts those that meet once, and bounds what is left', () => {
  const rules = fc.constantFrom<Schedule>(
    { cron: '15 9,17 * * *' },
    { cron: '0 9 */3 * *' },
    { every: '7 hours' },
    { every: '4 days' },
    { rrule: 'FREQ=WEEKLY;BYDAY=SA,MO;COUNT=7' },
  );
  const holidays = fc.uniqueArray(fc.integer({ min: 10, max: 28 }).map((day) => `2027-06-${day}`));
  const dayOff = fc.constantFrom('skip', 'earlier', 'later');
  fc.assert(
    fc.property(rules, holidays, dayOff, fc.nat(6), fc.nat(6), (rule, holidays, dayOff, first, last) => {
      const [starts, ends] = [Date.UTC(2027, 5, 1 + first, 12), Date.UTC(2027, 6, 1 + last, 12)];
      const isOff = (at: number) =>
        new Date(at).getUTCDay() % 6 === 0 || holidays.includes(new Date(at).toISOString().slice(0, 10));
      const moved = (at: number) => (isOff(at) ? moved(at + (dayOff === 'later' ? DAY : -DAY)) : at);
      const own = ticksBetween(rule.cron ? rule : { ...rule, starts }, starts - 30 * DAY, ends + 30 * DAY);
      const wanted = [...new Set(dayOff === 'skip' ? own.filter((at) => !isOff(at)) : own.map(moved))]
        .filter((at) => at >= starts && at <= ends)
        .sort((a, b) => a - b);
      const schedule = { ...rule, starts, ends, dayOff, calendar: { holidays } };
      expect(ticksBetween(schedule, 0, Infinity)).toEqual(wanted);
      const recurrence = read(schedule);
      const asked = Array.from({ length: 40 }, (_, n) => starts + n * 19 * HOUR);
      expect(asked.map((at) => recurrence.next(at))).toEqual(asked.map((at) => wanted.find((tick) => tick > at)));
    }),
    { seed: 9, numRuns: 100 },
  );
});

it('keeps its step centuries on', () => {
  const after = Date.UTC(2727, 0, 1);
  const start = DateTime.fromISO('2027-01-31T09:00', { zone: 'utc' });
  const next = (every: string) => read({ every, starts: start.toISO() }).next(after);
  expect(next('1 month')).toBe(Date.UTC(2727, 0, 31, 9));
  expect((next('7 seconds') - start.toMillis()) % 7000).toBe(0);
  // The start is a Sunday, so five business days always end on a Friday.
  expect(new Date(next('5 business days')).getUTCDay()).toBe(5);
  expect(read({ every: '1 year', starts: '2027-01-31' }).next(Date.UTC(9999, 5, 1))).toBeUndefined();
});

it('ends where the public holidays that are known do', () => {
  const recurrence = read({ every: 'day', calendar: { country: 'DE' }, dayOff: 'later' });
  expect(recurrence.next(Date.UTC(2076, 0, 5))).toBeUndefined();
});

it('is valid with every tick in the past, and has no next one', () => {
  for (const schedule of [
    { every: 'day', ends: '2001-01-01' },
    { rrule: 'FREQ=DAILY;COUNT=2', starts: '2001-01-01' },
  ]) {
    expect(read(schedule).next(Date.UTC(2027, 0, 1))).toBeUndefined();
  }
});

it('reads bounds and calendars by the settings', () => {
  const settings = { dateOrder: 'dmy', calendars: { Office: { workdays: 'sun-thu' } } };
  const schedule = { every: 'day', starts: '04/03/2027', ends: '07/03/2027', calendar: 'office', dayOff: 'Skip' };
  expect(localTicks(schedule, 5, undefined, settings)).toEqual(['2027-03-04 00:00', '2027-03-07 00:00']);
});

it.each<[Schedule, string, string]>([
  [{ every: '90 minutes' }, 'every', '"starts"'],
  [{ every: '2 weeks', on: 'fri', starts: '2027-03-01' }, 'on', 'gives its day'],
  [{ every: '90 minutes', at: '09:00', starts: '2027-03-01' }, 'at', 'one time of day'],
  [{ every: '500 ms', starts: '2027-03-01' }, 'every', 'shortest'],
  [{ every: '1 month -1 day', starts: '2027-03-01' }, 'every', 'negative'],
  [{ every: '1 business day 2 hours', starts: '2027-03-01' }, 'every', 'alone'],
  [{ every: 'monday' }, 'every', '"on"'],
  [{ rrule: 'FREQ=DAILY' }, 'rrule', '"starts"'],
  [{ every: 'day', starts: 'tomorrow' }, 'starts', 'when it is read'],
  [{ every: 'day', ends: 'March 15' }, 'ends', 'when it is read'],
  [{ every: 'day', starts: '' }, 'starts', 'empty'],
  [{ every: 'day', starts: '2027-03-02', ends: '2027-03-01' }, 'ends', 'before it starts'],
  [{ every: 'month', on: 25, starts: '2027-03-01', ends: '2027-03-24' }, 'ends', 'never occur'],
  [{ every: 'week', on: 'sat', dayOff: 'skip' }, 'dayOff', 'never occur'],
  [{ cron: '0 9 25 12 *', calendar: { country: 'DE' }, dayOff: 'skip' }, 'dayOff', 'never occur'],
  [{ cron: '* 2 * 3 SUN#2', timezone: 'America/New_York' }, 'dst', 'never occur'],
  [{ every: 'day', dayOff: 'sooner' }, 'dayOff', 'skip, earlier, later'],
  [{ every: 'day', calendar: { country: 'DE' } }, 'calendar', 'dayOff'],
  [{ every: 'day', calendar: 'office', dayOff: 'skip' }, 'calendar', 'no calendar named'],
])('refuses %j at %s', (schedule, field, why) => {
  expect(readSchedule(schedule, {})).toMatchObject({
    code: 'bad_schedule',
    field,
    message: expect.stringContaining(why),
  });
});

it.each<[Schedule, string]>([
  [{ every: '90 min', starts: '2027-03-01 09:00' }, 'Every 1 hour 30 minutes, starting 2027-03-01 09:00'],
  [{ every: 'Fortnight', at: '9am', starts: '2027-03-01' }, 'Every 2 weeks, on Monday, at 09:00, starting 2027-03-01'],
  [{ every: 'business day', starts: '2027-03-01' }, 'Every business day, at 00:00, starting 2027-03-01'],
  [
    { every: { amount: 3, unit: 'months' }, starts: '2027-03-31' },
    'Every 3 months, on day 31 of the month or the last of a shorter one, at 00:00, starting 2027-03-31',
  ],
  [{ every: 'day', dayOff: 'skip', ends: '2027-03-31' }, 'At 00:00, every day, except on days off, ending 2027-03-31'],
])('describes %j', (schedule, words) => expect(read(schedule).description).toBe(`${words} (UTC)`));
