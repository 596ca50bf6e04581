import { resolveTiming, type Duration, type Instant, type Refusal, type TimeSettings, type Timing } from '@morrow/time';
import type { Location } from '../expressions/location.js';

/** What the timings of one workflow are read by. */
export interface TimeRules {
  settings: TimeSettings;
  longestDelay?: Duration;
}

/** Starts on every weekday and in every month, for what must be known about a timing without a clock. */
export const SAMPLE_STARTS: readonly Instant[] = Array.from({ length: 21 }, (_, index) =>
  Date.UTC(2027, 1, 1 + index * 18, index),
);

/** The timing with the mildest stand-ins for whatever depends on tokens. */
function fixedPart(location: Location, timing: Timing): Timing {
  const varies = (value: unknown): boolean => location.hasTokens(JSON.stringify(value) ?? '');
  const fixed: Timing = Object.fromEntries(Object.entries(timing).filter(([, value]) => !varies(value)));
  if (varies(timing.dateOrder) || varies(timing.timezone)) delete fixed.until;
  if (fixed.until === undefined) fixed.for ??= '1 second';
  if (typeof fixed.calendar === 'string' && !location.compilation.options?.settings) delete fixed.calendar;
  return fixed;
}

/** The refusal that a timing would meet whenever its run started, and whatever its tokens gave. */
export function lastingRefusal(
  location: Location,
  timing: Timing,
  { settings, longestDelay }: TimeRules,
): Refusal | undefined {
  const fixed = fixedPart(location, timing);
  // A date that is too far today comes nearer, and a token may shorten a wait.
  const hasFixedLength =
    timing.for !== undefined && (['for', 'offset', 'at'] as const).every((key) => fixed[key] === timing[key]);
  let first: Refusal | undefined;
  for (const now of SAMPLE_STARTS) {
    const resolved = resolveTiming(fixed, { reference: now, now, settings, longestDelay });
    if (resolved.ok || resolved.code === 'already_passed') return undefined;
    if (resolved.code === 'too_far' && !hasFixedLength) return undefined;
    first ??= resolved;
  }
  if (first?.code !== 'too_far') return first;
  if (fixed.window ?? fixed.jitter) {
    return lastingRefusal(location, { ...timing, window: undefined, jitter: undefined }, { settings, longestDelay });
  }
  const limit = longestDelay ? 'limits.delay' : 'the longest delay, which is 10 years unless limits.delay is set';
  return { ...first, field: 'for', message: `This wait is longer than ${limit}.` };
}
