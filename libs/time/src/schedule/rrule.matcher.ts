import { dateOf, DAY, dayOf, firstOfMonth, HOUR, MINUTE, modulo, SECOND, weekdayOf, type Wall } from '../zones/wall.js';
import { LAST_DAY } from './pattern.js';
import { daysOf } from './rrule.days.js';
import type { Rule } from './rrule.reader.js';

/** A rule with what it leaves unsaid taken from its start, as RFC 5545 has it. */
export interface WholeRule extends Rule {
  hours: number[];
  minutes: number[];
  /** Milliseconds past the minute. */
  rest: number;
}

const upTo = (length: number): number[] => Array.from({ length }, (_, index) => index);
const [EVERY_HOUR, EVERY_MINUTE] = [upTo(24), upTo(60)];

export function completeRule(rule: Rule, start: Wall): WholeRule {
  const { FREQ, BYSECOND: [second] = [] } = rule;
  const time = modulo(start, DAY);
  const whole: WholeRule = {
    ...rule,
    hours: rule.BYHOUR ?? (FREQ === 'HOURLY' || FREQ === 'MINUTELY' ? EVERY_HOUR : [Math.floor(time / HOUR)]),
    minutes: rule.BYMINUTE ?? (FREQ === 'MINUTELY' ? EVERY_MINUTE : [Math.floor((time % HOUR) / MINUTE)]),
    rest: second === undefined ? time % MINUTE : second * SECOND,
  };
  if (rule.BYDAY ?? rule.BYMONTHDAY ?? rule.BYYEARDAY) return whole;
  const { month, day } = dateOf(dayOf(start));
  if (FREQ === 'WEEKLY' || rule.BYWEEKNO) whole.BYDAY = [{ weekday: weekdayOf(dayOf(start)) }];
  else if (FREQ === 'MONTHLY' || FREQ === 'YEARLY') whole.BYMONTHDAY = [day];
  if (FREQ === 'YEARLY' && !rule.BYWEEKNO) whole.BYMONTH ??= [month];
  return whole;
}

/** The minutes, weeks or years of a frequency, numbered, so that any one is reached without passing those before it. */
interface Periods {
  of(wall: Wall): number;
  start(period: number): Wall;
}

const evenPeriods = (length: number, origin = 0): Periods => ({
  of: (wall) => Math.floor((wall - origin) / length),
  start: (period) => origin + period * length,
});

const monthPeriods = (length: number): Periods => ({
  of(wall) {
    const { year, month } = dateOf(dayOf(wall));
    return Math.floor((year * 12 + month - 1) / length);
  },
  start: (period) => firstOfMonth(0, period * length + 1) * DAY,
});

function periodsOf({ FREQ, WKST }: Rule): Periods {
  if (FREQ === 'MONTHLY' || FREQ === 'YEARLY') return monthPeriods(FREQ === 'YEARLY' ? 12 : 1);
  if (FREQ === 'WEEKLY') return evenPeriods(7 * DAY, (WKST - weekdayOf(0)) * DAY);
  return evenPeriods({ MINUTELY: MINUTE, HOURLY: HOUR, DAILY: DAY }[FREQ]);
}

/** How many periods a search tries before it takes the rule to have no more matches. */
const MOST_TRIED = 10_000;

/** Gives the first match strictly after a wall time. COUNT and UNTIL are not looked at. */
export function ruleMatcher(rule: WholeRule, start: Wall): (wall: Wall) => Wall | undefined {
  const { FREQ, INTERVAL, BYSETPOS, hours, minutes, rest } = rule;
  const [days, periods] = [daysOf(rule), periodsOf(rule)];
  const firstPeriod = periods.of(start);

  function timeFrom(time: number): number | undefined {
    for (const hour of hours) {
      if ((hour + 1) * HOUR <= time) continue;
      const minute = minutes.find((value) => hour * HOUR + value * MINUTE + rest >= time);
      if (minute !== undefined) return hour * HOUR + minute * MINUTE + rest;
    }
    return undefined;
  }

  /** The first wall time that every BY part but BYSETPOS takes. */
  function candidateFrom(wall: Wall): Wall | undefined {
    const today = dayOf(wall);
    const day = days.from(timeFrom(wall - today * DAY) === undefined ? today + 1 : today);
    return day === undefined ? undefined : day * DAY + (timeFrom(wall - day * DAY) ?? 0);
  }

  /** What BYSETPOS picks from a period that has a candidate. */
  function picked(positions: number[], period: number): Wall[] {
    const first = periods.start(period);
    if (FREQ === 'MINUTELY') return positions.some((position) => Math.abs(position) === 1) ? [first + rest] : [];
    // Places are worked out rather than listed, because a year can have half a million candidates.
    const itsDays = FREQ === 'HOURLY' ? [dayOf(first)] : days.between(dayOf(first), dayOf(periods.start(period + 1)));
    const itsHours = FREQ === 'HOURLY' ? [modulo(first, DAY) / HOUR] : hours;
    const eachDay = itsHours.length * minutes.length;
    return positions.flatMap((position) => {
      const index = position > 0 ? position - 1 : itsDays.length * eachDay + position;
      const day = itsDays[Math.floor(index / eachDay)];
      const [hour = 0, minute = 0] = [
        itsHours[Math.floor((index % eachDay) / minutes.length)],
        minutes[index % minutes.length],
      ];
      return day === undefined ? [] : [day * DAY + hour * HOUR + minute * MINUTE + rest];
    });
  }

  return (after) => {
    let from = Math.max(after + 1, start);
    for (let tried = 0; tried < MOST_TRIED && dayOf(from) <= LAST_DAY; tried++) {
      const candidate = candidateFrom(from);
      if (candidate === undefined) break;
      const period = periods.of(candidate);
      const past = (period - firstPeriod) % INTERVAL;
      if (past === 0) {
        const found = BYSETPOS ? Math.min(...picked(BYSETPOS, period).filter((wall) => wall >= candidate)) : candidate;
        if (found !== Infinity) return found;
      }
      from = periods.start(period - past + INTERVAL);
    }
    return undefined;
  };
}
