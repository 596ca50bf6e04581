import { memo, memoByObject } from '../memo.js';
import { quote, refuse } from '../refusal.js';
import { normalise, tidy } from '../text.normaliser.js';
import type { CalendarValue, TimeSettings } from '../timing.schema.js';
import { WEEKDAY, weekdayIndex } from '../vocabulary.js';
import { dayFrom, isAmong, modulo, type Day, type Weekdays } from '../zones/wall.js';
import { publicHolidays } from './holidays.js';

export const EVERY_DAY: Weekdays = 0b111_1111;
const MONDAY_TO_FRIDAY: Weekdays = 0b001_1111;

export interface Calendar {
  workdays: Weekdays;
  isHoliday(day: Day): boolean;
}

export const PLAIN_CALENDAR: Calendar = { workdays: MONDAY_TO_FRIDAY, isHoliday: () => false };

export const isWorked = (calendar: Calendar, day: Day): boolean =>
  isAmong(calendar.workdays, day) && !calendar.isHoliday(day);

const WEEKDAY_RANGE = new RegExp(`^(${WEEKDAY})s?\\.?(?:(?: ?- ?| to )(${WEEKDAY}))?$`);

const readWeekdayList = memo(256, (text: string): Weekdays => {
  let weekdays = 0;
  for (const item of normalise(text)
    .toLowerCase()
    .split(/ ?[,;] ?(?:and )?| and /)) {
    if (/^weekdays?$/.test(item)) weekdays |= MONDAY_TO_FRIDAY;
    else if (/^weekends?$/.test(item)) weekdays |= EVERY_DAY - MONDAY_TO_FRIDAY;
    else {
      const [, from = '', to = from] =
        WEEKDAY_RANGE.exec(item) ??
        refuse('unreadable', `${quote(item)} is not a day of the week. Write names, such as mon, tue or mon-fri.`);
      const first = weekdayIndex(from);
      for (let n = 0; n <= modulo(weekdayIndex(to) - first, 7); n++) weekdays |= 1 << ((first + n) % 7);
    }
  }
  return weekdays;
});

export function readWeekdays(value: string | readonly string[]): Weekdays {
  if (typeof value === 'string') return readWeekdayList(value);
  if (value.length === 0)
    refuse('unreadable', 'The list of days is empty, so no day would ever count. Name one or more.');
  return value.reduce((weekdays, item) => weekdays | readWeekdayList(item), 0);
}

const readHoliday = memo(4096, (text: string): Day => {
  const match = /^(\d{4})[-/](\d\d?)[-/](\d\d?)(?:[T ]00:00(?::00(?:\.0+)?)?Z?)?$/i.exec(normalise(text));
  const day = match ? dayFrom(Number(match[1]), Number(match[2]), Number(match[3])) : undefined;
  return day ?? refuse('unreadable', `The holiday ${quote(text)} is not a date. Write it like 2027-12-24.`);
});

const calendarOfJson = memo(256, (json: string): Calendar => {
  const { workdays, holidays = [], country } = JSON.parse(json) as CalendarValue;
  const dates = typeof holidays === 'string' ? holidays.split(/[,\s]+/).filter(Boolean) : holidays;
  const listed = new Set(dates.map(readHoliday));
  const isPublic = country === undefined ? undefined : publicHolidays(normalise(country).toUpperCase());
  return {
    workdays: workdays === undefined ? MONDAY_TO_FRIDAY : readWeekdays(workdays),
    isHoliday: (day) => listed.has(day) || (isPublic?.(day) ?? false),
  };
});

/** Calendars that say the same are one object, so what is worked out from one serves them all. */
const buildCalendar = memoByObject((value: CalendarValue) => calendarOfJson(JSON.stringify(value)));

export const readCalendar = (value: string | CalendarValue, settings: TimeSettings): Calendar =>
  buildCalendar(findCalendar(value, settings));

export function findCalendar(value: string | CalendarValue, { calendars = {} }: TimeSettings): CalendarValue {
  if (typeof value !== 'string') return value;
  const names = Object.keys(calendars);
  const wanted = normalise(value).toLowerCase();
  const name = names.includes(value) ? value : names.find((known) => tidy(known).toLowerCase() === wanted);
  const calendar = name === undefined ? undefined : calendars[name];
  if (calendar) return calendar;
  const advice = names.length > 0 ? `It has: ${names.join(', ')}.` : 'Add it there, or write the calendar in place.';
  return refuse('unreadable', `The workspace has no calendar named ${quote(value)}. ${advice}`);
}

/** How many days any search through a calendar looks at before it gives up. */
export const LONGEST_SEARCH = 30 * 366;

export function addBusinessDays(from: Day, count: number, calendar: Calendar): Day {
  let day = from;
  for (let left = Math.abs(count); left > 0;) {
    day += Math.sign(count);
    if (isWorked(calendar, day)) left--;
    if (Math.abs(day - from) + left > LONGEST_SEARCH) {
      refuse('too_far', `${Math.abs(count)} business days are more than 30 years in this calendar.`);
    }
  }
  return day;
}
