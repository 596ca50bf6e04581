import { describe, expect, it } from '@jest/globals';
import { contextAt, outcome } from '../timing/timing.fixture.js';
import { resolveTiming } from '../timing/timing.resolver.js';

const list = (text: string): string[] => text.trim().split(/\s*[|\n]\s*/);

describe('one instant, as people and programs print it', () => {
  it.each([
    ...list(String.raw`
      2027-03-25t18:30:00z | 2027-03-25T18:30Z | 2027-03-25T18:30:00.000Z | 2027-03-25T18:30:00,000Z | 2027-03-25T18:30:00.0000000+00:00
      2027-03-25T19:30:00+0100 | 2027-03-25T19:30+01 | 2027-03-26T00:00:00+05:30 | 2027-03-25T18:30:00-00:00 | 2027-03-25T14:30-04:00
      20270325T183000Z | 20270325T1830Z | 20270325T193000+0100 | 20270325T143000 | 20270325143000 | 20270325 143000 | 20270325_143000
      20270325 14:30 | 2027-W12-4T18:30:00Z | 2027-03-25T14:30 | 2027-03-25T14:30:00 | 2027-3-25 14:30 | 2027.03.25 14:30 | 2027:03:25 14:30:00
      2027-03-25 18:30:00+00 | 2027-03-25 14:30:00.000000-04 | 2027-03-25 14:30:00-04:00 | 2027-03-25 14:30-04:00 | 2027-03-25 18:30:00Z
      2027-03-25 18:30:00 UTC | 2027-03-25 18:30:00UTC | 2027-03-25 18:30 (UTC) | 2027-03-25 19:30:00 +0100 | 2027-03-25 19:30:00 +01:00
      2027-03-25 19:30:00.0000000 +01:00 | 2027-03-25 14:30:00,000 | 2027-03-25-14.30.00.000000 | 2027-03-25_14:30:00 | 2027-03-25 - 14:30 | 2027-03-25 14:30 PM
      2027-03-25 18:30:00 +0000 UTC | 2027-03-25 19:30:00 +0100 CET m=+0.000012345 | 2027-03-26 00:00:00 +0530 IST | 2027-03-25 22:30:00 +0400 +04
      2027-03-25 19:30:00.000000 Europe/Berlin | 2027-03-25 19:30 (Europe/Berlin) | 2027-03-25 15:30 America/Argentina/Buenos_Aires
      2027-03-25 14:30 America/Port-au-Prince | 2027-03-25 13:30 Etc/GMT+5 | 2027-03-25 18:30 Etc/UTC | 2027-03-25 11:30 US/Pacific
      2027-03-25T19:30:00+01:00[Europe/Paris] | 2027-03-25T19:30+01:00[!Europe/Paris][u-ca=iso8601] | 2027-03-25T18:30Z[UTC]
      2027-03-25T18:30:00Z[Europe/Paris] | 2027-03-25T19:30:00[Europe/Paris] | 2027-03-25T19:30:00+01:00[+01:00]
      2027-03-25 19:30 UTC+1 | 2027-03-25 19:30 GMT +01:00 | 2027-03-26 00:00 GMT+5:30 | 2027-03-25 10:30 UTC-08 | 2027-03-25 19:30 (GMT+1)
      Thu, 25 Mar 2027 19:30:00 +0100 | Thu, 25 Mar 2027 19:30:00 +0100 (CET) | 25 Mar 2027 13:30 EST | Thursday, 25-Mar-27 18:30:00 GMT
      25 Mar 27 18:30 UTC | Thu, 25-Mar-2027 18:30:00 GMT | Thu, 25 Mar 2027 18:30:00.000000000 UTC +00:00 | 25/Mar/2027:19:30:00 +0100
      Thu Mar 25 14:30:00 2027 | Thu Mar 25 19:30:00 2027 +0100 | Thu Mar 25 11:30:00 PDT 2027 | Thu Mar 25 18:30:00 +0000 2027
      Thu 25 Mar 2027 06:30:00 PM UTC | Thu Mar 25 2027 19:30:00 GMT+0100 (Mitteleuropäische Normalzeit) | Thu Mar 25 2027 22:30:00 GMT+0400 (GMT+04:00)
      Mar 25 2027  2:30PM | Mar 25 2027 2:30:00:000PM | 25-MAR-27 02.30.00.000000 PM | 25-MAR-27 07.30.00.000000000 PM EUROPE/BERLIN
      25-MAR-2027 07.30.00 PM +01:00 | 25MAR2027:14:30:00 | 2027-Mar-25 14:30:00 | Mar-25-2027 14:30 | 03-25-2027 2:30 pm | 25-03-2027 14:30
      3/25/2027 2:30:00 PM | 3/25/2027, 2:30:00 PM | 3/25/2027 7:30:00 PM +01:00 | 25/03/2027, 14:30:00 | 25.3.2027, 14:30:00 | 25.03.2027 14.30
      25. 3. 2027 14:30:00 | 25.03.2027 14:30 Uhr | 2027/3/25 14:30:00 | 2027年3月25日 14:30 | 2027-03-25, 2:30:00 p.m.
      Thursday, March 25, 2027 at 2:30:00 PM Eastern Daylight Time | Thursday 25 March 2027 at 18:30:00 Coordinated Universal Time
      Mar. 25, 2027, 2:30 p.m. | Thu., Mar. 25th 2027 @ 2:30pm | the 25th of March 2027 at 2.30pm | 2:30 PM on March 25, 2027 | 14:30 25 March 2027
      March twenty-fifth at half past two in the afternoon | March 25 '27 230pm | 25 March, 2:30p | March 25, 2027 11:30 am Pacific Time
      March 25 1:30pm CT | March 25 12:30pm MT | March 26 3:30am JST | 2:30pm 25-Mar-2027 | 25-Mar 14:30 | Mar25 14:30 | 3/25 2:30pm | 25. March 2027 14:30
      1805999400.000 | 1805999400000.0 | @1805999400 | /Date(1805999400000)/ | \/Date(1805999400000+0100)\/ | 1805999000+400 | 1805999400 + 60 - 60
      1805913000 + 1 day | 1805999399000 + 1s | 1805912940 + 60 + 24h | "2027-03-25T18:30:00Z" | March 25, 2027 at 2:30 PM.
      2027-03-27T18:30:00Z -2d | 2027-03-27T18:30:00Z-2d | 2027-03-24 18:30 UTC +1 day | 2027-03-25T20:30:00+01:00 - 1 hour | 2027-03-25 13:00 +1h30m
      March 25 at 1430 | March 25 1430 | March 25 at 1430 hours | March 25 1430hrs | 1430 hours on March 25 | March 25 2027 1430 | 1430 25 March 2027
      2027-03-25 1430 | 2027-03-25 1830Z | 25/03/2027 1830 UTC | March 25 @ 1430 | March 25, 2027 at 1930 CET | March 25 2027 1930 +0100 | 2027-03-25 14h30
      2027-03-25T18-30-00Z | 2027-03-25T18-30-00-000Z | 2027-03-25T18-30-00.000Z | 2027-03-25_14-30-00 | 2027-03-25 14-30-00 | 2027-03-25-14-30-00
      2027_03_25_14_30_00 | 2027-03-25_1430 | 2027-03-25_143000 | 20270325-143000 | 20270325-1430 | 202703251430 | 202703251830Z | 20270325143000000
      2027-03-25T13-30-00-0500 | 2027-03-25_14h30m00s | 2027-03-25 at 14.30.00 | 2027-03-25 at 2.30.00 PM | 2027-084T18:30:00Z | 2027084T183000Z
      25/03/2027-14:30 | 2027/03/25-14:30:00 | 2027-03-25-14:30 | March 25-14:30 | 25.03.2027-14:30 | March 25, 2027 · 2:30 PM | March 25 • 2:30 p.m. E.T.
      TZID=Europe/Paris:20270325T193000 | DTSTART;TZID="W. Europe Standard Time":20270325T193000 | DTSTART:20270325T183000Z
      DTEND;VALUE=DATE-TIME;TZID=Asia/Tokyo:20270326T033000 | 1805999400000000 | 1805999400000000999 | 2027-03-25 15:00 -30m0s | 2027-03-25 16:00 -1h30m0s
      2027-03-25 19:30 W. Europe Standard Time | 2027-03-25 19:30 Central European Time | 2027-03-25 14:30 Eastern Time (US & Canada) | 25 March 18:30 UK time
      2027-03-25 19:30 (UTC+01:00) Amsterdam, Berlin, Bern, Rome, Stockholm, Vienna | March 26 3:30am Tokyo Standard Time | 25 March 18:30 London time
      March 25 11:30am P.D.T. | March 25 11:30am (Pacific Time) | Thursday after March 18 at 14:30 | the Thursday before 2027-04-01 14:30
      second Thursday after March 11 2:30pm | Thursday on or after March 25 14:30 | Thursday after 2027-03-19T18:30:00Z | business day before March 26 14:30
      2027-03-25 16:00 -1h -30m | 2027-03-25 13:30 plus 1 hour | 2027-03-25 13:00 +PT90M | 2 days before 2027-03-27 14:30 | the day after March 24 at 14:30`),
    '3/25/2027, 2:30:00\u202fPM',
    '\ufeff 2027-03-25\u00a0\u00a014:30\r\n',
    '\u200e3/25/2027 \u200e2:30 PM',
    '2027-03-25T14:30:00\u221204:00',
    '2027\u201303\u201325 14:30',
    '２０２７-03-25 14:30',
  ])('%s', (until) => {
    expect(outcome({ until })).toBe('2027-03-25T18:30:00Z');
  });
});

