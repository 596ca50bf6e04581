import { expect, it } from '@jest/globals';
import { Gathering } from './gathering.js';

it.each([
  ['a lone message', 1, false, 0],
  ['a steady load', 50, false, 90],
  ['a full batch', 1000, true, 0],
])('after %s, pauses as long as is worth it', (_, count, full, pauseMs) => {
  const gathering = new Gathering(100);
  gathering.began(count, full, 1000);
  expect(gathering.pauseMs(1010)).toBe(pauseMs);
});

it('stops pausing once the load has gone', () => {
  const gathering = new Gathering(100);
  gathering.began(500, false, 1000);
  gathering.began(1, false, 2000);
  expect(gathering.pauseMs(2001)).toBe(0);
});
