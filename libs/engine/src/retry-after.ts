import type { Instant } from '@morrow/time';
import { DateTime } from 'luxon';

/** The header has no upper limit of its own, and one wrong answer must not park an action or a throttle for years. */
export const LONGEST_RETRY_AFTER_MS = 24 * 60 * 60 * 1000;

/** How long a `Retry-After` header asks to wait, or undefined when it is absent or neither seconds nor an HTTP date. */
export function retryAfterMs(header: string | undefined, now: Instant): number | undefined {
  if (header === undefined) return undefined;
  const text = header.trim();
  const ms = /^\d+(\.\d+)?$/.test(text) ? Math.round(Number(text) * 1000) : DateTime.fromHTTP(text).toMillis() - now;
  return Number.isNaN(ms) ? undefined : Math.min(Math.max(ms, 0), LONGEST_RETRY_AFTER_MS);
}
