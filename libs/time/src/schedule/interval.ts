import { addBusinessDays, isWorked, type Calendar } from '../calendars/calendar.js';
import { approximateMs, describeDuration, type Duration, type Locale } from '../durations/duration.js';
import { firstOf } from '../durations/series.js';
import type { Instant } from '../instant.js';
import { memo, memoByObject } from '../memo.js';
import {
  addMonths,
  dateOf,
  DAY,
  dayOf,
  formatClock,
  modulo,
  weekdayOf,
  WEEKDAYS,
  type Day,
  type Wall,
} from '../zones/wall.js';
import { place, type Zone } from '../zones/zone.js';
import type { Bound } from './bounds.reader.js';
import { LAST_DAY, type Pattern } from './pattern.js';
import { everyWords } from './words.js';

function countWorked(calendar: Calendar, from: Day, before: Day): number {
  let count = 0;
  for (let day = from; day < before; day++) if (isWorked(calendar, day)) count++;
  return count;
}

/** Business days are counted in blocks, so that a count across years adds up few numbers. */
const BLOCKS = [32 ** 3, 32 ** 2, 32];
const blocksOf = memoByObject((calendar: Calendar) =>
  BLOCKS.map((size) => ({
    size,
    worked: memo(4096, (first: Day) => countWorked(calendar, first, first + size)),
  })),
);

function workedBetween(calendar: Calendar, from: Day, before: Day): number {
  let count = 0;
  for (let day = from; day < before;) {
    const block = blocksOf(calendar).find(({ size }) => day % size === 0 && day + size <= before);
    count += block ? block.worked(day) : Number(isWorked(calendar, day));
    day += block?.size ?? 1;
  }
  return count;
}

function businessDayFrom(first: Day, every: number, calendar: Calendar, from: Day): Day {
  if (from <= first) return first;
  const passed = every === 1 ? 0 : workedBetween(calendar, first + 1, from) % every;
  return addBusinessDays(from - 1, every - passed, calendar);
}

/** The wall times of a rising series of instants. Where a clock goes back, their order is not that of the instants. */
function wallAfter(firstFrom: (from: Instant) => Instant, zone: Zone, wall: Wall): Wall {
  let found = Infinity;
  for (let from = firstFrom(wall - DAY); from < found + DAY;) {
    const { offset, until } = zone.periodAt(from);
    const at = firstFrom(Math.max(from, wall - offset + 1));
    if (at < until) found = Math.min(found, at + offset);
    from = until === Infinity ? until : firstFrom(until);
  }
  return found;
}

function describeInterval(interval: Duration, { wall }: Bound): string {
  const { months, days, ms } = interval;
  const every = `Every ${describeDuration(interval).replace(/^1 (\D+)$/, '$1')}`;
  if (ms !== 0) return every;
  const time = `at ${formatClock(modulo(wall, DAY))}`;
  if (months === 0 && days > 0 && days % 7 === 0) {
    return `${everyWords(days / 7, 'week')}, on ${WEEKDAYS[weekdayOf(dayOf(wall))]}, ${time}`;
  }
  if (months === 0 || months % 12 === 0 || days !== 0) return `${every}, ${time}`;
  const { day } = dateOf(dayOf(wall));
  return `${every}, on day ${day} of the month${day > 28 ? ' or the last of a shorter one' : ''}, ${time}`;
}

/** No term of the interval is negative, and business days stand alone. */
export function intervalPattern(interval: Duration, starts: Bound, { zone, calendar }: Locale): Pattern {
  const { months, days, businessDays, ms } = interval;
  const first = dayOf(starts.wall);
  const time = starts.wall - first * DAY;
  const step = approximateMs(interval);
  const nthWall = (n: number): Wall => ((months === 0 ? first : addMonths(first, n * months)) + n * days) * DAY + time;
  const pattern = (after: (wall: Wall) => Wall): Pattern => ({
    describe: () => describeInterval(interval, starts),
    namesTimes: true,
    after(wall) {
      const found = after(wall);
      return dayOf(found) <= LAST_DAY ? found : undefined;
    },
  });
  if (businessDays > 0) {
    return pattern((wall) => businessDayFrom(first, businessDays, calendar, dayOf(wall - time) + 1) * DAY + time);
  }
  if (ms === 0) return pattern((wall) => firstOf(nthWall, step, wall + 1));

  const nth = (n: number): Instant => (n === 0 || step === ms ? starts.at : place(nthWall(n), zone).at) + n * ms;
  const firstFrom = (from: Instant): Instant => firstOf(nth, step, from);
  return { ...pattern((wall) => wallAfter(firstFrom, zone, wall)), elapsed: true, takes: (at) => firstFrom(at) === at };
}
