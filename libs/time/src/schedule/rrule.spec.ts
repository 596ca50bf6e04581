import { expect, it } from '@jest/globals';
import fc from 'fast-check';
import { DateTime } from 'luxon';
import { readSchedule } from '../index.js';
import { localTicks, read, ticksBetween } from './schedule.fixture.js';

const timezone = 'America/New_York';
const DAY = 86_400_000;

// Each starts on its first date at 09:00. A full stop says that the rule ends there.
it.each([
  ['FREQ=DAILY;INTERVAL=10;COUNT=5', '970902 970912 970922 971002 971012.'],
  ['FREQ=WEEKLY;UNTIL=19970912T000000Z;WKST=SU;BYDAY=TU,TH', '970902 970904 970909 970911.'],
  ['FREQ=WEEKLY;INTERVAL=2;COUNT=4;BYDAY=TU,SU;WKST=MO', '970805 970810 970819 970824.'],
  ['FREQ=WEEKLY;INTERVAL=2;COUNT=4;BYDAY=TU,SU;WKST=SU', '970805 970817 970819 970831.'],
  ['FREQ=MONTHLY;INTERVAL=2;BYDAY=1SU,-1SU', '970907 970928 971102 971130 980104'],
  ['FREQ=MONTHLY;BYMONTHDAY=-3', '970928 971029 971128 971229 980129 980226'],
  ['FREQ=MONTHLY;BYDAY=FR;BYMONTHDAY=13', '980213 980313 981113 990813 001013'],
  ['FREQ=MONTHLY;COUNT=3;BYDAY=TU,WE,TH;BYSETPOS=3', '970904 971007 971106.'],
  ['FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-2', '970929 971030 971127 971230'],
  ['FREQ=MONTHLY;BYDAY=1FR,MO', '970901 970905 970908 970915'],
  ['FREQ=MONTHLY', '970131 970331 970531'],
  ['FREQ=YEARLY', '960229 000229 040229'],
  ['FREQ=YEARLY;INTERVAL=3;BYYEARDAY=1,100,200', '970101 970410 970719 000101 000409 000718'],
  ['FREQ=YEARLY;BYDAY=20MO', '970519 980518 990517'],
  ['FREQ=YEARLY;BYWEEKNO=20', '970512 980511 990517'],
  ['FREQ=YEARLY;INTERVAL=4;BYMONTH=11;BYDAY=TU;BYMONTHDAY=2,3,4,5,6,7,8', '961105 001107 041102'],
  [' rrule: freq=daily; until=19970904;\r\n', '970902 970903 970904.'],
  ['RRULE:FREQ=DAILY;UNTIL=19970903T090000', '970902 970903.'],
  ['FREQ=DAILY;UNTIL=19970903T125959Z', '970902.'],
])('%j gives %s', (rrule, dates) => {
  const wanted = dates.replace('.', '').split(' ');
  const got = localTicks(
    { rrule, starts: `19${wanted[0]}T090000`, timezone },
    wanted.length + Number(dates.endsWith('.')),
  );
  expect(got.map((tick) => tick.slice(2).replaceAll('-', ''))).toEqual(wanted.map((date) => `${date} 09:00`));
});

it.each([
  ['FREQ=DAILY;COUNT=2', '2027-03-14 02:30', {}, '03-14 03:30, 03-15 02:30'],
  ['FREQ=DAILY;COUNT=2', '2027-03-13 02:30', { skipped: 'skip' }, '03-13 02:30, 03-15 02:30'],
  ['FREQ=DAILY;COUNT=3', '2027-11-06 01:30', { repeated: 'twice' }, '11-06 01:30, 11-07 01:30, 11-07 01:30'],
  ['FREQ=HOURLY;COUNT=3', '2027-11-07 00:30', {}, '11-07 00:30, 11-07 01:30, 11-07 01:30'],
  ['FREQ=HOURLY;COUNT=2', '2027-11-07 00:30', {}, '11-07 00:30, 11-07 01:30'],
  ['FREQ=HOURLY;INTERVAL=5;COUNT=2', '2027-03-14 00:00', {}, '03-14 00:00, 03-14 05:00'],
  ['FREQ=MINUTELY;INTERVAL=20;BYHOUR=9;COUNT=3', '2027-03-01 09:30', {}, '03-01 09:30, 03-01 09:50, 03-02 09:10'],
  ['FREQ=DAILY;BYHOUR=9,17;BYMINUTE=0,30;BYSETPOS=-1;COUNT=2', '2027-03-01', {}, '03-01 17:30, 03-02 17:30'],
  ['FREQ=DAILY;COUNT=2', '2027-03-01T14:00:05.250Z', {}, '03-01 09:00:05.250, 03-02 09:00:05.250'],
])('%s from %s with dst %j gives %s', (rrule, starts, dst, wanted) => {
  expect(localTicks({ rrule, starts, timezone, dst }, 9).join(', ').replaceAll('2027-', '')).toBe(wanted);
});

