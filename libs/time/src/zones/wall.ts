import { DateTime } from 'luxon';
import { memo } from '../memo.js';

/** What a wall clock shows, as milliseconds since it showed 1970-01-01 00:00. It has no zone, so no clock changes. */
export type Wall = number;
/** A date, as days since 1970-01-01. */
export type Day = number;

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** Indexed by `weekdayOf`: weeks start on Monday. */
export const WEEKDAYS = ['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday', 'Sunday'];

export const modulo = (value: number, size: number): number => ((value % size) + size) % size;
export const dayOf = (wall: Wall): Day => Math.floor(wall / DAY);
export const weekdayOf = (day: Day): number => modulo(day + 3, 7);

export interface CalendarDate {
  year: number;
  month: number;
  day: number;
}

export function dateOf(day: Day): CalendarDate {
  const date = new Date(day * DAY);
  return { year: date.getUTCFullYear(), month: date.getUTCMonth() + 1, day: date.getUTCDate() };
}

/** The calendar repeats every 400 years. Counting from one cycle on keeps Date.UTC from taking the year 27 for 1927. */
export const DAYS_IN_400_YEARS = 146_097;

/** A month past 12 or below 1 runs into the neighbouring years. */
export function firstOfMonth(year: number, month: number): Day {
  return Date.UTC(year + 400, month - 1, 1) / DAY - DAYS_IN_400_YEARS;
}

/** Undefined for a date that does not exist. */
export function dayFrom(year: number, month: number, day: number): Day | undefined {
  if (month < 1 || month > 12 || day < 1) return undefined;
  const found = firstOfMonth(year, month) + day - 1;
  return day <= 28 || found < firstOfMonth(year, month + 1) ? found : undefined;
}

/** A day missing from the target month becomes its last. */
export function addMonths(day: Day, months: number): Day {
  return dayOf(
    DateTime.fromMillis(day * DAY, { zone: 'utc' })
      .plus({ months })
      .toMillis(),
  );
}

const two = (value: number): string => (value < 10 ? `0${value}` : `${value}`);

export const formatDay = memo(4096, (day: Day): string => new Date(day * DAY).toISOString().slice(0, -14));

/** Milliseconds since midnight as `09:30`, with seconds and their fraction only where they are needed. */
export function formatClock(ms: number, withSeconds = false): string {
  const minutes = `${two(Math.floor(ms / HOUR))}:${two(Math.floor(ms / MINUTE) % 60)}`;
  if (!withSeconds && ms % MINUTE === 0) return minutes;
  const seconds = `${minutes}:${two(Math.floor(ms / SECOND) % 60)}`;
  return ms % SECOND === 0 ? seconds : `${seconds}.${String(ms % SECOND).padStart(3, '0')}`;
}

export function formatWall(wall: Wall): string {
  const day = dayOf(wall);
  return `${WEEKDAYS[weekdayOf(day)]} ${formatDay(day)} ${formatClock(wall - day * DAY)}`;
}

/** The digits after a second's decimal point, as whole milliseconds. */
export function fractionMs(digits: string | undefined): number {
  return digits ? Number(digits.slice(0, 3).padEnd(3, '0')) : 0;
}

/** Days of the week as bits, Monday lowest. */
export type Weekdays = number;

export const isAmong = (weekdays: Weekdays, day: Day): boolean => (weekdays & (1 << weekdayOf(day))) !== 0;
