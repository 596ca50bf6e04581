import { randomUUID } from 'node:crypto';
import type { Instant } from '@morrow/time';

let lastAt = 0;
let sequence = 0;
let prefix = '';

/** A version 7 UUID. Those of one process sort in the order they were made, which keeps index writes together. */
export function newId(now: Instant): string {
  if (now > lastAt || sequence === 0xfff) {
    lastAt = Math.max(Math.floor(now), lastAt + 1);
    sequence = 0;
    const time = lastAt.toString(16).padStart(12, '0');
    prefix = `${time.slice(0, 8)}-${time.slice(8)}-7`;
  } else {
    sequence += 1;
  }
  return prefix + sequence.toString(16).padStart(3, '0') + randomUUID().slice(18);
}

export const isId = (text: string): boolean => /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/.test(text);
