import { z } from 'zod';
import { DAY, dayFrom, dayOf, formatClock, formatDay, fractionMs, HOUR, MINUTE, SECOND } from './zones/wall.js';

/** Whole milliseconds since 1970-01-01T00:00:00Z. */
export type Instant = number;

/** RFC 3339 has four digits for the year. */
export const LAST_INSTANT: Instant = Date.UTC(10_000, 0, 1) - 1;

/** RFC 3339 in UTC, with milliseconds only when they are not zero. */
export function formatInstant(instant: Instant): string {
  const day = dayOf(instant);
  return `${formatDay(day)}T${formatClock(Math.floor(instant) - day * DAY, true)}Z`;
}

const RFC_3339 =
  /^(\d{4})-(\d\d)-(\d\d)[Tt ]([01]\d|2[0-3]):([0-5]\d):([0-5]\d|(?<=59:)60)(?:\.(\d+))?(?:[Zz]|([+-])([01]\d|2[0-3]):([0-5]\d))$/;

/** Reads RFC 3339 and nothing else. Digits past the millisecond are dropped; a leap second is the second after it. */
export function parseInstant(text: string): Instant | undefined {
  const match = RFC_3339.exec(text);
  if (!match) return undefined;
  const day = dayFrom(Number(match[1]), Number(match[2]), Number(match[3]));
  if (day === undefined) return undefined;
  const clock = Number(match[4]) * HOUR + Number(match[5]) * MINUTE + Number(match[6]) * SECOND + fractionMs(match[7]);
  const offset = match[8] ? Number(match[9]) * HOUR + Number(match[10]) * MINUTE : 0;
  return day * DAY + clock + (match[8] === '-' ? offset : -offset);
}

/** Reads exactly what `Date#toUTCString` prints, which is the one form besides ISO that `Date.parse` is bound to read. */
export function parseHttpDate(text: string): Instant | undefined {
  const at = /^\w{3}, \d\d \w{3} \d{4} \d\d:\d\d:\d\d GMT$/.test(text) ? Date.parse(text) : undefined;
  return at !== undefined && new Date(at).toUTCString() === text ? at : undefined;
}

export const instantSchema = z
  .string()
  .meta({ format: 'date-time' })
  .transform((text, context): Instant => {
    const instant = parseInstant(text.trim());
    if (instant !== undefined) return instant;
    context.addIssue({ code: 'custom', message: 'Expected an RFC 3339 instant, such as 2027-03-15T14:30:00Z.' });
    return z.NEVER;
  });
