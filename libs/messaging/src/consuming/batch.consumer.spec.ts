import { expect, it, jest } from '@jest/globals';
import { Database, TransientError } from '@morrow/database';
import { TestBus } from '../test-bus.fixture.js';

it('splits a batch that takes too long for one transaction, and sets nothing aside', async () => {
  const database = await Database.open({ memory: true });
  const bus = await TestBus.open(database);
  const clock = performance.now.bind(performance);
  let skippedMs = 0;
  jest.spyOn(performance, 'now').mockImplementation(() => clock() + skippedMs);
  const handled: string[][] = [];
  bus.subscribe('due', async ({ messages, tx }) => {
    if (messages.length <= 2) return tx.afterCommit(() => handled.push(messages.map(({ id }) => id)));
    skippedMs += 15_000;
    throw new TransientError('The transaction stood idle for too long.');
  });
  await bus.publish(
    'due',
    [...'abcd'].map((id) => ({ workspace: 'default', id, generation: 1, dueAt: 0 })),
  );
  await bus.settled();
  expect([handled.join(' '), bus.sent('dead-letters')]).toEqual(['a,b c,d', []]);
  jest.restoreAllMocks();
  await bus.close();
  await database.close();
});
