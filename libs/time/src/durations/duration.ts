import { addBusinessDays, PLAIN_CALENDAR, type Calendar } from '../calendars/calendar.js';
import type { Instant } from '../instant.js';
import type { TimeSettings } from '../timing.schema.js';
import { addMonths, DAY, dayOf, HOUR, MINUTE, SECOND } from '../zones/wall.js';
import { placeAndExplain, readZone, UTC, wallAt, type Zone } from '../zones/zone.js';

/** Whole numbers, each with its own sign, that apply in this order. All but `ms` keep the local time of day. */
export interface Duration {
  readonly months: number;
  readonly days: number;
  readonly businessDays: number;
  readonly ms: number;
}

export const NO_TIME: Duration = { months: 0, days: 0, businessDays: 0, ms: 0 };

/** `a` plus `b` so many times: with -1, minus it. */
export function sum(a: Duration, b: Duration, times = 1): Duration {
  return {
    months: a.months + times * b.months,
    days: a.days + times * b.days,
    businessDays: a.businessDays + times * b.businessDays,
    ms: a.ms + times * b.ms,
  };
}

export const negate = (duration: Duration): Duration => sum(NO_TIME, duration, -1);

/** Where a duration is counted: whose clock and whose workdays. */
export interface Locale {
  zone: Zone;
  calendar: Calendar;
}

export function shiftDay(from: number, { months, days, businessDays }: Duration, calendar: Calendar): number {
  return addBusinessDays((months === 0 ? from : addMonths(from, months)) + days, businessDays, calendar);
}

export function shift(instant: Instant, duration: Duration, locale: Locale, explanation?: string[]): Instant {
  // Elapsed time never goes through the wall clock, which would lose the second pass of a repeated hour.
  if (duration.months === 0 && duration.days === 0 && duration.businessDays === 0) return instant + duration.ms;
  const wall = wallAt(instant, locale.zone);
  const days = shiftDay(dayOf(wall), duration, locale.calendar) - dayOf(wall);
  return (days === 0 ? instant : placeAndExplain(wall + days * DAY, locale.zone, explanation)) + duration.ms;
}

/** Counts in the zone of `settings`, which must be valid, with Monday to Friday as business days. */
export function addDuration(instant: Instant, duration: Duration, settings: TimeSettings): Instant {
  const zone = settings.timezone === undefined ? UTC : readZone(settings.timezone);
  return shift(instant, duration, { zone, calendar: PLAIN_CALENDAR });
}

/** Exact for elapsed time. A day is taken as 24 hours, and a month and a business day at their average. */
export function approximateMs({ months, days, businessDays, ms }: Duration): number {
  return Math.round((months * 30.436875 + days + businessDays * 1.4) * DAY) + ms;
}

function termsOf({ months, days, businessDays, ms }: Duration): [number, string][] {
  const terms: [number, string][] = [
    [Math.trunc(months / 12), 'year'],
    [months % 12, 'month'],
    [days, 'day'],
    [businessDays, 'business day'],
    [Math.trunc(ms / HOUR), 'hour'],
    [Math.trunc((ms % HOUR) / MINUTE), 'minute'],
    [Math.trunc((ms % MINUTE) / SECOND), 'second'],
    [ms % SECOND, 'millisecond'],
  ];
  return terms.filter(([count]) => count !== 0);
}

/** As a step of an explanation: `plus 1 month minus 2 days`. */
export function describeShift(duration: Duration): string {
  let text = '';
  let sign = 0;
  for (const [count, unit] of termsOf(duration)) {
    if (Math.sign(count) !== sign) text += count < 0 ? ' minus' : ' plus';
    sign = Math.sign(count);
    text += ` ${Math.abs(count)} ${unit}${Math.abs(count) === 1 ? '' : 's'}`;
  }
  return text.slice(1) || 'plus 0 seconds';
}

/** In words: `1 day 12 hours`. */
export function describeDuration(duration: Duration): string {
  return describeShift(duration).replace(/^plus /, '');
}
