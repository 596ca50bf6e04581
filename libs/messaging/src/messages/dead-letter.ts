import { createHash } from 'node:crypto';
import { DEFAULT_WORKSPACE, LIMITS, type DeadLetter, type Origin, type Topic } from '@morrow/contracts';
import type { EventRecord } from './batch.js';
import { MAX_MESSAGE_BYTES, workspaceOf } from './chunk.js';

const REASON_LENGTH = 2000;
/** For a record's key and headers together. Compression lets a record far outgrow its topic's limit. */
const ENVELOPE_BYTES = 256 * 1024;

/** Names a record's events, unless they name themselves. */
export const placeOf = ({ topic, partition, offset, timestamp }: EventRecord): string =>
  `${topic}-${partition}-${offset}-${timestamp}`;

/** That of its first event. The others follow. */
export const sequenceOf = ({ offset }: EventRecord): number => offset * LIMITS.loopItems;

type Given = Omit<Origin, 'key'> & Pick<EventRecord, 'headers' | 'key'> & { body: Buffer | null };

/** For what a source was given. */
export function sourceDeadLetter(
  workspace: string,
  { body, headers, key, ...origin }: Given,
  reason: string,
): DeadLetter {
  const id = letterIdOf(`${workspace}/${origin.source}`, origin.id);
  const head = { workspace, id, topic: 'sources', at: origin.acceptedAt } as const;
  const letter = outsideLetter(head, { value: body, headers, key }, reason);
  return { ...letter, origin: { ...origin, key: letter.headers && key?.toString('base64') } };
}

/** `mapped`: what its source made of it. */
export function eventDeadLetter(
  record: EventRecord,
  reason: string,
  at: number,
  mapped?: Partial<Pick<Origin, 'id' | 'items'>>,
): DeadLetter {
  const { workspace, topic, partition, offset, timestamp, acceptedAt, key, headers, value: body, of } = record;
  if (of) {
    const place = { id: mapped?.id ?? placeOf(record), items: mapped?.items, acceptedAt, sequence: sequenceOf(record) };
    return sourceDeadLetter(workspace, { source: of.source, ...place, body, headers, key, timestamp }, reason);
  }
  const id = letterIdOf(topic, `${partition}/${offset}/${timestamp}`);
  return outsideLetter({ workspace, id, topic: 'events', at }, record, reason);
}

function outsideLetter(
  head: Pick<DeadLetter, 'workspace' | 'id' | 'topic' | 'at'>,
  { value, headers, key: keyBytes }: Pick<EventRecord, 'value' | 'headers' | 'key'>,
  reason: string,
): DeadLetter {
  const key = keyBytes?.toString();
  const fits = Buffer.byteLength(JSON.stringify([key, headers])) <= ENVELOPE_BYTES;
  return {
    ...head,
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
