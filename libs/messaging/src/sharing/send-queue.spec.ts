import { expect, it } from '@jest/globals';
import { Overloaded, Unavailable } from '../errors.js';
import { pack } from '../messages/chunk.js';
import { SendQueue } from './send-queue.js';

function heldQueue() {
  const writes = [];
  const queue = new SendQueue(
    (chunks) =>
      new Promise((resolve, reject) => writes.push({ messages: chunks.flatMap((p) => p.messages), resolve, reject })),
  );
  return { queue, writes };
}
const turn = () => new Promise(setImmediate);

it('lets nothing overtake a write that failed', async () => {
  const { queue, writes } = heldQueue();
  const first = queue.add(pack([1]));
  await turn();
  const second = queue.add(pack([2]));
  writes[0].reject(new Error('down'));
  await expect(first).rejects.toThrow(Unavailable);
  await expect(second).rejects.toThrow(Unavailable);
  expect(writes).toHaveLength(1);
});

it('refuses more once too many bytes wait, and drops what outlives its deadline', async () => {
  const { queue, writes } = heldQueue();
  void queue.add(pack([1]));
  await turn();
  const late = queue.offer([{ ...pack([2])[0], bytes: 40_000_000 }], 5);
  expect(() => queue.offer(pack([3]), 60_000)).toThrow(Overloaded);
  await expect(late).rejects.toThrow(Unavailable);
  const taken = queue.offer(pack([4]), 60_000);
  writes[0].resolve();
  await turn();
  writes[1].resolve();
  await taken;
  expect(writes.map(({ messages }) => messages)).toEqual([[1], [4]]);
});
