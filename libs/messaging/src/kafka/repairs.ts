import { createRequire } from 'node:module';
import { decompress as unzstd } from 'fzstd';
import kafkajs from 'kafkajs';
import { decodeFetch } from './fetch.decoder.js';

const require = createRequire(import.meta.url);

interface RequestQueue {
  pending: unknown[];
  scheduleCheckPendingRequests: (this: RequestQueue) => void;
}

let repaired = false;

/** Reaches into kafkajs 2.2.4, which is pinned. Each repair has a test that fails if it stops taking hold. */
export function repairKafkajs(): void {
  if (repaired) return;
  repaired = true;
  silenceIdleTimer();
  addCodecs();
  readLongBatches();
}

/** With nothing pending, every connection would still wake the process each millisecond. */
function silenceIdleTimer(): void {
  const { prototype } = require('kafkajs/src/network/requestQueue') as { prototype: RequestQueue };
  const schedule = prototype.scheduleCheckPendingRequests;
  prototype.scheduleCheckPendingRequests = function () {
    if (this.pending.length > 0) schedule.call(this);
  };
}

/** Only gzip is built in, and a batch in any other codec would stop its consumer for good. */
function addCodecs(): void {
  const { CompressionCodecs, CompressionTypes } = kafkajs;
  const lz4 = require('lz4js') as { decompress: (bytes: Uint8Array) => Uint8Array };
  const reading = (decompress: (bytes: Uint8Array) => Uint8Array) => () => ({
    decompress: (bytes: Buffer) => Promise.resolve(Buffer.from(decompress(bytes))),
  });
  Object.assign(CompressionCodecs, {
    [CompressionTypes.Snappy]: require('kafkajs-snappy') as unknown,
    [CompressionTypes.LZ4]: reading(lz4.decompress),
    [CompressionTypes.ZSTD]: reading(unzstd),
  });
}

/** kafkajs passes a batch's records as arguments, so one of 150,000 overflows the stack at every fetch. */
function readLongBatches(): void {
  const response = require('kafkajs/src/protocol/requests/fetch/v11/response') as { decode: unknown };
  response.decode = decodeFetch;
}
