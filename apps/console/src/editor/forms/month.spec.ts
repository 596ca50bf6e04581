import { expect, it } from '@jest/globals';
import { monthAfter, weeksOf } from './month.js';

it('lays a month out from Monday to Sunday', () => {
  expect(weeksOf('2027-02').map((week) => week[0])).toEqual(['2027-02-01', '2027-02-08', '2027-02-15', '2027-02-22']);
  const august = weeksOf('2027-08');
  expect([august.length, august[0].indexOf('2027-08-01'), august[5].lastIndexOf('2027-08-31')]).toEqual([6, 6, 1]);
  expect([monthAfter('2027-12', 1), monthAfter('2027-01', -1)]).toEqual(['2028-01', '2026-12']);
});