describe('phrases, on Monday 1 March 2027 at 12:00 in UTC', () => {
  it.each(
    Object.entries({
      '03-01T00:00':
        'Monday | this Monday | today | March 1 | start of the month | sod | 12am | today at midnight | the 1st | first Monday of March',
      '03-01T12:00': 'now | NOW | noon | 12 noon | midday | 12pm | mid-day | at 12:00',
      '03-01T19:00':
        "7pm | 7 p.m. | seven pm | 19:00 | at 19 | this evening at 7 | 7 in the evening | 7 tonight | 7 o'clock in the evening | morning at 7pm",
      '03-01T16:50': 'ten to 5pm | 10 minutes to 5pm | ten to five in the afternoon | at 1650 | today 1650 | 1650 UTC',
      '03-01T23:45': 'quarter to 12am | quarter to midnight | today at a quarter to 12am | tonight at quarter to 12',
      '03-02T00:10': 'ten past midnight | tomorrow at 10 past 12am | tomorrow 0010',
      '03-04T15:00': 'in 75 hours | 0075 hours from now',
      '03-01T23:59': 'eod | end of the day | end of day | today EOD',
      '03-02T00:00':
        'midnight | 12 midnight | tonight at midnight | midnight tonight | tonight at 12 | tomorrow midnight | next business day | today 24:00',
      '03-02T01:00': 'tonight at 1 | tonight at 1am | Monday night at 1:00 | tomorrow 1am',
      '03-02T05:00': 'tomorrow early morning | early morning tomorrow | tomorrow morning at 5 | tomorrow at 05',
      '03-02T10:00':
        'tomorrow mid-morning | tomorrow mid morning | tomorrow 9am +1h | 10am tomorrow | in 1 day at 10am | +1 day 10am',
      '03-02T11:00':
        'tomorrow late morning | tomorrow pre-noon | tomorrow midday at 11 | tomorrow 6am ET | tomorrow 6:00 -05:00',
      '03-02T17:00': 'tomorrow early evening | tomorrow eod at 5 | tomorrow afternoon at 5',
      '03-02T19:45': 'tomorrow evening 7:45 | tomorrow at quarter to 8pm | tomorrow at 7.45 in the evening',
      '03-02T22:00': 'tomorrow late night | tomorrow night at 10 | on Tuesday at the late night',
      '03-02T23:00': 'tomorrow pre-midnight',
      '03-03T09:00':
        'in 2 days at 9am | 9am in 2 days | 2 days from now at 9am | day after tomorrow 9am | at 9am on the Wednesday',
      '03-03T12:00':
        "2 days | in two days | 48 hours from now | P2D | +2d | now + 2 days | after 2 days | 2 days later | in 2 days' time | in 2 business days",
      '03-03T11:00': 'in 2 days -1h',
      '03-05T00:00':
        'Friday | fri | this Friday | next Friday | coming Friday | this coming Friday | the following Friday | Friday this week',
      '03-06T00:00': 'weekend | the weekend | this weekend | next weekend',
      '03-08T00:00':
        'next Monday | upcoming Monday | start of next week | a week from today | second Monday of the month',
      '03-08T09:00': 'next week at 9am | 9am next week',
      '03-12T14:00':
        'next week Friday 2pm | Friday next week at 2pm | 2pm Friday of next week | next week Friday 14.00 | next week on Friday afternoon | Friday 2pm next week',
      '03-26T00:00': 'last Friday of this month | the last Friday in March | last Friday of the month',
      '03-31T23:59': 'end of the month | end of month | end of this month | end of March | end of the quarter',
      '03-31T17:00': 'end of the month at 5pm | last business day of the month 17:00',
      '04-01T00:00':
        'first day of next month | start of next month | the 1st of next month | first of next month | next month on the 1st',
      '04-30T00:00': 'last day of next month | last day of April 2027',
      '02-26T00:00': 'last Friday | Friday last week | previous business day',
      '02-28T20:00': 'last night | yesterday night',
    }).flatMap(([at, texts]) => list(texts).map((text) => [text, at])),
  )('%s is %s', (until, at) => {
    expect(outcome({ until, timezone: 'UTC' })).toBe(`2027-${at}:00Z`);
  });

  it.each([
    ['February 29', '2028-02-29T00:00:00Z'],
    ['Sept 3', '2027-09-03T00:00:00Z'],
    ['next March 1', '2028-03-01T00:00:00Z'],
    ['March 15 next year', '2028-03-15T00:00:00Z'],
    ['next year', '2028-03-01T12:00:00Z'],
    ['03.04.2027', '2027-04-03T00:00:00Z'],
    ['2027-03-15+01:00', '2027-03-14T23:00:00Z'],
    ['2027-06-30T23:59:60Z', '2027-07-01T00:00:00Z'],
    ['1805999400.25', '2027-03-25T18:30:00.250Z'],
    ['999999999', '2001-09-09T01:46:39Z'],
    ['2027-03-25 18:30:00.123456789', '2027-03-25T18:30:00.123Z'],
    ['tomorrow 9am Pacific/Auckland', '2027-03-02T20:00:00Z'],
    ['July 1 noon EST', '2027-07-01T17:00:00Z'],
    ['July 1 noon ET', '2027-07-01T16:00:00Z'],
  ])('%s is %s', (until, at) => {
    expect(outcome({ until, timezone: 'UTC' })).toBe(at);
  });
});

