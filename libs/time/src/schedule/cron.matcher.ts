import { dateOf, DAY, dayOf, firstOfMonth, HOUR, MINUTE, type Day, type Wall } from '../zones/wall.js';
import { cronWeekdayOf, isPlaced, type Month, type PlacedDay } from './cron.days.js';
import { LAST_YEAR } from './pattern.js';

/** What one field of a cron expression takes. */
export interface Chosen {
  /** Whether it is `*`. A day field that lists every day is a restriction all the same. */
  free: boolean;
  /** In rising order. */
  values: number[];
  placed: PlacedDay[];
}

export type Cron = Record<'minutes' | 'hours' | 'days' | 'months' | 'weekdays', Chosen>;

function takesDay({ days, weekdays }: Cron, day: Day, month: Month): boolean {
  const takes = ({ values, placed }: Chosen, value: number): boolean =>
    values.includes(value) || placed.some((one) => isPlaced(one, day, month));
  const [byDate, byWeekday] = [takes(days, day - month.first + 1), takes(weekdays, cronWeekdayOf(day))];
  return days.free || weekdays.free ? byDate && byWeekday : byDate || byWeekday;
}

/** The first matching day from `from` on. */
export function dayFromOn(cron: Cron, from: Day, lastYear = LAST_YEAR): Day | undefined {
  for (let { year } = dateOf(from); year <= lastYear; year++) {
    for (const number of cron.months.values) {
      const month = { first: firstOfMonth(year, number), last: firstOfMonth(year, number + 1) - 1 };
      for (let day = Math.max(from, month.first); day <= month.last; day++) if (takesDay(cron, day, month)) return day;
    }
  }
  return undefined;
}

/** The first matching time of day strictly after one, both in milliseconds since midnight. */
function timeAfter({ hours, minutes }: Cron, time: number): number | undefined {
  for (const hour of hours.values) {
    if ((hour + 1) * HOUR <= time) continue;
    const minute = minutes.values.find((value) => hour * HOUR + value * MINUTE > time);
    if (minute !== undefined) return hour * HOUR + minute * MINUTE;
  }
  return undefined;
}

/** The first match strictly after a wall time. */
export function matchAfter(cron: Cron, wall: Wall): Wall | undefined {
  const today = dayOf(wall);
  const day = dayFromOn(cron, timeAfter(cron, wall - today * DAY) === undefined ? today + 1 : today);
  return day === undefined ? undefined : day * DAY + (timeAfter(cron, wall - day * DAY) ?? 0);
}
