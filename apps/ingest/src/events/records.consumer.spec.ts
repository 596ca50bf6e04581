import { afterAll, expect, it, jest } from '@jest/globals';
import { Database } from '@morrow/database';
import { Bus } from '@morrow/messaging';
import { startTestService } from '@morrow/service/testing';
import { IngestModule } from '../ingest.module.js';
import { RecordsConsumer } from './records.consumer.js';

const service = await startTestService([IngestModule]);
const database = service.get(Database);
afterAll(() => service.close());

it('sets aside records past the limit on runs, unless they can cancel, and counts none twice', async () => {
  const steps = [{ id: 'p', delay: '1 day' }];
  for (const [name, cancelOn] of [['order', [{ event: 'refund', match: 'subject' }]], ['refund']]) {
    await service.call('PUT', `/v1/workflows/${name}?publish=true`, {
      name,
      trigger: { event: name },
      cancelOn,
      steps,
    });
  }
  expect((await service.call('PATCH', '/v1/workspaces/default', { waitingRuns: 2 })).status).toBe(200);
  const messages = ['order', 'order', 'order', 'refund'].map((type, offset) => ({
    ...{ workspace: 'default', topic: 'events', partition: 0, offset, headers: {} },
    ...{ timestamp: 1, acceptedAt: database.now(), value: Buffer.from(JSON.stringify({ type, subject: 's' })) },
  }));
  const consume = (tx, records) => service.get(RecordsConsumer).consume({ messages: records, tx, restWhile() {} });
  const rolledBack = database.transaction(async (tx) => {
    await consume(tx, messages.slice(0, 2));
    throw new Error('Rolled back');
  });
  await expect(rolledBack).rejects.toThrow('Rolled back');

  const send = jest.spyOn(service.get(Bus), 'send');
  await database.transaction((tx) => consume(tx, messages));
  const sent = Object.fromEntries(send.mock.calls.map(([, topic, list]) => [topic, list]));
  expect(sent.triggers.map(({ event }) => event.type)).toEqual(['order', 'order', 'refund']);
  expect(sent['dead-letters']).toMatchObject([{ reason: 'The workspace may have 2 runs waiting.' }]);
});
