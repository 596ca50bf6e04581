import { expect, it } from '@jest/globals';
import { Capacity } from './capacity.js';

const fresh = { running: 0, concurrency: 64 };

it('has a call and memory for a new endpoint after a thousand others took all that they could and kept it', () => {
  const capacity = new Capacity(4096);
  for (let endpoint = 0; endpoint < 1000; endpoint += 1) {
    capacity.running += capacity.freeCalls(fresh);
    for (let own = 0; capacity.freeWeight(own) > 0; own += 2048) capacity.weight += 2048;
  }
  expect(capacity.freeCalls(fresh)).toBeGreaterThan(0);
  expect(capacity.freeWeight(0)).toBeGreaterThan(0);
});

it('has nothing past its totals', () => {
  const capacity = Object.assign(new Capacity(10), { running: 10, weight: 128 * 1024 * 1024 });
  expect([capacity.freeCalls(fresh), capacity.freeWeight(0)]).toEqual([0, 0]);
});
