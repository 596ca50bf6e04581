import type { Instant } from '../instant.js';
import { formatDay, formatWall, weekdayOf, WEEKDAYS } from '../zones/wall.js';
import { wallAt } from '../zones/zone.js';
import type { Recurrence } from './recurrence.js';

export interface Occurrence {
  at: Instant;
  /** What the zone's clock shows, as `Sunday 2027-03-14 03:30`. */
  local: string;
  /** `repeated`: the clock shows this time twice. `shifted`: its own time was skipped. */
  clockChange?: 'repeated' | 'shifted';
  /** The day off that `dayOff` moved it from, as `Saturday 2027-09-25`. */
  movedFrom?: string;
}

export interface DroppedOccurrence {
  /** Where it would have fallen among the occurrences. */
  at: Instant;
  local: string;
  reason: 'skipped' | 'repeated';
  message: string;
}

export interface SchedulePreview {
  occurrences: Occurrence[];
  /** What clock changes take away between `after` and the last of the occurrences. */
  dropped: DroppedOccurrence[];
}

const WHY_DROPPED = {
  skipped: 'A clock change skips this time, so it does not occur. dst.skipped: shift would move it forward.',
  repeated: 'A clock change repeats this time, and only the first counts. dst.repeated: twice would keep both.',
};

export function previewSchedule(recurrence: Recurrence, after: Instant, count: number): SchedulePreview {
  const found = new Map<Instant, Occurrence>();
  const dropped: DroppedOccurrence[] = [];
  for (const { wall, at, skipped, again, occurrences, lost, movedFrom } of recurrence.matches(after)) {
    const clockChange = skipped ? 'shifted' : again === undefined ? undefined : 'repeated';
    for (const instant of occurrences.filter((occurrence) => occurrence > after && !found.has(occurrence))) {
      found.set(instant, {
        at: instant,
        local: formatWall(wallAt(instant, recurrence.zone)),
        ...(clockChange && { clockChange }),
        ...(movedFrom !== undefined && { movedFrom: `${WEEKDAYS[weekdayOf(movedFrom)]} ${formatDay(movedFrom)}` }),
      });
    }
    const reason = skipped ? 'skipped' : 'repeated';
    if (lost !== undefined && lost > after) {
      dropped.push({ at: lost, local: formatWall(wall), reason, message: WHY_DROPPED[reason] });
    }
    // No later match occurs before a first showing, so `count` occurrences up to one settle the list.
    if (!skipped && found.size >= count && [...found.keys()].filter((one) => one <= at).length >= count) break;
  }
  const occurrences = [...found.values()].sort((a, b) => a.at - b.at).slice(0, count);
  const last = occurrences.at(-1)?.at ?? after;
  return { occurrences, dropped: dropped.filter(({ at }) => at <= last) };
}
