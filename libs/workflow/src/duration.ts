import { approximateMs, readDuration, type Duration, type DurationValue } from '@morrow/time';
import type { Site } from './site.js';

/** A duration that is settled on publishing, and so holds no tokens. */
export function fixedDuration(site: Site, value: DurationValue | undefined): Duration | undefined {
  if (value === undefined) return undefined;
  if (site.hasTokens(JSON.stringify(value))) {
    site.report('unreadable', 'This duration cannot hold tokens.');
    return undefined;
  }
  const read = readDuration(value);
  if (read.ok) return read.duration;
  site.report(read.code, read.message);
  return undefined;
}

export function fixedMs(site: Site, value: DurationValue | undefined): number | undefined {
  const duration = fixedDuration(site, value);
  return duration && Math.ceil(approximateMs(duration));
}
