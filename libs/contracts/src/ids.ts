import type { Instant } from '@morrow/time';

const HEX = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, '0'));
/** Filled many ids at a time. `randomUUID` would do, but pages that are served without TLS lack it. */
const random = new Uint8Array(4096);
let used = random.length;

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
  if (used === random.length) {
    crypto.getRandomValues(random);
    used = 0;
  }
  let id = `${prefix}${sequence.toString(16).padStart(3, '0')}-${HEX[((random[used++] ?? 0) & 0x3f) | 0x80]}`;
  for (let byte = 1; byte < 8; byte++) id += (byte === 2 ? '-' : '') + HEX[random[used++] ?? 0];
  return id;
}

export const isId = (text: string): boolean => /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/.test(text);
