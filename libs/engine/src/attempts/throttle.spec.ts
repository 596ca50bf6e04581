import { expect, it } from '@jest/globals';
import fc from 'fast-check';
import {
  endSlots,
  freeSlots,
  IDLE_THROTTLE,
  returnSlots,
  takeSlots,
  throttleIdleAt,
  throttleOpensAt,
} from './throttle.js';

const answer = (status, retryAfter) =>
  ({ kind: 'answered', status, headers: { 'retry-after': retryAfter }, body: '' }) as const;

it('frees a slot one span after its attempt has ended', () => {
  const running = takeSlots(IDLE_THROTTLE, 2, 0);
  expect(freeSlots(running, 2, 1e9)).toBe(0);
  expect(throttleOpensAt(running, 2, 0)).toBeUndefined();
  const ended = endSlots(
    running,
    [300, 100].map((endedAt) => ({ endedAt, perMs: 1000 })),
  );
  expect([1099, 1100, 1300].map((now) => freeSlots(ended, 2, now))).toEqual([0, 1, 2]);
  expect(throttleOpensAt(ended, 2, 300)).toBe(1100);
  expect(throttleOpensAt(ended, 1, 300)).toBe(1300);
  expect(throttleIdleAt(ended)).toBe(1300);
});

it('frees at once the slot of an attempt that never began', () => {
  expect(freeSlots(returnSlots(takeSlots(IDLE_THROTTLE, 1, 0), 1), 1, 0)).toBe(1);
});

it('holds the whole key for a refusal with Retry-After, and not for a success with one', () => {
  const after = (outcome) => endSlots(takeSlots(IDLE_THROTTLE, 1, 0), [{ endedAt: 10, perMs: 100, outcome }]);
  expect(freeSlots(after(answer(429, '60')), 5, 60_009)).toBe(0);
  expect(throttleOpensAt(after(answer(429, '60')), 5, 10)).toBe(60_010);
  expect(freeSlots(after(answer(202, '60')), 5, 10)).toBe(4);
});

it('stays small under a large limit without freeing any slot early', () => {
  const uses = Array.from({ length: 20_000 }, (_, endedAt) => ({ endedAt, perMs: 100_000 }));
  const state = endSlots(takeSlots(IDLE_THROTTLE, 20_000, 0), uses);
  expect(state.cooling.length).toBeLessThanOrEqual(1024);
  expect(freeSlots(state, 20_000, 109_999)).toBeLessThanOrEqual(10_000);
  expect(freeSlots(state, 20_000, 109_999)).toBeGreaterThan(9900);
  expect(freeSlots(state, 20_000, 119_999)).toBe(20_000);
});

it('never lets a receiver see more than the limit in a span, whatever the delays', () => {
  const delays = fc.array(fc.tuple(fc.nat(300), fc.nat(300)), { minLength: 10, maxLength: 40 });
  const property = fc.property(fc.integer({ min: 1, max: 5 }), delays, (limit, calls) => {
    let state = IDLE_THROTTLE;
    let now = 0;
    const ends: number[] = [];
    const seen: number[] = [];
    for (const [there, back] of calls) {
      while (freeSlots(state, limit, now) === 0) {
        now = Math.min(throttleOpensAt(state, limit, now) ?? Infinity, ...ends);
        if (ends.includes(now))
          state = endSlots(state, [{ endedAt: ends.splice(ends.indexOf(now), 1)[0], perMs: 200 }]);
      }
      state = takeSlots(state, 1, now);
      seen.push(now + there);
      ends.push(now + there + back);
    }
    seen.sort((a, b) => a - b);
    return seen.every((at, index) => index < limit || at - seen[index - limit] >= 200);
  });
  fc.assert(property, { seed: 7 });
});
