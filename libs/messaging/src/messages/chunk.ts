import { groupBy, KEY_OF, type Topic } from '@morrow/contracts';
import { reasonOf, Rejected } from '../errors.js';

/**
 * Raise one when its message changes so that an older process would misread it. Records of a lower version are passed
 * over, so the migration that comes with it must make up for them.
 */
export const VERSION_OF: Record<Topic, number> = {
  triggers: 1,
  timers: 1,
  due: 1,
  actions: 2,
  results: 2,
  commands: 1,
  'dead-letters': 1,
};
export const MAX_MESSAGE_BYTES = 5 * 1024 * 1024;
const CHUNK_MESSAGES = 1000;
/** Under the 1 MB that Kafka takes by default. Only a chunk of one message can be larger. */
export const CHUNK_BYTES = 900 * 1024;

export const TOPICS = Object.keys(KEY_OF) as Topic[];

/** Messages that travel together: one outbox row, or one Kafka record. */
export interface Chunk {
  readonly messages: readonly unknown[];
  readonly bytes: number;
  /** Of one that was read back. */
  readonly writtenAt?: number;
  /** Set, with no messages, when the stored form could not be decoded. */
  readonly unreadable?: { payload: Buffer; reason: string };
}

export interface EncodedChunk extends Chunk {
  /** Each message as JSON. */
  readonly texts: readonly string[];
}

/** Splits messages, in order, by count and by bytes. `texts` spares encoding them a second time. */
export function pack(messages: readonly unknown[], texts?: readonly string[]): EncodedChunk[] {
  const chunks: { messages: unknown[]; texts: string[]; bytes: number }[] = [];
  messages.forEach((message, index) => {
    const text = texts?.[index] ?? JSON.stringify(message);
    const bytes = Buffer.byteLength(text) + 1;
    let chunk = chunks.at(-1);
    if (!chunk || chunk.texts.length === CHUNK_MESSAGES || chunk.bytes + bytes > CHUNK_BYTES) {
      chunks.push((chunk = { messages: [], texts: [], bytes: 0 }));
    }
    chunk.messages.push(message);
    chunk.texts.push(text);
    chunk.bytes += bytes;
  });
  return chunks;
}

/** Empty for a malformed message. */
export function workspaceOf(message: unknown): string {
  const workspace = (message as { workspace?: unknown } | null)?.workspace;
  return typeof workspace === 'string' && /^[\w.-]{1,256}$/.test(workspace) ? workspace : '';
}

/** A dead letter has room to spare, since it wraps a message that may itself be at the limit. */
export function packFor(topic: Topic, messages: readonly unknown[]): EncodedChunk[] {
  const chunks = [...groupBy(messages, workspaceOf).values()].flatMap((own) => pack(own));
  const large = chunks.find(({ bytes }) => bytes > MAX_MESSAGE_BYTES + 1);
  if (large && topic !== 'dead-letters') {
    throw new Rejected(`A message for ${topic} has ${large.bytes - 1} bytes, and the limit is ${MAX_MESSAGE_BYTES}.`);
  }
  return chunks;
}

export const payloadOf = (texts: readonly string[]): string => `[${texts.join(',')}]`;

export function unpack(payload: Buffer | string): Chunk {
  try {
    const messages: unknown = JSON.parse(payload.toString());
    if (Array.isArray(messages)) return { messages, bytes: Buffer.byteLength(payload) };
    return unreadable(payload, 'The record is not a list of messages.');
  } catch (error) {
    return unreadable(payload, `The record is not JSON: ${reasonOf(error)}`);
  }
}

export function unreadable(payload: Buffer | string, reason: string): Chunk {
  return { messages: [], bytes: Buffer.byteLength(payload), unreadable: { payload: Buffer.from(payload), reason } };
}

/** For a chunk of one workspace, as `packFor` makes them. */
export const ownerOf = ({ messages }: Chunk): string => workspaceOf(messages[0]);

export const bytesOf = (chunks: readonly Chunk[]): number => chunks.reduce((sum, { bytes }) => sum + bytes, 0);
export const countOf = (chunks: readonly Chunk[]): number =>
  chunks.reduce((sum, { messages }) => sum + messages.length, 0);

/** A malformed message gets a key too: it is its consumer that sets it aside. */
export function keyOf(topic: Topic, message: unknown): string {
  try {
    return String(KEY_OF[topic](message as never));
  } catch {
    return '';
  }
}
