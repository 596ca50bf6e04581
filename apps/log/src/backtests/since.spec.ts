import { expect, it } from '@jest/globals';
import { readSince } from './since.js';

/** From Wednesday 2027-03-31 08:00 in Berlin, three days after its clocks went forward. */
const read = (text: string) =>
  new Date(readSince(text, Date.parse('2027-03-31T06:00:00Z'), { timezone: 'Europe/Berlin' })).toISOString();

it.each([
  ['2027-03-24T07:00', ['7 days', '7d', ' 1 Week ', 'P7D', '7 days ago', '-7d', 'last 7 days', 'a week ago']],
  ['2027-03-31T04:30', ['90m', '1h30m', '2027-03-31T04:30:00Z', '2027-03-31 06:30', '6:30am']],
  ['2027-02-28T23:00', ['2027-03-01', '1.3.2027', 'March 1', 'March 1, 2027', '1803855600']],
  ['2027-03-28T22:00', ['Monday']],
  ['2027-03-29T22:00', ['yesterday']],
  ['2027-03-30T22:00', ['today']],
  ['2027-03-30T07:00', ['9am']],
  ['1970-01-01T00:00', ['100 years']],
  ['2026-12-23T23:00', ['December 24']],
])('reads %s from %j', (instant, texts) => {
  expect(texts.map(read)).toEqual(texts.map(() => `${instant}:00.000Z`));
});

it.each([
  ['tomorrow', 'in the future'],
  ['in 3 days', 'in the future'],
  ['2027-04-01', 'in the future'],
  ['7', 'Give a duration'],
  ['', 'Give a duration'],
  ['a while', 'Give a duration'],
  ['03/02/2027', 'dateOrder'],
])('refuses %j', (text, cause) => {
  expect(() => read(text)).toThrow(cause);
});
