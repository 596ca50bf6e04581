import { EVERY_DAY, LONGEST_SEARCH, readWeekdays } from '../calendars/calendar.js';
import type { Locale } from '../durations/duration.js';
import type { Instant } from '../instant.js';
import { refuse } from '../refusal.js';
import { readChoice } from '../text.normaliser.js';
import type { TimeSettings, WindowValue } from '../timing.schema.js';
import { readTimeOfDay } from '../until/time.chooser.js';
import { DAY, dayOf, formatClock, isAmong, weekdayOf, WEEKDAYS, type Day, type Weekdays } from '../zones/wall.js';
import { place, wallAt } from '../zones/zone.js';

export interface Window {
  days: Weekdays;
  /** From the start of the day on which it opens, so `to` may be more than 24 hours. */
  from: number;
  to: number;
  move: 'later' | 'earlier';
}

/** One day's stretch of a window. It includes `opensAt` and excludes `closesAt`. */
export interface Opening {
  opensAt: Instant;
  closesAt: Instant;
}

export function readWindow(value: WindowValue, settings: TimeSettings): Window {
  const from = value.from === undefined ? 0 : readTimeOfDay(value.from, settings) % DAY;
  const to = value.to === undefined ? DAY : readTimeOfDay(value.to, settings);
  if (from === to && value.from !== undefined) {
    const fact = `A window from ${formatClock(from)} to ${formatClock(to)} could be never open or always open`;
    refuse('ambiguous', `${fact}. For whole days, leave out "from" and "to".`);
  }
  return {
    days: value.days === undefined ? EVERY_DAY : readWeekdays(value.days),
    from,
    to: to > from ? to : to + DAY,
    move: value.move === undefined ? 'later' : readChoice(value.move, ['later', 'earlier']),
  };
}

function openingOn(day: Day, window: Window, { zone, calendar }: Locale): Opening | undefined {
  if (!isAmong(window.days, day) || calendar.isHoliday(day)) return undefined;
  const opensAt = place(day * DAY + window.from, zone).at;
  const closesAt = place(day * DAY + window.to, zone).at;
  // A clock change can swallow a short window whole.
  return opensAt < closesAt ? { opensAt, closesAt } : undefined;
}

function search(
  first: Day,
  step: 1 | -1,
  window: Window,
  locale: Locale,
  fits: (opening: Opening) => boolean,
): Opening {
  for (let n = 0; n < LONGEST_SEARCH; n++) {
    const opening = openingOn(first + n * step, window, locale);
    if (opening && fits(opening)) return opening;
  }
  return refuse('too_far', 'The window does not open within 30 years. Check its days against the holidays.');
}

/** The opening that holds `at`, else the next one. */
export function openingFrom(at: Instant, window: Window, locale: Locale): Opening {
  // Yesterday's may run past midnight.
  return search(dayOf(wallAt(at, locale.zone)) - 1, 1, window, locale, ({ closesAt }) => closesAt > at);
}

/** The last opening that has closed by `at`. */
export function openingBefore(at: Instant, window: Window, locale: Locale): Opening {
  return search(dayOf(wallAt(at, locale.zone)), -1, window, locale, ({ closesAt }) => closesAt <= at);
}

/** Why the window is shut at an instant, to begin a sentence. */
export function whyShut(at: Instant, window: Window, { zone, calendar }: Locale): string {
  const day = dayOf(wallAt(at, zone));
  if (!isAmong(window.days, day)) return `A ${WEEKDAYS[weekdayOf(day)]} is outside the window`;
  if (calendar.isHoliday(day)) return 'That day is a holiday';
  return `That is outside the window of ${formatClock(window.from)} to ${formatClock(window.to > DAY ? window.to - DAY : window.to)}`;
}
