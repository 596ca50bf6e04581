import { PLAIN_CALENDAR } from '../calendars/calendar.js';
import type { Instant } from '../instant.js';
import { optional, quote, refuse } from '../refusal.js';
import type { Schedule, TimeSettings } from '../timing.schema.js';
import { readUntil } from '../timing/timing.reader.js';
import { chooseTime } from '../until/time.chooser.js';
import { placeParts } from '../until/until.placer.js';
import { DAY, dayOf, formatClock, formatDay, type Wall } from '../zones/wall.js';
import { place, UTC, wallAt, type Zone } from '../zones/zone.js';

export interface Bound {
  at: Instant;
  /** As it was written, even where a clock change skips that time: later ticks keep the time that was meant. */
  wall: Wall;
  isDate: boolean;
}

/** Both are included. */
export interface Bounds {
  starts?: Bound;
  ends?: Bound;
}

function readBound(value: string | number, zone: Zone, settings: TimeSettings): Bound {
  const onTheClock = (at: Instant): Bound => ({ at, wall: wallAt(at, zone), isDate: false });
  const target = readUntil(value, false, settings);
  if (target.kind === 'instant') return onTheClock(target.at);
  const { parts } = target;
  const { day, year, period, offset, abbreviation, lead, modifier } = parts.stated;
  const placeIn = (clock: Zone): Instant => placeParts(parts, 0, { zone: clock, calendar: PLAIN_CALENDAR }, []);
  if (day?.kind === 'unix') return onTheClock(placeIn(zone));
  if (year === undefined || period) {
    const advice = 'Write a date with its year, such as 2027-03-15 or "2027-03-15 09:00".';
    refuse('bad_schedule', `${quote(value)} depends on when it is read, and a schedule must not. ${advice}`);
  }
  if ((offset ?? abbreviation ?? parts.stated.zone) !== undefined || lead?.ms || modifier?.ms) {
    return onTheClock(placeIn(zone));
  }
  const wall = placeIn(UTC);
  return { at: place(wall, zone).at, wall, isDate: chooseTime(parts) === undefined };
}

/** A date alone ends when its day does. */
export function readEnd(value: string | number, zone: Zone, settings: TimeSettings): Bound {
  const bound = readBound(value, zone, settings);
  return bound.isDate ? { ...bound, at: place((dayOf(bound.wall) + 1) * DAY, zone).at - 1 } : bound;
}

export function formatBound({ wall, isDate }: Bound): string {
  const day = dayOf(wall);
  return isDate ? formatDay(day) : `${formatDay(day)} ${formatClock(wall - day * DAY)}`;
}

export function readBounds(schedule: Schedule, zone: Zone, settings: TimeSettings): Bounds {
  const starts = optional('starts', schedule.starts, (value) => readBound(value, zone, settings));
  const ends = optional('ends', schedule.ends, (value) => {
    const end = readEnd(value, zone, settings);
    if (!starts || starts.at <= end.at) return end;
    return refuse('bad_schedule', `It ends on ${formatBound(end)}, before it starts on ${formatBound(starts)}.`);
  });
  return { starts, ends };
}
