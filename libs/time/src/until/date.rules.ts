import { DateTime } from 'luxon';
import { quote, refuse } from '../refusal.js';
import { MONTH, monthNumber } from '../vocabulary.js';
import { dayFrom } from '../zones/wall.js';
import { rule, type Parts, type Rule } from './parts.js';

// Dates in digits, as databases, spreadsheets and programs print them.

const MONTHS = 'January February March April May June July August September October November December'.split(' ');

export function refuseNoSuchDate(written: string): never {
  return refuse('unreadable', `${quote(written)} is not a date that exists. Check its day, month and year.`);
}

/** Any leap year serves to check a date that has no year. */
export const LEAP_YEAR = 2028;

export function stateDate(parts: Parts, year: number | undefined, month: number, day: number, written: string): void {
  if (dayFrom(year ?? LEAP_YEAR, month, day) === undefined) refuseNoSuchDate(written);
  parts.state('day', { kind: 'date', month, day }, written);
  if (year !== undefined) parts.state('year', year, written);
}

const fullYear = (digits: string): number => Number(digits) + (digits.length === 2 ? 2000 : 0);

function yearFirst(parts: Parts, [year, , month, day]: (string | undefined)[], written: string): void {
  stateDate(parts, Number(year), Number(month), Number(day), written);
}

function yearLast(parts: Parts, first: number, second: number, year: string | undefined, written: string): void {
  const dotted = written.includes('.');
  const advice = 'Set dateOrder to dmy or mdy, or write the date like 2027-03-15.';
  if (year?.length === 2 && !parts.dateOrder) {
    refuse('ambiguous', `${quote(written)} does not show which number is the year. ${advice}`);
  }
  const order = dotted ? 'dmy' : parts.dateOrder;
  const [low, high] = [Math.min(first, second), Math.max(first, second)];
  if (!order && low !== high && low > 0 && high <= 12) {
    const readings = `${first} ${MONTHS[second - 1]} or ${second} ${MONTHS[first - 1]}`;
    refuse('ambiguous', `${quote(written)} could be ${readings}. ${advice}`);
  }
  const [day, month] = (order ? order === 'dmy' : first > 12) ? [first, second] : [second, first];
  if (month > 12 && day <= 12) {
    const reason = dotted ? 'dots put the day first' : `dateOrder is ${order}`;
    refuse('unreadable', `${quote(written)} would be in month ${month}, as ${reason}. Write it like 2027-03-15.`);
  }
  stateDate(parts, year === undefined ? undefined : fullYear(year), month, day, written);
}

/** What may join a date to its time besides a space: ISO's T, DB2's dash, a file name's underscore, a log's colon. */
const DATE_END = String.raw`(?:[t_:](?=\d\d?:)|[-_](?=\d\d\.\d\d\.)|_(?=\d)|(?=t\d|z\b)|(?![a-z0-9]))`;

export const DATE_RULES: Rule[] = [
  rule(String.raw`(\d{4})([-/.:_]|\. )(\d\d?)\2(\d\d?)`, yearFirst, DATE_END),
  rule(String.raw`(\d{4})(年)(\d\d?)月(\d\d?)日`, yearFirst, ''),
  rule(String.raw`(\d{4})()(\d\d)(\d\d)`, yearFirst, DATE_END),
  rule(
    String.raw`(\d\d?)([-/.]|\. )(\d\d?)\2(\d{4}|\d\d)(?![.,]\d{3})`,
    (parts, [first, separator, second, year = ''], written) => {
      // After a date, 02.30.00 is the time of day.
      if (separator === '.' && year.length === 2 && (parts.stated.day || parts.rest.length > 0)) return false;
      return yearLast(parts, Number(first), Number(second), year, written);
    },
    DATE_END,
  ),
  rule(String.raw`(\d\d?)/(\d\d?)(?![/.]\d)`, (parts, [first, second], written) =>
    yearLast(parts, Number(first), Number(second), undefined, written),
  ),
  // With spaces between them, two digits are a year only where a full time follows, as in RFC 822.
  rule(
    String.raw`(\d\d?)(?:([-/.]?)(${MONTH})\2(\d{4}|\d\d)| (${MONTH}) (\d\d)(?= \d\d?:\d\d))`,
    (parts, [day, , joinedMonth, joinedYear, month = joinedMonth ?? '', year = joinedYear ?? ''], written) =>
      stateDate(parts, fullYear(year), monthNumber(month), Number(day), written),
    DATE_END,
  ),
  rule(
    String.raw`(\d{4})[-/](${MONTH})[-/](\d\d?)|(${MONTH})[-/](\d\d?)[-/](\d{4})`,
    (parts, groups, written) => {
      const [year, month = '', day] = groups[0] ? groups : [groups[5], groups[3], groups[4]];
      stateDate(parts, Number(year), monthNumber(month), Number(day), written);
    },
    DATE_END,
  ),
  rule(
    String.raw`(\d{4}-w\d\d-\d|\d{4}w\d{3}|\d{4}-\d{3}|\d{7}(?=t\d))`,
    (parts, [weekOrOrdinal = ''], written) => {
      const date = DateTime.fromISO(weekOrOrdinal.toUpperCase(), { zone: 'utc' });
      if (!date.isValid) refuseNoSuchDate(written);
      stateDate(parts, date.year, date.month, date.day, written);
    },
    DATE_END,
  ),
];
