import { weekdayOf, type Day } from '../zones/wall.js';

/** A day that cron names by its place in the month. Weekdays count as cron's do, from Sunday as 0. */
export type PlacedDay =
  /** `L`, `L-3`; with `W`, the weekday nearest to it. */
  | { kind: 'fromEnd'; daysBefore: number; nearestWeekday: boolean }
  /** `15W` */
  | { kind: 'nearestWeekday'; day: number }
  /** `MON#1`, `5L` */
  | { kind: 'nth'; weekday: number; nth: number | 'last' };

export interface Month {
  first: Day;
  last: Day;
}

export const cronWeekdayOf = (day: Day): number => (weekdayOf(day) + 1) % 7;

/** From Monday to Friday, and never in another month. */
function nearestWeekday(day: Day, { first, last }: Month): Day | undefined {
  if (day < first || day > last) return undefined;
  const weekday = cronWeekdayOf(day);
  if (weekday === 6) return day === first ? day + 2 : day - 1;
  if (weekday === 0) return day === last ? day - 2 : day + 1;
  return day;
}

export function isPlaced(placed: PlacedDay, day: Day, month: Month): boolean {
  switch (placed.kind) {
    case 'fromEnd': {
      const counted = month.last - placed.daysBefore;
      return day === (placed.nearestWeekday ? nearestWeekday(counted, month) : counted);
    }
    case 'nearestWeekday':
      return day === nearestWeekday(month.first + placed.day - 1, month);
    case 'nth':
      if (cronWeekdayOf(day) !== placed.weekday) return false;
      return placed.nth === 'last' ? day + 7 > month.last : Math.floor((day - month.first) / 7) + 1 === placed.nth;
  }
}
