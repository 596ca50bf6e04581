import { createRequire } from 'node:module';
import { describe, expect, it } from '@jest/globals';
import {
  checkTiming,
  checkZone,
  formatInstant,
  nextOpening,
  resolveTiming,
  timeSettingsSchema,
  type Timing,
} from '../index.js';
import { contextAt, MONDAY, outcome } from './timing.fixture.js';

const OFFICE = { days: 'mon-fri', from: '09:00', to: '17:00' };
const HOUR = 3_600_000;

function resolved(timing: Timing, context = contextAt()) {
  const result = resolveTiming(timing, context);
  if (!result.ok) throw new Error(result.message);
  return result;
}

it('explains each step in order', () => {
  expect(resolved({ until: '2027-03-14 10:00', offset: '-1 day', at: '8am', window: OFFICE }).explanation).toEqual([
    '"2027-03-14 10:00" is Sunday 2027-03-14 10:00 in America/New_York.',
    'Offset, minus 1 day: Saturday 2027-03-13 10:00 in America/New_York.',
    'At 08:00 on that day: Saturday 2027-03-13 08:00 in America/New_York.',
    'A Saturday is outside the window, so it moves to Monday 2027-03-15 09:00 in America/New_York.',
  ]);
});

describe('zones', () => {
  it.each([
    'UTC',
    ' utc ',
    'europe/berlin',
    'Asia/Kolkata',
    'Europe/Kyiv',
    'Japan',
    '+05:30',
    '\u221208:00',
    '+0530',
    'UTC+2',
  ])('takes %j', (name) => expect(checkZone(name)).toBeUndefined());

  it.each(['', 'EST', 'CET', 'BST', 'ET', 'local', 'system', 'Mars/Olympus', '+25:00', '+05:99', '5'])(
    'refuses %j',
    (name) => expect(checkZone(name)?.code).toBe('bad_timezone'),
  );

  it.each([
    ['Australia/Lord_Howe', '2027-10-03 02:15', '2027-10-02T15:45:00Z'],
    ['Australia/Lord_Howe', '2027-04-04 01:45', '2027-04-03T14:45:00Z'],
    ['America/Santiago', '2027-09-05', '2027-09-05T04:00:00Z'],
    ['Pacific/Apia', '2011-12-30 12:00', '2011-12-30T22:00:00Z'],
  ])('places a changed clock in %s at %s', (timezone, until, at) => {
    expect(outcome({ until, timezone })).toBe(at);
  });

  it('adds elapsed time inside the second pass of a repeated hour', () => {
    expect(outcome({ for: '10 min' }, contextAt('2027-11-07T06:30:00Z'))).toBe('2027-11-07T06:40:00Z');
  });
});

describe('ifPast: next', () => {
  const late = { ...contextAt(), now: Date.parse('2027-06-16T12:00:00Z') };
  it.each<[Timing, string]>([
    [{ until: '6am' }, '2027-06-17T10:00:00Z'],
    [{ until: '9am' }, '2027-06-16T13:00:00Z'],
    [{ until: 'midnight' }, '2027-06-17T04:00:00Z'],
    [{ until: 'next Friday' }, '2027-06-18T04:00:00Z'],
    [{ until: 'Thursday', offset: '-1 day', at: '07:00' }, '2027-06-23T11:00:00Z'],
    [{ until: 'March 5' }, '2028-03-05T05:00:00Z'],
    [{ until: 'start of the month' }, '2027-07-01T04:00:00Z'],
    [{ until: 'today 6am' }, '2027-03-01T11:00:00Z'],
    [{ until: 'March 5 2027' }, '2027-03-05T05:00:00Z'],
    [{ for: '1 hour' }, '2027-03-01T13:00:00Z'],
  ])('takes %j, reached months late, to %s', (timing, at) => {
    expect(outcome({ ...timing, ifPast: 'next' }, late)).toBe(at);
  });

  it('leaves an instant that is exactly the present', () => {
    expect(resolved({ until: '7am', ifPast: 'next' })).toMatchObject({ at: Date.parse(MONDAY), notes: [] });
  });
});

