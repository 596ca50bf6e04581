import { expect, it } from '@jest/globals';
import { ALL_SHARDS, shardOf, SHARDS, shardsOn } from './shards.js';

it('spreads similar keys evenly', () => {
  const counts = Array(SHARDS).fill(0);
  for (let index = 0; index < 1000 * SHARDS; index++) counts[shardOf(`default/user-${index}`)] += 1;
  expect(Math.min(...counts)).toBeGreaterThan(850);
  expect(Math.max(...counts)).toBeLessThan(1150);
});

it('keeps the shard of a key, since stored rows depend on it', () => {
  // FNV-1a of these is 0x811c9dc5, 0xe40c292c and 0xbf9cf968.
  expect(['', 'a', 'foobar'].map(shardOf)).toEqual([25, 32, 52]);
});

it.each([1, 3, 4, 100])('gives every shard to exactly one of %i partitions', (count) => {
  const owned = Array.from({ length: count }, (_, partition) => shardsOn([partition], count));
  expect(owned.flat().sort((a, b) => a - b)).toEqual(ALL_SHARDS);
});