describe('what names no one instant', () => {
  it.each(
    Object.entries({
      unreadable: `June 31 | February 29 2027 | 2027-13-01 | 31/04/2027 | 13/13/2027 | 12345678 | 18059994000 | 639418000000000000 | 46471 | 1.806E+09
        -1805999400 | 13pm | 14:30 am | 9:60 | 24:30 | 2027-03-25T25:00:00Z | 2027-03-25T18:30:00+99:99 | 2027-03-25 14:30 +30 | 2027-03-25 + 86400
        0000-00-00 00:00:00 | 0001-01-01T00:00:00Z | Invalid Date | undefined | NaN | infinity | March | March 2027 | 2027-03 | next | the | UTC | this week
        Friday March 15 2027 | next Friday banana | not Friday | 9am get | 2-4pm | 9am-5pm | tomorrow 14 | March 15 20 | fifth Friday of March 2027 | in 1.5 weeks
        tomorrow 2077 | 1500 | at 2460 | Monday after 3pm | 0900-1700 | 15.03 | 1h30 | 2 days before | end of | in 5 | constructor | March 2027 9 | March evening 7 | yes/no | March 0 | March 32`,
      ambiguous: `tomorrow at 5 | 03-04-2027 | 25/03/27 | 15.03.27 | 3/4 | Monday Friday | today tomorrow | 9am 10am | 9:00-10:00 | tomorrow tonight
        2027-03-25 -1h30m | in 2 hours at 9am | Friday in 2 weeks | 1 day 02:00:00 | end of the week | 1805999400 +0100 | 1805999400 9am | 3pm CST | 3pm BST
        9am cat | 2027-03-25T19:30:00+05:00[Europe/Paris] | 2027-03-25 14:30 +0100 EST | 9am EST PST | Friday next month
        tomorrow 9am-11:00 | tomorrow 9am-10 | Friday noon-1:30 | March 25, 2027 9:00-10:30 | 2027-03-25 09:00-10:00 | 25.03.2027 22:00-06:00 | 9am -11:00
        2027-03-25 09:00:00-10:00:00 | at 0900-1000 | tomorrow 0900-1700 hours | 9 to 5pm | two to 4pm | 2027-03-25-05:00 | tomorrow 9am +1:30 | Friday -10:00
        1800 hours | March 25 1945 | 25 March 2055 | 2030 March 25 2027 | 2027032514 | 270325143000 | 250320271430 | 827692200
        July 15 9am Eastern Standard Time`,
      recurring:
        'every day at 9 | each Monday | weekly | Fridays | weekdays at 9am | every 2 hours | twice a day | hourly | on weekends',
      bad_timezone: '9am Europe/Londn',
      too_far:
        '9999-12-31 | December 31, 9999 | 9999-12-31T23:59:59-14:00 | in 99999999999999999999 days | in 7000 business days',
    }).flatMap(([code, texts]) => list(texts).map((text) => [text, code])),
  )('%s is %s', (until, code) => {
    expect(outcome({ until })).toBe(code);
  });

  it.each([
    ['Tomorow at 3pm', '"Tomorow" in "Tomorow at 3pm" is not understood.'],
    ['February 30 at 9am', '"February 30" is not a date that exists.'],
    ['tomorrow 25:00', '"25:00" is not a time of day.'],
    ['03/04/2027', 'could be 3 April or 4 March. Set dateOrder'],
    ['46471.6', "spreadsheet's day number"],
    ['Friday March 15 2027', '2027-03-15 is a Monday'],
    ['x'.repeat(100_000), 'longer than 200 characters'],
  ])('says why (%#)', (until, why) => {
    expect(resolveTiming({ until }, contextAt())).toMatchObject({
      field: 'until',
      message: expect.stringContaining(why),
    });
  });
});

