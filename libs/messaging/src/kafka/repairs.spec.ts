import { createRequire } from 'node:module';
import { expect, it } from '@jest/globals';
import { repairKafkajs } from './repairs.js';

const require = createRequire(import.meta.url);
repairKafkajs();

it('leaves an idle connection without a timer, and a waiting one with it', () => {
  const RequestQueue = require('kafkajs/src/network/requestQueue');
  const queue = new RequestQueue({ logger: { debug() {} } });
  queue.checkPendingRequests();
  expect(queue.throttleCheckTimeoutId).toBeNull();

  queue.pending.push({});
  queue.scheduleCheckPendingRequests();
  expect(queue.throttleCheckTimeoutId).not.toBeNull();
  queue.destroy();
});

it('reads a compressed batch of 150,000 records', async () => {
  const Encoder = require('kafkajs/src/protocol/encoder');
  const record = require('kafkajs/src/protocol/recordBatch/record/v0')({ value: '1' });
  const { RecordBatch } = require('kafkajs/src/protocol/recordBatch/v0');
  const batch = await RecordBatch({ compression: 1, records: Array(150_000).fill(record) });
  const head = new Encoder().writeInt32(0).writeInt16(0).writeInt32(0).writeInt32(1).writeString('t').writeInt32(1);
  const ends = head.writeInt32(0).writeInt16(0).writeInt64(1).writeInt64(1).writeInt64(0);
  const response = ends.writeInt32(0).writeInt32(-1).writeBytes(batch.buffer);

  const { responses } = await require('kafkajs/src/protocol/requests/fetch/v11/response').decode(response.buffer);
  expect(responses[0].partitions[0].messages.length).toBe(150_000);
});
