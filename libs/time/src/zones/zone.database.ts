import moment from 'moment-timezone';
import type { Instant } from '../instant.js';
import { memo, once } from '../memo.js';
import { DAY, DAYS_IN_400_YEARS, SECOND } from './wall.js';

// The one door to zone rules. Node's own are as old as its release, and differ from one host to the next.

/** The release of the IANA time zone database that every local time is worked out by, such as `2026f`. */
export const ZONE_RULES_VERSION: string = moment.tz.dataVersion;

/** The time between two clock changes. */
export interface Period {
  /** Excluded; Infinity where no change is planned. */
  until: Instant;
  /** Milliseconds ahead of UTC. */
  offset: number;
  /** As the IANA database has it: `CEST`, or digits such as `+04` where no letters are in common use. */
  abbreviation: string;
}

export interface Zone {
  readonly name: string;
  /** Whether it is a bare offset, with no rules of its own. */
  readonly fixed: boolean;
  /** Milliseconds ahead of UTC. */
  offsetAt(instant: Instant): number;
  periodAt(instant: Instant): Period;
}

/** Clock changes are listed up to the year 2499. Later years repeat the last 400, as the calendar does. */
const CYCLE = DAYS_IN_400_YEARS * DAY;
const LISTED_UNTIL = Date.UTC(2499, 0, 1);

/** By a name of the database in any letter case. An alias keeps its own name, which is the one that its user knows. */
export const ianaZone = memo(1024, (name: string): Zone | null => {
  const rules = moment.tz.zone(name);
  if (!rules) return null;
  const periods = rules.offsets.map((minutesBehind, index) => ({
    until: rules.untils[index] ?? Infinity,
    offset: 0 - Math.round(minutesBehind * 60) * SECOND,
    abbreviation: rules.abbrs[index] ?? '',
  }));
  const periodAt = (instant: Instant): Period => {
    if (instant >= LISTED_UNTIL) {
      const back = (Math.floor((instant - LISTED_UNTIL) / CYCLE) + 1) * CYCLE;
      const period = periodAt(instant - back);
      return { ...period, until: period.until + back };
    }
    let [low, high] = [0, periods.length - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (instant < periods[middle]!.until) high = middle;
      else low = middle + 1;
    }
    return periods[low]!;
  };
  return { name: rules.name, fixed: false, periodAt, offsetAt: (instant) => periodAt(instant).offset };
});

/** The zones of every country under their present names, in alphabetical order. */
export const zoneNames = once((): readonly string[] =>
  [...new Set(moment.tz.countries().flatMap((country) => moment.tz.zonesForCountry(country)))].sort(),
);

/** The periods that cover the time from one instant to another. */
export function periodsOf(zone: Zone, from: Instant, to: Instant): Period[] {
  const periods: Period[] = [];
  for (let at = from; at < to; at = periods.at(-1)!.until) periods.push(zone.periodAt(at));
  return periods;
}
