import { setImmediate as turn } from 'node:timers/promises';
import { expect, it } from '@jest/globals';
import { Overtaking } from './overtaking.js';

it.each([
  [true, ['first', 'second']],
  [false, []],
])('keeps the order of commits that are answered the other way round (first stored: %s)', async (isStored, order) => {
  const seen = [];
  const overtaking = new Overtaking(
    (message) => (message === 'bulk' ? { kind: 'bulk', ties: [] } : { kind: 'rare', ties: ['subject'] }),
    async (_, chunks) => void seen.push(...chunks.flatMap(({ messages }) => messages)),
  );
  const note = (message, count) =>
    overtaking.note('acme', { messages: [message], bytes: 1 }, { idle: count === 0, backlog: { count, bytes: count } });
  note('bulk', 0);
  const [first, second] = [note('first', 5000), note('second', 5001)];
  second(true);
  await turn();
  first(isStored);
  await turn();
  expect(seen).toEqual(order);
});
