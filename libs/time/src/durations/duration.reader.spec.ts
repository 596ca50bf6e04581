import { describe, expect, it } from '@jest/globals';
import { describeDuration, readDuration, type DurationValue } from '../index.js';
import { outcome } from '../timing/timing.fixture.js';

function read(value: DurationValue): string {
  const result = readDuration(value);
  return result.ok ? describeDuration(result.duration) : result.code;
}

describe('a duration, as people and programs print it', () => {
  it.each(
    Object.entries({
      '1 hour 30 minutes': `90m | 90 MINS | 90 minute(s) | 1h 30m | 1 hr. 30 min. | 1h30m0s | 1.5h | 1,5 hours | 1 1/2 hours | 1½ hours | ninety minutes
        an hour and a half | one and a half hours | 1 hour and 30 minutes | 5400s | 5400000ms | PT1H30M | pt1.5h | P0Y0M0DT1H30M0S | 01:30:00 | 1:30:00
        0 days 01:30:00 | +00 01:30:00.000000 | @ 1 hour 30 mins | 0 years 0 mons 0 days 1 hours 30 mins 0.00 secs | in 90 minutes | 2h -30m | 90-minute`,
      '1 day 2 hours': '1 day 02:00:00 | 1 day, 2:00:00 | 1.02:00:00 | 1 2:00:00 | P1DT2H | 1d2h | a day and two hours',
      '1 day 12 hours': '1.5 days | a day and a half | P1.5D',
      '30 minutes': 'half an hour | half hour | a half-hour | 1/2 hour | .5h',
      '15 minutes': 'a quarter of an hour | quarter hour',
      '14 days': 'two weeks | a fortnight | P2W | 2w | 2.0 weeks | 14 calendar days',
      '25 days': 'twenty-five days | twenty five days',
      '1 year 2 months': '14mo | 1 year 2 mons | P1Y2M | 1y2mo',
      '2 business days': '2 business days | two working days | 2 workdays | 2 weekdays | 2bd',
      '1 second 500 milliseconds': '1.5s | 1500ms | 1500000µs | 0:00:01.500000 | PT1,5S',
      '1000 hours': '3,600,000 seconds',
      amount_not_positive:
        '0s | P0D | PT0S | 00:00:00 | -1h30m | −5 minutes | -P1D | PT-5M | 3 days ago | 1 hour -60 minutes | zero days | -1 day, 23:00:00',
      unreadable:
        '5 | 1h30 | P | PT | P1H | P1.5M | 1.5 weeks | 1.5 business days | half a month | 1-2 days | a few days | days | 5 parsecs | 2 days and | tomorrow',
      ambiguous: '1:30 | 1,500 seconds | 2 days -1h30m',
      recurring: 'every 5 minutes | daily',
      too_far: '99999999999 years | 100000 business days',
    }).flatMap(([wanted, texts]) => texts.split(/\s*[|\n]\s*/).map((text) => [text, wanted])),
  )('%s is %s', (text, wanted) => {
    expect(read(text)).toBe(wanted);
  });

  it.each<[DurationValue, string]>([
    [{}, '1 minute'],
    [{ unit: 'Days' }, '1 day'],
    [{ amount: ' 1.5\u00a0', unit: 'hours' }, '1 hour 30 minutes'],
    [{ amount: '3', unit: 'business_days' }, '3 business days'],
    [{ amount: '' }, 'amount_not_positive'],
    [{ amount: '0x10' }, 'amount_not_positive'],
    [{ amount: '5 days' }, 'amount_not_positive'],
    [{ amount: -2 }, 'amount_not_positive'],
    [{ amount: 1.5, unit: 'months' }, 'unreadable'],
    [{ amount: 2, unit: 'eons' }, 'unreadable'],
    [{ amount: '1e999', unit: 'days' }, 'too_far'],
    [' ', 'empty'],
  ])('%j is %s', (value, wanted) => {
    expect(read(value)).toBe(wanted);
  });
});

describe('an offset from 2027-03-31 12:00 in UTC', () => {
  it.each<[DurationValue, string]>([
    ['+1 month -2 days', '2027-04-28T12:00:00Z'],
    ['-2 days +1 month', '2027-04-28T12:00:00Z'],
    ['1 day 2 hours', '2027-04-01T14:00:00Z'],
    ['-1 day +2 hours', '2027-03-30T14:00:00Z'],
    ['\u2212 1 day', '2027-03-30T12:00:00Z'],
    ['-1.5 days', '2027-03-30T00:00:00Z'],
    ['1 day 2 hours before', '2027-03-30T10:00:00Z'],
    ['-PT1H30M', '2027-03-31T10:30:00Z'],
    ['PT-1H-30M', '2027-03-31T10:30:00Z'],
    ['-01:30:00', '2027-03-31T10:30:00Z'],
    ['-1 days -02:00:00', '2027-03-30T10:00:00Z'],
    ['0 days', '2027-03-31T12:00:00Z'],
    [{ amount: '-1', unit: 'month' }, '2027-02-28T12:00:00Z'],
    ['-1 day 2 hours', 'ambiguous'],
    ['-1 day, 23:00:00', 'ambiguous'],
    ['-1 23:00:00', 'ambiguous'],
    ['-1 day ago', 'ambiguous'],
  ])('%j gives %s', (offset, at) => {
    expect(outcome({ until: '2027-03-31 12:00', timezone: 'UTC', offset })).toBe(at);
  });
});
