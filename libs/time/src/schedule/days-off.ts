import { addBusinessDays, isWorked, LONGEST_SEARCH, type Calendar } from '../calendars/calendar.js';
import { DAY, dayOf, type Day, type Wall } from '../zones/wall.js';
import type { Pattern } from './pattern.js';

export const DAY_OFF_RULES = ['skip', 'earlier', 'later'] as const;

export interface DaysOff {
  rule: (typeof DAY_OFF_RULES)[number];
  calendar: Calendar;
}

export interface Tick {
  wall: Wall;
  movedFrom?: Day;
}

export const DAY_OFF_WORDS: Record<DaysOff['rule'], string> = {
  skip: 'except on days off',
  earlier: 'moved from a day off to the business day before',
  later: 'moved from a day off to the business day after',
};

function firstOnWorkedDay(pattern: Pattern, calendar: Calendar, after: Wall): Tick | undefined {
  let wall = pattern.after(after);
  const lastDay = dayOf(wall ?? after) + LONGEST_SEARCH;
  for (; wall !== undefined && dayOf(wall) <= lastDay; wall = pattern.after((dayOf(wall) + 1) * DAY - 1)) {
    if (isWorked(calendar, dayOf(wall))) return { wall };
  }
  return undefined;
}

/** The first tick of a business day after a time of day, among its own and those that it takes from days off. */
function firstGathered(pattern: Pattern, day: Day, [first, last]: [Day, Day], time: number): Tick | undefined {
  let found: Tick | undefined;
  for (let source = first; source <= last;) {
    const match = pattern.after(source * DAY + time);
    if (match === undefined) break;
    if (dayOf(match) === source) {
      const wall = match + (day - source) * DAY;
      if (source === day && wall <= (found?.wall ?? wall)) found = { wall };
      else if (!found || wall < found.wall) found = { wall, movedFrom: source };
    }
    source = Math.max(source + 1, dayOf(match));
  }
  return found;
}

/** The first tick strictly after a wall time. One that moves keeps its time of day, and those that meet count once. */
export function tickAfter(pattern: Pattern, { rule, calendar }: DaysOff, after: Wall): Tick | undefined {
  if (rule === 'skip') return firstOnWorkedDay(pattern, calendar, after);
  const step = rule === 'later' ? 1 : -1;
  for (let day = addBusinessDays(dayOf(after) - 1, 1, calendar); ;) {
    const farthest = addBusinessDays(day, -step, calendar) + step;
    const sources: [Day, Day] = [Math.min(day, farthest), Math.max(day, farthest)];
    const found = firstGathered(pattern, day, sources, Math.max(-1, after - day * DAY));
    if (found) return found;
    const match = pattern.after((sources[1] + 1) * DAY - 1);
    if (match === undefined) return undefined;
    day = addBusinessDays(dayOf(match) - step, step, calendar);
  }
}
