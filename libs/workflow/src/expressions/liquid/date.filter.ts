import { findZone, parseInstant, readDuration, resolveTiming, type Instant } from '@morrow/time';
import { StepFailure } from '../../document/failure.js';
import type { Scope } from '../expression.js';
import { printed } from './pieces.js';
import { strftime } from './strftime.js';

const FAR = readDuration('900 years');

function instantOf(text: string, timezone: string, now: Instant): Instant {
  const exact = parseInstant(text);
  if (exact !== undefined) return exact;
  const longestDelay = FAR.ok ? FAR.duration : undefined;
  const read = resolveTiming(
    { until: text, timezone },
    { reference: now, now, settings: {}, longestDelay, mayBeFar: true },
  );
  if (!read.ok) throw new StepFailure(read.code, `The date filter cannot read its input: ${read.message}`);
  return read.at;
}

const LARGEST_OFFSET_HOURS = 14;

/** To LiquidJS, as to JavaScript, a number is minutes behind UTC. One that small can only be hours ahead. */
function zoneName(zone: unknown): string {
  if (typeof zone !== 'number') return printed(zone);
  const ahead = Math.abs(zone) > LARGEST_OFFSET_HOURS ? -zone : zone * 60;
  const size = Math.abs(ahead);
  return `${ahead < 0 ? '-' : '+'}${Math.floor(size / 60)}:${String(size % 60).padStart(2, '0')}`;
}

/** Liquid's own `date` reads the host's clock and zone, and takes milliseconds for seconds. */
export function formatDate(scope: Scope, text: string, format: string, zone: unknown = scope.timezone): string {
  const timezone = zoneName(zone);
  const found = findZone(timezone);
  if (!found.ok) throw new StepFailure(found.code, found.message);
  return strftime(format, instantOf(text, timezone, scope.now), found.zone);
}
