import { formatClock, HOUR, MINUTE, SECOND } from './wall.js';
import type { Zone } from './zone.database.js';

export function fixedZone(offset: number): Zone {
  const name = offset === 0 ? 'UTC' : `${offset < 0 ? '-' : '+'}${formatClock(Math.abs(offset))}`;
  const period = { until: Infinity, offset, abbreviation: name };
  return { name, fixed: true, offsetAt: () => offset, periodAt: () => period };
}

export const UTC = fixedZone(0);

const OFFSET = /^(?:utc|gmt|ut)? ?([+-]) ?(\d{1,2}?)(?::?([0-5]\d)(?::([0-5]\d))?)?$/;

/** `+05:30`, `-0800`, `UTC+2` as milliseconds; undefined unless a clock somewhere could be that far from UTC. */
export function readOffset(text: string): number | undefined {
  const match = OFFSET.exec(text);
  if (!match) return undefined;
  const size = Number(match[2]) * HOUR + Number(match[3] ?? 0) * MINUTE + Number(match[4] ?? 0) * SECOND;
  if (size > 14 * HOUR) return undefined;
  return match[1] === '-' ? 0 - size : size;
}
