import { createHash } from 'node:crypto';
import { DEFAULT_WORKSPACE, type DeadLetter, type Topic } from '@morrow/contracts';
import type { EventRecord } from './batch.js';
import { MAX_MESSAGE_BYTES, workspaceOf } from './chunk.js';

const REASON_LENGTH = 2000;
/** For a record's key and headers together. Compression lets a record far outgrow its topic's limit. */
const ENVELOPE_BYTES = 512 * 1024;

export function eventDeadLetter(record: EventRecord, reason: string, at: number): DeadLetter {
  const { workspace, topic, partition, offset, timestamp, key, headers, value } = record;
  const fits = Buffer.byteLength(JSON.stringify([key, headers])) <= ENVELOPE_BYTES;
  return {
    workspace,
    id: letterIdOf(topic, `${partition}/${offset}/${timestamp}`),
    topic: 'events',
    at,
    ...contentOf(value ?? Buffer.alloc(0), fits ? reason : `${reason} (Its key and headers were too large to keep.)`),
    ...(fits && { key, headers }),
  };
}

export function messageDeadLetter(topic: Topic, message: unknown, reason: string, at: number): DeadLetter {
  const letter = recordDeadLetter(topic, Buffer.from(JSON.stringify(message)), reason, at);
  return { ...letter, workspace: workspaceOf(message) || letter.workspace };
}

/** Nothing says whose an undecodable record is, so it goes to the operator's own workspace. */
export function recordDeadLetter(topic: Topic, payload: Buffer, reason: string, at: number): DeadLetter {
  return { workspace: DEFAULT_WORKSPACE, id: letterIdOf(topic, payload), topic, at, ...contentOf(payload, reason) };
}

function contentOf(payload: Buffer, reason: string): Pick<DeadLetter, 'payload' | 'reason'> {
  const cut = payload.length > MAX_MESSAGE_BYTES ? ` (Only its first ${MAX_MESSAGE_BYTES} bytes are kept.)` : '';
  return {
    payload: payload.toString('base64', 0, MAX_MESSAGE_BYTES),
    // A reason may quote the input, and Postgres text cannot hold NUL.
    reason: reason.slice(0, REASON_LENGTH).replaceAll('\0', '\uFFFD') + cut,
  };
}

/** A version 8 UUID. */
export function letterIdOf(topic: string, identity: Buffer | string): string {
  const hex = createHash('sha256').update(`${topic}\n`).update(identity).digest('hex');
  return `${hex.slice(0, 8)}-${hex.slice(8, 12)}-8${hex.slice(13, 16)}-8${hex.slice(17, 20)}-${hex.slice(20, 32)}`;
}
