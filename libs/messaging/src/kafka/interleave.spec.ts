import { expect, it } from '@jest/globals';
import { interleave } from './interleave.js';

const partition = (name: string, times: number[], readable = times.length) =>
  times.slice(0, readable).map((writtenAt, offset) => ({ messages: [`${name}${offset}`], bytes: 1, writtenAt }));
const orderOf = (...partitions) => interleave(partitions).flatMap(({ messages }) => messages);

it('takes the oldest record of any partition first', () => {
  const order = orderOf(partition('a', [10, 30, 50]), partition('b', [20, 40, 45], 2), partition('c', []));
  expect(order).toEqual(['a0', 'b0', 'a1', 'b1', 'a2']);
});

it('keeps the order of a partition whose timestamps repeat, go back or are missing', () => {
  const order = orderOf(partition('a', [30, 30, 10, -1, 50]), partition('b', [20, 40]));
  expect(order).toEqual(['b0', 'a0', 'a1', 'a2', 'a3', 'b1', 'a4']);
});