it('skips only what has passed', () => {
  expect(resolved({ until: '6am', ifPast: 'Skip' })).toMatchObject({ skip: true, notes: [{ code: 'already_passed' }] });
  expect(resolved({ until: '8am', ifPast: 'skip' })).toMatchObject({ skip: false, notes: [] });
});

describe('windows', () => {
  it('holds a passed wait until the next opening', () => {
    const { at, dueAt } = resolved({ until: '2027-02-26 10:00', window: OFFICE });
    expect([at, dueAt].map(formatInstant)).toEqual(['2027-02-26T15:00:00Z', '2027-03-01T14:00:00Z']);
  });

  it('holds a wait that ends late, and lets it go while open', () => {
    const timing = { for: '1 hour', window: OFFICE };
    expect(nextOpening(timing, contextAt('2027-03-05T22:00:00Z'))).toEqual({
      ok: true,
      at: Date.parse('2027-03-08T14:00:00Z'),
    });
    expect(nextOpening(timing, contextAt('2027-03-05T21:59:59Z'))).toEqual({
      ok: true,
      at: Date.parse('2027-03-05T21:59:59Z'),
    });
  });

  it.each<[string, Timing['window'], string]>([
    ['2027-03-01 08:00', { ...OFFICE, move: 'earlier' }, '2027-03-01T14:00:00Z'],
    ['2027-03-06 12:00', { days: ['Friday'], from: '10pm', to: '6am', move: 'earlier' }, '2027-03-06T10:59:00Z'],
    ['2027-03-06 12:00', { days: 'weekdays' }, '2027-03-08T05:00:00Z'],
    ['2027-03-06 23:59', { from: '18:00', to: '24:00' }, '2027-03-07T04:59:00Z'],
    ['2027-03-06 23:59', { from: '18:00', to: 'midnight' }, '2027-03-07T04:59:00Z'],
    ['2027-03-06 12:00', { to: '09:00' }, '2027-03-07T05:00:00Z'],
    ['2027-03-14 01:00', { from: '02:30', to: '03:00' }, '2027-03-15T06:30:00Z'],
    ['tomorrow', { from: '09:00', to: '9am' }, 'ambiguous'],
    ['tomorrow', { from: 9, to: 5 }, 'ambiguous'],
    ['tomorrow', { days: [] }, 'unreadable'],
    ['tomorrow', { days: ['funday'] }, 'unreadable'],
    ['tomorrow', { from: 'Friday 9am' }, 'unreadable'],
  ])('takes %s with %j to %s', (until, window, at) => {
    expect(outcome({ until, window })).toBe(at);
  });
});

describe('calendars', () => {
  it.each([
    ['US', '2027-07-02', '2027-07-06'],
    ['US', '2027-12-30', '2028-01-03'],
    ['de', '2027-03-25', '2027-03-30'],
    ['DE', '2027-01-05', '2027-01-06'],
    ['DE', '2027-12-23', '2027-12-24'],
    ['GB', '2027-12-24', '2027-12-29'],
    ['KR', '2027-09-13', '2027-09-17'],
  ])('in %s the business day after %s is %s', (country, until, next) => {
    expect(outcome({ until, offset: '1 business day', calendar: { country }, timezone: 'UTC' })).toBe(
      `${next}T00:00:00Z`,
    );
  });

  it('counts in every country that has holidays', () => {
    const Holidays = createRequire(import.meta.url)('date-holidays');
    const countries = Object.keys(new Holidays().getCountries());
    expect(countries.length).toBeGreaterThan(150);
    expect(
      countries.filter((country) => !/^2027-03/.test(outcome({ for: '1 business day', calendar: { country } }))),
    ).toEqual([]);
  });

  it("finds a workspace's calendar by name, and nothing else", () => {
    const context = contextAt(MONDAY, { calendars: { Shop: { workdays: ['sat'] } } });
    expect(outcome({ until: 'next business day', calendar: 'shop' }, context)).toBe('2027-03-06T05:00:00Z');
    expect(outcome({ for: '1 day', calendar: 'constructor' }, context)).toBe('unreadable');
  });

  it('refuses settings that would fail later', () => {
    const calendars = { a: { country: 'XX' }, b: { holidays: ['2027-02-30'] }, c: { workdays: [] } };
    const { error } = timeSettingsSchema.safeParse({ timezone: 'EST', calendars });
    expect(error?.issues.map((issue) => issue.path.join('.'))).toEqual([
      'timezone',
      'calendars.a',
      'calendars.b',
      'calendars.c',
    ]);
  });
});

