import type { Instant } from '@morrow/time';
import { DateTime } from 'luxon';

const DAY_MS = 24 * 60 * 60 * 1000;
/** A monthly quota may ask for this much. More is a mistake, such as Unix time given as seconds, and counts as a day. */
const LONGEST_MS = 31 * DAY_MS;

/** How long a `Retry-After` header asks to wait, or undefined when it is absent or neither seconds nor an HTTP date. */
export function retryAfterMs(header: string | undefined, now: Instant): number | undefined {
  if (header === undefined) return undefined;
  const text = header.trim();
  const ms = /^\d+(\.\d+)?$/.test(text) ? Math.round(Number(text) * 1000) : DateTime.fromHTTP(text).toMillis() - now;
  if (Number.isNaN(ms)) return undefined;
  return ms > LONGEST_MS ? DAY_MS : Math.max(ms, 0);
}
