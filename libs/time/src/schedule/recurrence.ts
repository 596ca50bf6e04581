import type { Instant } from '../instant.js';
import { DAY, MINUTE, type Wall } from '../zones/wall.js';
import { place, type Placement, type Zone } from '../zones/zone.js';
import type { Pattern } from './cron.reader.js';

export interface ClockChangeRules {
  skipped: 'skip' | 'shift';
  repeated: 'twice' | 'once';
}

const ONCE_FOR_EACH_TIME: ClockChangeRules = { skipped: 'shift', repeated: 'once' };
const AS_THE_CLOCK: ClockChangeRules = { skipped: 'skip', repeated: 'twice' };

/** A wall time that the pattern matches, and the occurrences that the clock-change rules make of it. */
export interface Match extends Placement {
  wall: Wall;
  occurrences: Instant[];
}

/** A schedule that has been read. Its occurrences depend on nothing else, and never on when one asks. */
export class Recurrence {
  readonly description: string;
  readonly timezone: string;
  /** The rules that hold where the schedule gives none. */
  readonly defaultDst: ClockChangeRules;
  private readonly dst: ClockChangeRules;

  constructor(
    private readonly pattern: Pattern,
    readonly zone: Zone,
    dst: Partial<ClockChangeRules>,
    readonly missed: 'skip' | 'latest',
    readonly graceMs: number,
  ) {
    this.defaultDst = pattern.namesTimes ? ONCE_FOR_EACH_TIME : AS_THE_CLOCK;
    this.dst = { skipped: dst.skipped ?? this.defaultDst.skipped, repeated: dst.repeated ?? this.defaultDst.repeated };
    this.timezone = zone.name;
    this.description = `${pattern.description} (${zone.name})`;
  }

  /** In wall-clock order, from the first match that could occur after `after`. Near a clock change some do not. */
  *matches(after: Instant): Generator<Match> {
    const { zone } = this;
    const change = Math.abs(zone.offsetAt(after + DAY) - zone.offsetAt(after - DAY));
    const start = after + Math.min(zone.offsetAt(after - change), zone.offsetAt(after + change));
    for (let wall = this.pattern.after(start); wall !== undefined; wall = this.pattern.after(wall)) {
      const placement = place(wall, zone);
      const { at, skipped, again } = placement;
      const occurrences = skipped && this.dst.skipped === 'skip' ? [] : [at];
      if (again !== undefined && this.dst.repeated === 'twice') occurrences.push(again);
      yield { ...placement, wall, occurrences };
    }
  }

  /** The first occurrence strictly after an instant. */
  next(after: Instant): Instant | undefined {
    let earliest = Infinity;
    for (const { at, skipped, occurrences } of this.matches(after)) {
      earliest = Math.min(earliest, ...occurrences.filter((occurrence) => occurrence > after));
      // Wall order is not instant order around a change, but nothing later on the clock comes before a first showing.
      if (!skipped && at > after) break;
    }
    return earliest === Infinity ? undefined : earliest;
  }

  /** The newest occurrence after `after` and not after `upTo`, found by halving rather than by walking. */
  latest(after: Instant, upTo: Instant): Instant | undefined {
    const firstAfter = (from: Instant): Instant | undefined => {
      const next = this.next(from);
      return next !== undefined && next <= upTo ? next : undefined;
    };
    let newest = firstAfter(after);
    if (newest === undefined || firstAfter(newest) === undefined) return newest;
    // Invariant: nothing occurs after `emptyFrom`. Occurrences are a minute apart, so a shorter stretch holds no other.
    for (let emptyFrom = upTo; emptyFrom - newest >= MINUTE;) {
      const middle: Instant = Math.floor((newest + emptyFrom) / 2);
      const found = firstAfter(middle);
      if (found === undefined) emptyFrom = middle;
      else newest = found;
    }
    return newest;
  }
}