it.each([
  ['FREQ=SECONDLY', 'too long to search'],
  ['FREQ=MINUTELY;BYSECOND=0,30', 'one value'],
  ['FREQ=DAILY;BYMONTH=2;BYMONTHDAY=30', 'never occur'],
  ['FREQ=MINUTELY;INTERVAL=2;BYMINUTE=1', 'never occur'],
  ['FREQ=DAILY;INTERVAL=7;BYDAY=TU', 'never occur'],
  ['FREQ=MONTHLY;BYDAY=MO;BYSETPOS=6', 'never occur'],
  ['FREQ=MONTHLY;BYDAY=6MO', 'never occur'],
  ['FREQ=YEARLY;INTERVAL=4;BYMONTH=2;BYMONTHDAY=29', 'never occur'],
  ['FREQ=DAILY;COUNT=999999999', 'COUNT takes 1 to 10000'],
  ['FREQ=YEARLY;COUNT=5000', '1000 years'],
  ['FREQ=DAILY;COUNT=2;UNTIL=20280101', 'both COUNT and UNTIL'],
  ['FREQ=DAILY;UNTIL=20200101', 'before "starts"'],
  ['FREQ=DAILY;UNTIL=tomorrow', 'UNTIL takes'],
  ['FREQ=DAILY;INTERVAL=0', 'INTERVAL takes'],
  ['FREQ=WEEKLY;BYDAY=MON', 'BYDAY takes'],
  ['FREQ=WEEKLY;BYDAY=1MO', 'goes only with'],
  ['FREQ=WEEKLY;BYDAYS=MO', '"BYDAYS=MO" is not a part'],
  ['', 'needs FREQ'],
  ['DTSTART;TZID=Europe/Paris:20270301T090000\nRRULE:FREQ=DAILY', 'in "starts"'],
  ['RRULE:FREQ=DAILY\nEXDATE:20270302T090000Z', 'holidays'],
])('refuses %j: %s', (rrule, why) => {
  expect(readSchedule({ rrule, starts: '2027-03-01 09:00' }, {})).toMatchObject({
    code: 'bad_schedule',
    message: expect.stringContaining(why),
  });
});

it.each([
  ['FREQ=WEEKLY;INTERVAL=2;BYDAY=TH,TU;COUNT=4', 'Every 2 weeks, on Tuesday and Thursday, at 09:00, 4 times'],
  ['FREQ=YEARLY;UNTIL=20301231', 'Every year, in March, on day 1 of the month, at 09:00, up to 2030-12-31'],
  ['FREQ=MONTHLY;BYDAY=-1FR', 'Every month, on the last Friday of the month, at 09:00'],
  ['FREQ=MONTHLY;BYDAY=FR;BYMONTHDAY=13', 'Every month, on day 13 of the month if that is Friday, at 09:00'],
  ['FREQ=YEARLY;BYDAY=22MO', 'Every year, on the 22nd Monday of the year, at 09:00'],
  ['FREQ=HOURLY;INTERVAL=3;BYDAY=SA', 'Every 3 hours, on Saturday, at minute 0'],
  [
    'FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1',
    'Every month, on Monday through Friday, at 09:00, but only the last of these in the month',
  ],
])('describes %s as "%s"', (rrule, words) => {
  expect(read({ rrule, starts: '2027-03-01 09:00' }).description).toBe(`${words}, starting 2027-03-01 09:00 (UTC)`);
});

it('numbers weeks as ISO 8601 does, also across a century', () => {
  const [first, last] = [Date.UTC(2085, 0, 1), Date.UTC(2115, 0, 1)];
  const wanted = [];
  for (let at = first; at <= last; at += DAY) {
    if (new Date(at).getUTCMonth() % 11 !== 0) continue;
    const { weekNumber, weeksInWeekYear } = DateTime.fromMillis(at, { zone: 'utc' });
    if (weekNumber === 1 || weekNumber === 53 || weekNumber === weeksInWeekYear - 1) wanted.push(at);
  }
  const rrule = 'FREQ=YEARLY;BYWEEKNO=1,53,-2;BYDAY=MO,TU,WE,TH,FR,SA,SU';
  expect(ticksBetween({ rrule, starts: '2085-01-01' }, 0, last)).toEqual(wanted);
});

it('takes the days that a walk of the calendar does, however far it is from its start', () => {
  const codes = ['SU', 'MO', 'TU', 'WE', 'TH', 'FR', 'SA'];
  const rules = fc.record({
    freq: fc.constantFrom('DAILY', 'WEEKLY', 'MONTHLY', 'YEARLY'),
    interval: fc.integer({ min: 1, max: 3 }),
    days: fc.constantFrom(['MO'], ['SA', 'SU', 'WE']),
    start: fc.integer({ min: 0, max: 30_000 }),
    later: fc.integer({ min: 0, max: 500_000 }),
  });
  const periodOf = (freq: string, day: number) => {
    const date = new Date(day * DAY);
    const year = date.getUTCFullYear();
    return { DAILY: day, WEEKLY: Math.floor((day + 3) / 7), MONTHLY: year * 12 + date.getUTCMonth(), YEARLY: year }[
      freq
    ];
  };
  fc.assert(
    fc.property(rules, ({ freq, interval, days, start, later }) => {
      const wanted = Array.from({ length: 800 }, (_, n) => start + later + n)
        .filter((day) => (periodOf(freq, day) - periodOf(freq, start)) % interval === 0)
        .filter((day) => days.includes(codes[new Date(day * DAY).getUTCDay()]));
      const schedule = {
        rrule: `FREQ=${freq};INTERVAL=${interval};BYDAY=${days}`,
        starts: new Date(start * DAY).toISOString(),
      };
      const got = ticksBetween(schedule, (start + later) * DAY - 1, (start + later + 799) * DAY);
      expect(got.map((at) => at / DAY)).toEqual(wanted);
    }),
    { seed: 11, numRuns: 40 },
  );
});
