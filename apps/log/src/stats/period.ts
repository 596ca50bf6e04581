import { MINUTES_KEPT_MS, SPANS_MS, type Period } from '@morrow/catalog';
import { Problem } from '@morrow/service';
import { findZone, wallAt, type Instant, type Zone } from '@morrow/time';
import { DAY_MS, dayOf } from '../history/days.js';
import type { Stats, StatsQuery } from './stats.schema.js';

const MOST_BUCKETS = 1500;
const MOST_DAYS_IN_A_ZONE = 93;

/** The counts to read, and the buckets into which they go. */
export interface Buckets extends Period, Pick<Stats, 'bucket'> {
  starts: Instant[];
  startOf: (at: Instant) => Instant;
}

const refusal = (path: string, code: string, message: string): Problem => Problem.invalid([{ path, code, message }]);

/** Counts are kept by the hours of UTC, so a zone's day is made of the hours that begin in it. */
function startOfDay(at: Instant, zone: Zone): Instant {
  const { hour } = SPANS_MS;
  let start = Math.floor(at / hour) * hour;
  while (dayOf(wallAt(start - hour, zone)) === dayOf(wallAt(start, zone))) start -= hour;
  return start;
}

export function periodOf(query: StatsQuery, now: Instant): Buckets {
  const { to: end = now + 1, from: start = end - DAY_MS, timezone } = query;
  const hasMinutes = start >= now - MINUTES_KEPT_MS;
  const coarse = end - start <= 8 * DAY_MS ? 'hour' : 'day';
  const bucket = query.bucket ?? (hasMinutes && end - start <= 6 * SPANS_MS.hour ? 'minute' : coarse);
  const found = timezone === undefined ? undefined : findZone(timezone);
  if (found && !found.ok) throw refusal('timezone', found.code, found.message);
  if (start >= end) throw refusal('from', 'bad_period', 'Must be before `to`.');
  if (bucket === 'minute' && !hasMinutes)
    throw refusal('bucket', 'not_kept', 'Minutes are kept for two days. Ask for hours.');

  const zone = bucket === 'day' ? found?.zone : undefined;
  const spanMs = SPANS_MS[zone ? 'hour' : bucket];
  const startOf = (at: Instant): Instant => (zone ? startOfDay(at, zone) : Math.floor(at / spanMs) * spanMs);
  const most = zone ? MOST_DAYS_IN_A_ZONE : MOST_BUCKETS;
  const starts: Instant[] = [];
  let to = startOf(start);
  // A day may be shorter or longer than 24 hours, and half a day more always lands in the next.
  for (; to < end; to = startOf(to + SPANS_MS[bucket] * 1.5)) {
    if (starts.push(to) <= most) continue;
    const advice = zone ? 'Shorten it, or leave out `timezone`.' : 'Shorten it, or widen them.';
    throw refusal('bucket', 'too_many', `A period may have ${most} buckets at most. ${advice}`);
  }
  return { bucket, spanMs, from: startOf(start), to, starts, startOf };
}
