import { isUtf8 } from 'node:buffer';
import { formatInstant } from '@morrow/time';
import { Mask } from '../masking/mask.js';
import type { DeadLetterDetail, DeadLetterView } from './dead-letter.schema.js';
import type { StoredLetter } from './dead-letters.store.js';

const PREVIEW_BYTES = 500;

/** Bytes that are no UTF-8 are read one to a character, so that all but the credentials stay as they were. */
function maskBytes(bytes: Buffer, mask: Mask): Buffer {
  const encoding = isUtf8(bytes) ? 'utf8' : 'latin1';
  return Buffer.from(mask.text(bytes.toString(encoding)), encoding);
}

function maskFor({ payload, headers = {} }: StoredLetter): Mask {
  const values = new Set<string>();
  const learning = Mask.learning(values);
  maskBytes(payload, learning);
  learning.fields(headers);
  return Mask.hiding(values);
}

const viewOf = (
  { at, payload, reason, key, headers, origin, ...letter }: StoredLetter,
  mask: Mask,
): DeadLetterView => ({
  ...letter,
  source: origin?.source,
  reason: mask.text(reason),
  at: formatInstant(at),
  key: key && mask.text(key),
  headers: headers && mask.fields(headers),
  bytes: payload.length,
  preview: mask.text(payload.toString('utf8', 0, PREVIEW_BYTES), payload.length > PREVIEW_BYTES),
});

export const letterView = (letter: StoredLetter): DeadLetterView => viewOf(letter, maskFor(letter));

export function letterDetail(letter: StoredLetter): DeadLetterDetail {
  const mask = maskFor(letter);
  return { ...viewOf(letter, mask), payload: maskBytes(letter.payload, mask).toString('base64') };
}
