import type { Instant } from '../instant.js';
import { firstOfMonth, type Wall } from '../zones/wall.js';

/** A schedule's rule as wall-clock times. Clock changes, days off and bounds are the recurrence's business. */
export interface Pattern {
  describe(): string;
  /** Whether it names its times of day, as against following the clock with `*`, a range or a step. */
  namesTimes: boolean;
  /** Whether it counts elapsed time, on which clock changes have no say. `takes` then picks among their showings. */
  elapsed?: boolean;
  /** The first match strictly after a wall time. */
  after(wall: Wall): Wall | undefined;
  /** Whether an instant at which the clock shows a match belongs to the rule. Without this, every one does. */
  takes?(at: Instant): boolean;
}

/** RFC 3339 has four digits for the year. */
export const LAST_YEAR = 9999;
export const LAST_DAY = firstOfMonth(LAST_YEAR + 1, 1) - 1;
