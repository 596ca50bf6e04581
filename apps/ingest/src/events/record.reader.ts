import { LIMITS } from '@morrow/contracts';
import { placeOf, type EventRecord } from '@morrow/messaging';
import type { Outcome } from '@morrow/sources';
import { formatInstant } from '@morrow/time';
import { stamp } from './event.reader.js';
import { attributesIn, readMessage } from './message.reader.js';

const NO_BYTES = Buffer.alloc(0);
const MOST_REASONS = 5;

function keysOf(body: Buffer): Set<string> {
  try {
    return new Set(Object.keys(JSON.parse(body.toString()) as object));
  } catch {
    return new Set();
  }
}

/** Names a wrapping in which records often come, of which the faults of the event say nothing useful. */
function foreignFormatOf(body: Buffer): string | undefined {
  if (body.length > 5 && body[0] === 0) {
    return `The record is in Confluent Schema Registry's wire format, with the schema id ${body.readUInt32BE(1)}. Write it to a topic of your own, and read that with a source whose format is registry.`;
  }
  const keys = keysOf(body);
  if (keys.has('schema') && keys.has('payload')) {
    return "The record is wrapped in schema and payload by Kafka Connect's JSON converter, as Debezium's are. Write it to a topic of your own, and read that with a source.";
  }
  if (keys.has('op') && keys.has('source') && (keys.has('after') || keys.has('before'))) {
    return 'The record is a Debezium change. Write it to a topic of your own, and read that with a source.';
  }
  return undefined;
}

/** Why a record cannot be looked into at all. */
export function obstacleIn({ unreadable, key, value }: EventRecord): string | undefined {
  // Compression lets a record far outgrow its topic's limit, and parsing it could take all the memory there is.
  const isTooLarge = (key?.length ?? 0) + (value?.length ?? 0) > LIMITS.requestBytes;
  return (
    unreadable ??
    (isTooLarge ? `A record may be ${LIMITS.requestBytes / 2 ** 20} MiB at most, once unpacked.` : undefined)
  );
}

/** For a record of a public topic. Gives the same answer however often it is read. */
export function readRecord(record: EventRecord): Outcome {
  const { key, headers, acceptedAt } = record;
  const body = record.value ?? NO_BYTES;
  const reading = readMessage({
    body,
    contentType: headers['content-type'],
    attributes: attributesIn(headers, 'ce_'),
    subject: key?.toString(),
    traceparent: headers.traceparent,
    tracestate: headers.tracestate,
  });
  if (reading.ok) {
    const time = formatInstant(acceptedAt);
    const idOf = (index: number): string => placeOf(record) + (index > 0 ? `-${index}` : '');
    return { events: reading.events.map((event, index) => stamp(event, () => idOf(index), time)) };
  }
  const reason =
    foreignFormatOf(body) ??
    reading.errors
      .slice(0, MOST_REASONS)
      .map(({ path, message }) => (path ? `${path}: ${message}` : message))
      .join(' ');
  return { events: [], failure: { reason } };
}
