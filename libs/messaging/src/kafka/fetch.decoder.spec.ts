import { createRequire } from 'node:module';
import kafkajs from 'kafkajs';
import { decodeFetch } from './fetch.decoder.js';

const require = createRequire(import.meta.url);
const Encoder = require('kafkajs/src/protocol/encoder');
const Record = require('kafkajs/src/protocol/recordBatch/record/v0');
const { RecordBatch } = require('kafkajs/src/protocol/recordBatch/v0');

it('leaves for the next fetch the batches beyond 16 MiB unpacked', async () => {
  const records = [Record({ key: null, value: Buffer.alloc(4 * 1024 * 1024) })];
  const batch = await RecordBatch({ compression: kafkajs.CompressionTypes.GZIP, records });
  const response = new Encoder().writeInt32(0).writeInt16(0).writeInt32(0).writeInt32(1).writeString('topic');
  response.writeInt32(1).writeInt32(0).writeInt16(0).writeInt64(0).writeInt64(0).writeInt64(0);
  response
    .writeInt32(0)
    .writeInt32(-1)
    .writeBytes(Buffer.concat(Array(10).fill(batch.buffer)));
  const { responses } = await decodeFetch(response.buffer);
  expect(responses[0].partitions[0].messages.length).toBe(4);
});
