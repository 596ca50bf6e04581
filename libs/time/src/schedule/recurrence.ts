import { LAST_INSTANT, type Instant } from '../instant.js';
import { answer } from '../refusal.js';
import { DAY, HOUR, type Wall } from '../zones/wall.js';
import { place, type Placement, type Zone } from '../zones/zone.js';
import { formatBound, type Bounds } from './bounds.reader.js';
import { DAY_OFF_WORDS, tickAfter, type DaysOff, type Tick } from './days-off.js';
import type { Pattern } from './pattern.js';

export interface ClockChangeRules {
  skipped: 'skip' | 'shift';
  repeated: 'twice' | 'once';
}

const ONCE_FOR_EACH_TIME: ClockChangeRules = { skipped: 'shift', repeated: 'once' };
const AS_THE_CLOCK: ClockChangeRules = { skipped: 'skip', repeated: 'twice' };

/** More than one clock change takes. A schedule that loses so many in a row matches only skipped times. */
const MOST_SKIPPED = 7500;

/** A wall time that the schedule matches, and the occurrences that the clock-change rules make of it. */
export interface Match extends Placement, Tick {
  occurrences: Instant[];
  /** The one that those rules take away. */
  lost?: Instant;
}

export interface RecurrenceParts extends Bounds {
  pattern: Pattern;
  zone: Zone;
  dst: Partial<ClockChangeRules>;
  daysOff?: DaysOff;
  missed?: 'skip' | 'latest';
  graceMs?: number;
}

/** A schedule that has been read. Its occurrences depend on nothing else, and never on when one asks. */
export class Recurrence {
  readonly zone: Zone;
  readonly timezone: string;
  readonly missed: 'skip' | 'latest';
  readonly graceMs: number;
  /** The rules that hold where the schedule gives none. */
  readonly defaultDst: ClockChangeRules;
  private readonly dst: ClockChangeRules;
  private readonly first: Instant;
  private readonly last: Instant;

  constructor(private readonly parts: RecurrenceParts) {
    const { pattern, zone, dst, starts, ends } = parts;
    this.zone = zone;
    this.timezone = zone.name;
    this.missed = parts.missed ?? 'skip';
    this.graceMs = parts.graceMs ?? HOUR;
    this.defaultDst = pattern.namesTimes ? ONCE_FOR_EACH_TIME : AS_THE_CLOCK;
    this.dst = { skipped: dst.skipped ?? this.defaultDst.skipped, repeated: dst.repeated ?? this.defaultDst.repeated };
    this.first = starts?.at ?? -Infinity;
    this.last = Math.min(ends?.at ?? Infinity, LAST_INSTANT);
  }

  get description(): string {
    const { pattern, daysOff, starts, ends } = this.parts;
    const span = [starts && `starting ${formatBound(starts)}`, ends && `ending ${formatBound(ends)}`];
    const words = [pattern.describe(), daysOff && DAY_OFF_WORDS[daysOff.rule], ...span];
    return `${words.filter(Boolean).join(', ')} (${this.timezone})`;
  }

  /** In wall-clock order, from the first match that could occur after `after`. Near a clock change some do not. */
  *matches(after: Instant): Generator<Match> {
    const { zone } = this;
    const from = Math.max(after, this.first - 1);
    if (from >= this.last) return;
    const change = Math.abs(zone.offsetAt(from + DAY) - zone.offsetAt(from - DAY));
    const start = from + Math.min(zone.offsetAt(from - change), zone.offsetAt(from + change));
    let skippedInARow = 0;
    for (let tick = this.tickAfter(start); tick && skippedInARow < MOST_SKIPPED; tick = this.tickAfter(tick.wall)) {
      const match = this.matchOf(tick);
      if (!match.skipped && match.at > this.last) return;
      skippedInARow = match.skipped && match.lost !== undefined ? skippedInARow + 1 : 0;
      yield match;
    }
  }

  /** The first occurrence strictly after an instant. */
  next(after: Instant): Instant | undefined {
    let earliest = Infinity;
    for (const { at, skipped, occurrences } of this.matches(after)) {
      for (const occurrence of occurrences) if (occurrence > after) earliest = Math.min(earliest, occurrence);
      // Wall order is not instant order around a change, but nothing later on the clock comes before a first showing.
      if (!skipped && at >= earliest) break;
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
    // Invariant: nothing occurs after `emptyFrom`.
    for (let emptyFrom = upTo; newest !== undefined && firstAfter(newest) !== undefined;) {
      const middle: Instant = Math.floor((newest + emptyFrom) / 2);
      const found = firstAfter(middle);
      if (found === undefined) emptyFrom = middle;
      else newest = found;
    }
    return newest;
  }

  private tickAfter(after: Wall): Tick | undefined {
    const { pattern, daysOff } = this.parts;
    const tick = answer(() => {
      if (daysOff) return tickAfter(pattern, daysOff, after);
      const wall = pattern.after(after);
      return wall === undefined ? undefined : { wall };
    });
    // A calendar refuses days that it knows nothing of, and the schedule ends there.
    return tick && 'wall' in tick ? tick : undefined;
  }

  private matchOf({ wall, movedFrom }: Tick): Match {
    const { at, skipped, again } = place(wall, this.zone);
    const own = movedFrom === undefined ? this.parts.pattern : undefined;
    const dst = own?.elapsed ? AS_THE_CLOCK : this.dst;
    const counts = (instant: Instant): boolean =>
      instant >= this.first && instant <= this.last && (own?.takes?.(instant) ?? true);
    const match: Match = { wall, movedFrom, at, skipped, again, occurrences: [] };
    if (counts(at)) {
      if (skipped && dst.skipped === 'skip') match.lost = at;
      else match.occurrences.push(at);
    }
    if (again !== undefined && counts(again)) {
      // A start that names the second showing of its time means that one.
      if (dst.repeated === 'once' && again !== this.first) match.lost = again;
      else match.occurrences.push(again);
    }
    return match;
  }
}
