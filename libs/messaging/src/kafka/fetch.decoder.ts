import { createRequire } from 'node:module';

interface Decoder {
  readInt16(): number;
  readInt32(): number;
  readInt64(): { toString(): string };
  readString(): string;
  readBytes(size: number): Buffer;
  readArray<T>(read: () => T): T[];
  readArrayAsync<T>(read: () => Promise<T>): Promise<T[]>;
}

const require = createRequire(import.meta.url);
const Decoder = require('kafkajs/src/protocol/decoder') as new (bytes: Buffer) => Decoder;
const decodeBatch = require('kafkajs/src/protocol/recordBatch/v0/decoder') as (
  decoder: Decoder,
) => Promise<{ records: { value: Buffer | null }[] }>;

/** A batch begins with its first offset and its length. */
const LENGTH_AT = 8;
const BATCH_HEAD_BYTES = 12;
/** The byte limit counts compressed bytes, so it alone does not bound what a fetch unpacks to. */
const PER_PARTITION = { records: 10_000, bytes: 16 * 1024 * 1024 };

/** Version 11 of Kafka's fetch response, in the shape that kafkajs expects. Fields are read in the order written. */
export async function decodeFetch(bytes: Buffer): Promise<object> {
  const decoder = new Decoder(bytes);
  const long = (): string => decoder.readInt64().toString();
  const partition = async (): Promise<object> => ({
    partition: decoder.readInt32(),
    errorCode: decoder.readInt16(),
    highWatermark: long(),
    lastStableOffset: long(),
    lastStartOffset: long(),
    abortedTransactions: decoder.readArray(() => ({ producerId: long(), firstOffset: long() })),
    preferredReadReplica: decoder.readInt32(),
    messages: await decodeRecords(decoder.readBytes(Math.max(0, decoder.readInt32()))),
  });
  return {
    throttleTime: 0,
    clientSideThrottleTime: decoder.readInt32(),
    errorCode: decoder.readInt16(),
    sessionId: decoder.readInt32(),
    responses: await decoder.readArrayAsync(async () => ({
      topicName: decoder.readString(),
      partitions: await decoder.readArrayAsync(partition),
    })),
  };
}

/** The broker cuts the last batch short at the fetch's byte limit. The next fetch begins with it. */
async function decodeRecords(bytes: Buffer): Promise<unknown[]> {
  const records: unknown[] = [];
  let unpackedBytes = 0;
  for (let at = 0; at + BATCH_HEAD_BYTES <= bytes.length;) {
    if (records.length >= PER_PARTITION.records || unpackedBytes >= PER_PARTITION.bytes) break;
    const end = at + BATCH_HEAD_BYTES + bytes.readInt32BE(at + LENGTH_AT);
    if (end > bytes.length) break;
    for (const record of (await decodeBatch(new Decoder(bytes.subarray(at, end)))).records) {
      records.push(record);
      unpackedBytes += record.value?.length ?? 0;
    }
    at = end;
  }
  return records;
}