describe('dateOrder', () => {
  it.each([
    ['03/04/27', 'dmy', '2027-04-03T00:00:00Z'],
    ['03-04-27 14:30', 'MDY', '2027-03-04T14:30:00Z'],
    ['03.04.27', 'mdy', '2027-04-03T00:00:00Z'],
    ['2027/03/04', 'dmy', '2027-03-04T00:00:00Z'],
    ['25/03/2027', 'mdy', 'unreadable'],
    ['03.25.2027', 'mdy', 'unreadable'],
  ])('%s as %s is %s', (until, dateOrder, at) => {
    expect(outcome({ until, dateOrder, timezone: 'UTC' })).toBe(at);
  });
});

describe('a shared abbreviation counts only where the zone goes by it', () => {
  it.each([
    ['2027-01-20 15:00 CST', 'America/Chicago', '2027-01-20T21:00:00Z'],
    ['2027-06-20 15:00 CST', 'America/Chicago', 'ambiguous'],
    ['2027-11-07 01:30 CST', 'America/Chicago', '2027-11-07T07:30:00Z'],
    ['2027-06-20 15:00 CST', 'America/Denver', 'ambiguous'],
    ['2027-06-20 15:00 CST', 'America/Mexico_City', '2027-06-20T21:00:00Z'],
    ['2027-06-20 15:00 CST', 'Asia/Shanghai', '2027-06-20T07:00:00Z'],
    ['2027-06-20 15:00 CST', 'Asia/Taipei', '2027-06-20T07:00:00Z'],
    ['2027-06-20 15:00 CST', 'Asia/Singapore', 'ambiguous'],
    ['2027-06-20 15:00 BST', 'Europe/London', '2027-06-20T14:00:00Z'],
    ['2027-06-20 15:00 BST', 'Europe/Jersey', '2027-06-20T14:00:00Z'],
    ['2027-12-20 15:00 BST', 'Europe/London', 'ambiguous'],
    ['2027-06-20 15:00 IST', 'Europe/Dublin', '2027-06-20T14:00:00Z'],
    ['2027-12-20 15:00 IST', 'Asia/Jerusalem', '2027-12-20T13:00:00Z'],
    ['2027-06-20 15:00 IST', 'Asia/Jerusalem', 'ambiguous'],
    ['2027-06-20 15:00 IST', '+05:30', 'ambiguous'],
  ])('%s in %s is %s', (until, timezone, at) => {
    expect(outcome({ until, timezone })).toBe(at);
  });
});