it('spreads jitter evenly over what is left of the window, the same for one seed', () => {
  const timing = { until: '2027-03-01 16:00', jitter: '5 hours', window: OFFICE };
  const delays = Array.from({ length: 1000 }, (_, n) => resolved(timing, { ...contextAt(), seed: `run ${n}` }).at);
  const quarters = [0, 1, 2, 3].map(
    (n) => delays.filter((at) => Math.floor((at - Date.parse('2027-03-01T21:00:00Z')) / (HOUR / 4)) === n).length,
  );
  expect(quarters.reduce((a, b) => a + b)).toBe(1000);
  expect(Math.min(...quarters)).toBeGreaterThan(200);
  expect(resolved(timing, { ...contextAt(), seed: 'run 7' }).at).toBe(delays[7]);
});

describe('the longest delay', () => {
  const week = { months: 0, days: 7, businessDays: 0, ms: 0 };

  it('includes its last instant', () => {
    expect(outcome({ for: '10 years' })).toBe('2037-03-01T12:00:00Z');
    expect(outcome({ for: '10 years 1ms' })).toBe('too_far');
    expect(outcome({ for: '20 years' }, { ...contextAt(), longestDelay: { ...week, months: 240 } })).toBe(
      '2047-03-01T12:00:00Z',
    );
  });

  it("counts from the reference, though a queue's wait counts from its last slot", () => {
    const queued = (hours: number) => ({
      ...contextAt(),
      longestDelay: week,
      lastSlot: Date.parse(MONDAY) + hours * HOUR,
    });
    expect(outcome({ for: '1 day' }, queued(-5))).toBe('2027-03-02T12:00:00Z');
    expect(outcome({ for: '1 day' }, queued(24))).toBe('2027-03-03T12:00:00Z');
    expect(outcome({ for: '1 day' }, queued(150))).toBe('too_far');
  });
});

it.each([
  '2027-03-25T18:30Z',
  '2027-03-25 19:30:00+01',
  '1805999400',
  '2027-03-25T18:30:00Z +1d',
  '2027-02-30T00:00:00Z',
])('refuses %s when strict', (until) => expect(outcome({ until, strict: true })).toBe('unreadable'));

describe('checking without a clock', () => {
  const faults = (timing: Timing) => checkTiming(timing, {}).map(({ field, code }) => `${field} ${code}`);

  it('lists a fault for each key that has one', () => {
    expect(faults({ until: 'daily', at: '25:00', timezone: 'EST', offset: '-1h30m', ifPast: 'maybe' })).toEqual([
      'until recurring',
      'at unreadable',
      'timezone bad_timezone',
      'offset ambiguous',
      'ifPast unreadable',
    ]);
  });

  it('refuses a phrase only if no day could make sense of it', () => {
    expect(faults({ until: 'tomorrow at 5' })).toEqual(['until ambiguous']);
    expect(faults({ until: '03/04/2027', dateOrder: 'dmy' })).toEqual([]);
    expect(faults({ until: 'fifth Friday of this month' })).toEqual([]);
    expect(faults({ until: 'Friday March 15' })).toEqual([]);
    expect(faults({ until: '3pm BST', timezone: 'Europe/London' })).toEqual([]);
    expect(faults({ offset: '1 day' })).toEqual([]);
  });
});
