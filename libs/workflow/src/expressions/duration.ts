import { approximateMs, readDuration, type Duration, type DurationValue } from '@morrow/time';
import type { Location } from './location.js';

/** A duration that is settled on publishing, and so holds no tokens. */
export function fixedDuration(location: Location, value: DurationValue | undefined): Duration | undefined {
  if (value === undefined) return undefined;
  if (location.hasTokens(JSON.stringify(value))) {
    location.report('unreadable', 'This duration cannot hold tokens.');
    return undefined;
  }
  const read = readDuration(value);
  if (read.ok) return read.duration;
  location.report(read.code, read.message);
  return undefined;
}

export function fixedMs(location: Location, value: DurationValue | undefined): number | undefined {
  const duration = fixedDuration(location, value);
  return duration && Math.ceil(approximateMs(duration));
}