describe('synonyms', () => {
  const synonyms = {
    'Tea  Time': '4:00 PM',
    tea: 'noon',
    morning: '9:30am',
    soon: 'tea time',
    'c++': '$& 1pm',
    mañana: 'tomorrow',
  };
  it.each([
    ['tomorrow TEA TIME', '2027-03-02T16:00:00Z'],
    ['MAÑANA tea', '2027-03-02T12:00:00Z'],
    ['tomorrow morning', '2027-03-02T09:30:00Z'],
    ['tomorrow early morning', '2027-03-02T05:00:00Z'],
    ['tomorrow teatime', 'unreadable'],
    ['soon', 'unreadable'],
    ['c++', 'unreadable'],
  ])('%s is %s', (until, at) => {
    expect(outcome({ until, timezone: 'UTC' }, contextAt(undefined, { synonyms }))).toBe(at);
  });
});

it.each([
  ['7 in the evening on November 9', '2027-11-10T00:00:00Z'],
  ['November 9th, 11 at night', '2027-11-10T04:00:00Z'],
  ['November 9 in the evening', '2027-11-09T23:00:00Z'],
  ['Nov. 9 at night', '2027-11-10T01:00:00Z'],
  ['Fri, 25 Mar 2027 18:30:00 GMT', 'unreadable'],
  ['Tue, 30 Feb 2027 18:30:00 GMT', 'unreadable'],
])('reads %s as %s', (until, wanted) => expect(outcome({ until })).toBe(wanted));

