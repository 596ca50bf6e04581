import { expect, it } from '@jest/globals';
import { retryAfterMs } from './retry-after.js';

const now = Date.parse('2027-06-01T12:00:00Z');

it.each([
  ['5', 5000],
  [' 120 ', 120_000],
  ['0', 0],
  ['1.5', 1500],
  ['Tue, 01 Jun 2027 12:01:00 GMT', 60_000],
  ['Tuesday, 01-Jun-27 12:01:00 GMT', 60_000],
  ['Tue Jun  1 12:01:00 2027', 60_000],
  ['Tue, 01 Jun 2027 11:00:00 GMT', 0],
  ['Thu, 01 Jul 2027 12:00:00 GMT', 30 * 86_400_000],
  ['1811851200', 86_400_000],
  ['9'.repeat(400), 86_400_000],
  ['-5', undefined],
  ['soon', undefined],
  ['', undefined],
  [undefined, undefined],
])('reads Retry-After %#', (header, ms) => {
  expect(retryAfterMs(header, now)).toBe(ms);
});
