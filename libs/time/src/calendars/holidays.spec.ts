import { expect, it } from '@jest/globals';
import { DAY } from '../zones/wall.js';
import { publicHolidays } from './holidays.js';

const isOff = (place: string, date: string) => publicHolidays(place)(Date.parse(date) / DAY);

it.each([
  ['US', '2028-11-10 2029-11-12 2027-12-31', '2028-11-13'],
  ['GB', '2027-08-30 2027-03-29', '2027-08-02'],
  ['UK', '2027-08-30', '2027-08-02'],
  ['GB-SCT', '2027-08-02', '2027-08-30'],
  ['DE', '2027-05-06', '2027-05-27 2027-12-24 2027-12-31'],
  ['DE-BY', '2027-05-27', '2027-11-17'],
  ['DE_BY', '2027-05-27', '2027-11-17'],
  ['CA', '2028-01-03 2027-12-27', '2028-01-04'],
  ['CA-ON', '2027-12-27 2027-12-28 2027-10-11', '2027-03-29'],
  ['CA-BC', '2027-09-30', '2027-10-01'],
  ['IE', '2027-03-17 2029-03-19', '2027-03-26'],
  ['CN', '2027-02-09 2027-02-10 2027-05-03 2027-05-04 2033-09-08', '2027-06-01 2033-10-07'],
  ['JP', '2032-09-21', '2027-12-31'],
  ['KR', '2027-05-03 2033-09-07 2033-09-09', '2033-10-06'],
  ['RU', '2027-05-03 2027-06-14 2031-03-10', '2027-01-11'],
  ['SA', '2028-09-24', '2028-09-21'],
  ['TR', '2027-03-09 2027-03-11', '2027-03-08 2027-03-12'],
])('%s is off on %s, and at work on %s', (place, off, atWork) => {
  expect(`${off} ${atWork}`.split(' ').filter((date) => isOff(place, date))).toEqual(off.split(' '));
});

it.each([
  ['XX', 'such as US'],
  ['DE-XX', 'Its regions are BB, BE'],
  ['JP-13', 'Write JP alone'],
])('says what to write for %s', (place, advice) => {
  expect(() => publicHolidays(place)).toThrow(advice);
});