it.each([
  ['tomorrow evening', '2027-03-02T23:30:00Z'],
  ['tomorrow evening at 7', '2027-03-03T00:00:00Z'],
  ['payday evening at 8:15pm', '2027-04-01T00:15:00Z'],
  ['tomorrow evening at 7pm 8pm', 'ambiguous'],
])('lets a clock time win over a redefined word: %s', (until, wanted) => {
  const synonyms = { evening: '6:30pm', payday: 'last day of this month' };
  expect(outcome({ until }, contextAt(undefined, { synonyms }))).toBe(wanted);
});

it.each([
  ['2027-03-25T12:00:00Z', '2027-03-29'],
  ['2027-03-29T12:00:00Z', '2027-03-29'],
  ['2027-03-30T12:00:00Z', '2028-03-27'],
])('reads "Monday after March 25" on %s as %s', (now, day) => {
  expect(outcome({ until: 'Monday after March 25', timezone: 'UTC' }, contextAt(now))).toBe(`${day}T00:00:00Z`);
});

it.each(['0930', '930', '0930 hrs', '9h30', 'half past 9am'])('takes %s as an at', (at) => {
  expect(outcome({ until: '2027-03-25', at, timezone: 'UTC' })).toBe('2027-03-25T09:30:00Z');
});

it('takes a far year when the result is near, or when far is usual', () => {
  expect(outcome({ until: '25 March 1950', offset: '77 years', timezone: 'UTC' })).toBe('2027-03-25T00:00:00Z');
  expect(outcome({ until: '25 March 1950' }, { ...contextAt(), mayBeFar: true })).toBe('1950-03-25T05:00:00Z');
});
