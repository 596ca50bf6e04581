// Tick n is the start plus n intervals, never the tick before it plus one, so nothing drifts and months keep their day.
import type { Instant } from '../instant.js';
import type { TimeSettings } from '../timing.schema.js';
import { addDuration, approximateMs, NO_TIME, sum, type Duration } from './duration.js';

/** The first of a rising series that is not before `from`. Its steps are near enough to `step` to guess which. */
export function firstOf(nth: (n: number) => number, step: number, from: number): number {
  let n = Math.max(0, Math.floor((from - nth(0)) / step));
  while (n > 0 && nth(n - 1) >= from) n--;
  while (nth(n) < from) n++;
  return nth(n);
}

/** The first tick after an instant, of an interval that is counted as `addDuration` counts. */
export const intervalAfter = (start: Instant, every: Duration, after: Instant, settings: TimeSettings): Instant =>
  firstOf((n) => addDuration(start, sum(NO_TIME, every, n), settings), approximateMs(every), after + 1);
