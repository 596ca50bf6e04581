import { addBusinessDays, type Calendar } from '../calendars/calendar.js';
import { NO_TIME, shiftDay, type Duration } from '../durations/duration.js';
import { quote, refuse } from '../refusal.js';
import { dateOf, dayFrom, firstOfMonth, formatDay, modulo, weekdayOf, WEEKDAYS, type Day } from '../zones/wall.js';
import { refuseNoSuchDate } from './date.rules.js';
import type { DayPart, Parts, Stated } from './parts.js';
import { refuseUnread } from './until.reader.js';

const MONTHS_IN = { month: 1, quarter: 3, year: 12 };

/** "next month" alone. */
export function periodAsDuration({ unit, by = 0 }: Stated['period']): Duration {
  return unit === 'week' ? { ...NO_TIME, days: 7 * by } : { ...NO_TIME, months: MONTHS_IN[unit] * by };
}

/** From the first day, included, to the day after the last. */
type Days = [first: Day, end: Day];

function daysOf({ unit, by = 0 }: Stated['period'], today: Day): Days {
  if (unit === 'week') {
    const monday = today - weekdayOf(today) + 7 * by;
    return [monday, monday + 7];
  }
  const { year, month } = dateOf(today);
  const size = MONTHS_IN[unit];
  const first = month - ((month - 1) % size) + by * size;
  return [firstOfMonth(year, first), firstOfMonth(year, first + size)];
}

function nthOf({ nth, of }: DayPart & { kind: 'nth' }, [first, end]: Days, calendar: Calendar): Day | undefined {
  let day: Day;
  if (of === 'day') day = nth < 0 ? end - 1 : first + nth - 1;
  else if (of === 'businessDay') day = addBusinessDays(nth < 0 ? end : first - 1, nth, calendar);
  else if (nth < 0) day = end - 1 - modulo(weekdayOf(end - 1) - of, 7);
  else day = first + modulo(of - weekdayOf(first), 7) + 7 * (nth - 1);
  return day >= first && day < end ? day : undefined;
}

/** The longest wait for a date to come round: from one 29 February to the next across a century, or a fifth Friday. */
const MOST_ROUNDS = 40;

/** The first of a series of days that exists and is not before `from`. */
function nextSuch(from: Day, candidate: (round: number) => Day | undefined): Day | undefined {
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const day = candidate(round);
    if (day !== undefined && day >= from) return day;
  }
  return undefined;
}

/** A day of some year: the one stated, else the next that has such a day ahead. */
function inYear(parts: Parts, from: Day, today: Day, dayIn: (year: number) => Day | undefined): Day | undefined {
  const { year, period } = parts.stated;
  const thisYear = dateOf(today).year;
  if (period && (period.unit !== 'year' || year !== undefined)) parts.forbid('day', 'period');
  if (year !== undefined) return dayIn(year);
  return period ? dayIn(thisYear + (period.by ?? 0)) : nextSuch(from, (round) => dayIn(thisYear + round));
}

function namedDay(parts: Parts, day: DayPart, today: Day, calendar: Calendar): Day | undefined {
  const { period, month, year } = parts.stated;
  if (day.kind === 'date') {
    return inYear(parts, day.notToday ? today + 1 : today, today, (y) => dayFrom(y, day.month, day.day));
  }
  if (day.kind === 'nth') {
    if (month)
      return inYear(parts, today, today, (y) =>
        nthOf(day, [firstOfMonth(y, month), firstOfMonth(y, month + 1)], calendar),
      );
    if (!period) {
      if (year === undefined) refuseUnread(parts, parts.written.day ?? '');
      return nthOf(day, [firstOfMonth(year, 1), firstOfMonth(year, 13)], calendar);
    }
    parts.forbid('period', 'year');
    if (period.unit === 'week' && day.atEnd) {
      refuse('ambiguous', `${quote(parts.text)} could be Friday or Sunday. Name the day, as in "Friday eod".`);
    }
    return nthOf(day, daysOf(period, today), calendar);
  }
  if (day.kind === 'dayOfMonth') {
    if (period?.unit !== 'month') parts.forbid('day', 'period');
    const inMonth = (by: number): Day | undefined => {
      const [first, end] = daysOf({ unit: 'month', by }, today);
      return first + day.day <= end ? first + day.day - 1 : undefined;
    };
    return period?.by === undefined ? nextSuch(today, inMonth) : inMonth(period.by);
  }
  parts.forbid('day', 'period');
  return day.kind === 'fromToday' ? shiftDay(today, day.by, calendar) : today;
}

function weekdayFrom(parts: Parts, { index, which }: Stated['weekday'], today: Day): Day {
  const { period } = parts.stated;
  if (period) {
    if (period.unit !== 'week' || period.by === undefined) parts.forbid('weekday', 'period');
    return daysOf(period, today)[0] + index;
  }
  if (which === 'last') return today - 1 - modulo(weekdayOf(today - 1) - index, 7);
  const from = which === 'next' ? today + 1 : today;
  return from + modulo(index - weekdayOf(from), 7);
}

/** The day that the parts name, seen from `today`; undefined if they name none. */
export function chooseDay(parts: Parts, today: Day, calendar: Calendar): Day | undefined {
  const { day, weekday } = parts.stated;
  if (!day) return weekday && weekdayFrom(parts, weekday, today);
  const chosen = namedDay(parts, day, today, calendar) ?? refuseNoSuchDate(parts.text);
  if (weekday && weekday.index !== weekdayOf(chosen)) {
    const fact = `${formatDay(chosen)} is a ${WEEKDAYS[weekdayOf(chosen)]}, not ${quote(parts.written.weekday ?? '')}`;
    refuse('unreadable', `${quote(parts.text)} contradicts itself: ${fact}. Correct the day or the date.`);
  }
  return chosen;
}

/** Whether the parts name something that comes round again: a bare time, a weekday, a date with no year. */
export function comesRound({ stated: { day, weekday, period, year, span, clock, word, midnight } }: Parts): boolean {
  if (span || year !== undefined || period?.by !== undefined) return false;
  if (!day) return weekday ? weekday.which !== 'last' : (clock ?? word ?? midnight) !== undefined;
  return !weekday && (day.kind === 'date' || day.kind === 'dayOfMonth' || (day.kind === 'nth' && day.nth < 5));
}
