import { checkZone, parseInstant, readDuration, resolveTiming, type Instant } from '@morrow/time';
import { DateTime } from 'luxon';
import type { Scope } from '../compiled.js';
import { StepFailure } from '../failure.js';

const FAR = readDuration('900 years');

type Field = [value: (date: DateTime) => number, width: number, pad: string];

const NUMBERS: Record<string, Field> = {
  Y: [(date) => date.year, 4, '0'],
  C: [(date) => Math.floor(date.year / 100), 2, '0'],
  y: [(date) => date.year % 100, 2, '0'],
  G: [(date) => date.weekYear, 4, '0'],
  V: [(date) => date.weekNumber, 2, '0'],
  U: [(date) => Math.floor((date.ordinal + 6 - (date.weekday % 7)) / 7), 2, '0'],
  W: [(date) => Math.floor((date.ordinal + 7 - date.weekday) / 7), 2, '0'],
  m: [(date) => date.month, 2, '0'],
  d: [(date) => date.day, 2, '0'],
  e: [(date) => date.day, 2, ' '],
  j: [(date) => date.ordinal, 3, '0'],
  u: [(date) => date.weekday, 1, '0'],
  w: [(date) => date.weekday % 7, 1, '0'],
  H: [(date) => date.hour, 2, '0'],
  k: [(date) => date.hour, 2, ' '],
  I: [(date) => date.hour % 12 || 12, 2, '0'],
  l: [(date) => date.hour % 12 || 12, 2, ' '],
  M: [(date) => date.minute, 2, '0'],
  S: [(date) => date.second, 2, '0'],
  L: [(date) => date.millisecond, 3, '0'],
  s: [(date) => date.toUnixInteger(), 1, '0'],
};

/** strftime's letters in Luxon's. */
const FORMATS: Record<string, string> = {
  A: 'cccc',
  a: 'ccc',
  B: 'LLLL',
  b: 'LLL',
  h: 'LLL',
  p: 'a',
  z: 'ZZZ',
  ':z': 'ZZ',
  Z: 'ZZZZ',
  F: 'yyyy-MM-dd',
  D: 'MM/dd/yy',
  x: 'MM/dd/yy',
  T: 'HH:mm:ss',
  X: 'HH:mm:ss',
  R: 'HH:mm',
  r: 'hh:mm:ss a',
  c: 'ccc LLL d HH:mm:ss yyyy',
};

function field(date: DateTime, letter: string, flag: string): string | undefined {
  const number = NUMBERS[letter];
  if (number) {
    const [value, width, pad] = number;
    return String(value(date)).padStart(flag === '-' ? 0 : width, { _: ' ', '0': '0' }[flag] ?? pad);
  }
  if (letter === 'P') return date.hour < 12 ? 'am' : 'pm';
  if (letter === 'q') return (Math.floor(date.day / 10) !== 1 && ['th', 'st', 'nd', 'rd'][date.day % 10]) || 'th';
  const format = FORMATS[letter];
  if (!format) return { '%': '%', n: '\n', t: '\t' }[letter];
  return flag === '^' ? date.toFormat(format).toUpperCase() : date.toFormat(format);
}

function instantOf(text: string, timezone: string, now: Instant): Instant {
  const exact = parseInstant(text);
  if (exact !== undefined) return exact;
  const longestDelay = FAR.ok ? FAR.duration : undefined;
  const read = resolveTiming({ until: text, timezone }, { reference: now, now, settings: {}, longestDelay });
  if (!read.ok) throw new StepFailure(read.code, `The date filter cannot read its input: ${read.message}`);
  return read.at;
}

/** Liquid's own `date` reads the host's clock and zone, and takes milliseconds for seconds. */
export function formatDate(scope: Scope, text: string, format: string, timezone = scope.timezone): string {
  const refusal = checkZone(timezone);
  if (refusal) throw new StepFailure(refusal.code, refusal.message);
  const zone = /^[+-]/.test(timezone) ? `UTC${timezone}` : timezone;
  const date = DateTime.fromMillis(instantOf(text, timezone, scope.now), { zone, locale: 'en-US' });
  if (!date.isValid) throw new StepFailure('bad_timezone', `The date filter cannot use the zone "${timezone}".`);
  return format.replace(/%([-_0^]?)(:z|[A-Za-z%])/g, (whole, flag: string, letter: string) => {
    return field(date, letter, flag) ?? whole;
  });
}
