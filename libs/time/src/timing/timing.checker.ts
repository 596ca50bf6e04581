import { answer, type Refusal } from '../refusal.js';
import type { TimeSettings, Timing } from '../timing.schema.js';
import { DAY } from '../zones/wall.js';
import { readTiming } from './timing.reader.js';
import { resolveTiming } from './timing.resolver.js';

/** Enough days, in all seasons and over enough years, that a phrase which can be right is right on one of them. */
const SAMPLE_DAYS = Array.from({ length: 48 }, (_, index) => Date.UTC(2027, 0, 1, 12) + index * 97 * DAY);

function checkKey(key: string, value: unknown, settings: TimeSettings): Refusal | undefined {
  return answer(() => void readTiming({ for: '1 minute', [key]: value }, settings));
}

function checkUntil({ until, dateOrder, strict, timezone }: Timing, settings: TimeSettings): Refusal | undefined {
  let first: Refusal | undefined;
  for (const now of SAMPLE_DAYS) {
    const result = resolveTiming({ until, dateOrder, strict, timezone }, { reference: now, now, settings });
    // Whether a date is too far off depends on when it is reached, and another key's fault is reported under that key.
    if (result.ok || result.field !== 'until') return undefined;
    first ??= result;
  }
  return first;
}

/** Every fault that the given keys have whenever they are used. Leave out the keys that hold tokens. */
export function checkTiming(timing: Timing, settings: TimeSettings): Refusal[] {
  const ownZone = { ...settings, timezone: undefined };
  return Object.entries(timing).flatMap(([key, value]) => {
    if (value === undefined) return [];
    if (key !== 'until') return checkKey(key, value, ownZone) ?? [];
    const timezone = checkKey('timezone', timing.timezone, ownZone) ? undefined : timing.timezone;
    return checkUntil({ ...timing, timezone }, settings) ?? [];
  });
}
