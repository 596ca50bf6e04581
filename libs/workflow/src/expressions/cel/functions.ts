import { findZone, wallAt } from '@morrow/time';
import { DateTime } from 'luxon';
import { RE2JS } from 're2js';
import { messageOf, quote } from '../../document/failure.js';
import { spend, spendOnText } from '../budget.js';
import { codePoints, indexOf, lastIndexOf, split, substring, trim } from './text.js';
import {
  asText,
  asTimestamp,
  described,
  fail,
  isMap,
  isNumeric,
  Span,
  Timestamp,
  toJson,
  Type,
  typeName,
  type Value,
} from './values.js';

/** A method's receiver is its first argument, and counts towards `least` and `most`. */
export interface CelFunction {
  least: number;
  most: number;
  apply: (first: Value, second?: Value, third?: Value) => Value;
}

const LONGEST_PATTERN = 1000;
const LONGEST_NUMBER = 400;
const UNITS_PER_ZONED_TIME = 100;
const UNIT_MS: Record<string, number> = {
  h: 3_600_000,
  m: 60_000,
  s: 1000,
  ms: 1,
  us: 1e-3,
  µs: 1e-3,
  μs: 1e-3,
  ns: 1e-6,
};
const DURATION_TERM = /(\d+(?:\.\d*)?|\.\d+)(h|ms|m|s|[uµμ]s|ns)/g;

const takes = (least: number, most: number, apply: CelFunction['apply']): CelFunction => ({ least, most, apply });

/** RE2, as CEL prescribes: matching takes time in proportion to the text, whatever the pattern. */
export function compilePattern(pattern: string): (text: Value) => boolean {
  if (pattern.length > LONGEST_PATTERN) fail(`a pattern may have ${LONGEST_PATTERN} characters`);
  let program: RE2JS;
  try {
    program = RE2JS.compile(pattern);
  } catch (error) {
    return fail(messageOf(error));
  }
  const size = program.programSize();
  spend(100 + size * 20);
  return (value) => {
    const text = asText(value);
    spendOnText(text.length * size);
    return program.matcher(text).find();
  };
}

function size(value: Value): bigint {
  if (Array.isArray(value)) return BigInt(value.length);
  if (!isMap(value)) return BigInt(codePoints(value).length);
  const members = Object.keys(value);
  spend(members.length);
  return BigInt(members.length);
}

function double(value: Value): number {
  const number = isNumeric(value) || asText(value).trim() !== '' ? Number(value) : NaN;
  return Number.isFinite(number) ? number : fail(`${described(value)} is not a number`);
}

function int(value: Value): bigint {
  if (typeof value === 'bigint') return value;
  if (typeof value === 'number') return BigInt(Math.trunc(value));
  if (value instanceof Timestamp) return BigInt(Math.floor(value.ms / 1000));
  const text = asText(value).trim();
  return text.length <= LONGEST_NUMBER && /^[+-]?\d+$/.test(text)
    ? BigInt(text)
    : fail(`${described(value)} is not a whole number`);
}

function string(value: Value): string {
  if (value === null || Array.isArray(value) || isMap(value)) return fail(`${described(value)} cannot be made text`);
  return `${toJson(value) as string | number | bigint | boolean}`;
}

function bool(value: Value): boolean {
  const text = string(value).toLowerCase();
  if (['true', 't', '1'].includes(text)) return true;
  return ['false', 'f', '0'].includes(text) ? false : fail(`${described(value)} is neither true nor false`);
}

function duration(value: Value): Span {
  if (value instanceof Span) return value;
  const text = asText(value);
  const terms = text.replace(/^[+-]/, '');
  if (terms === '0') return new Span(0);
  if (terms === '' || terms.length > 100 || terms.replace(DURATION_TERM, '') !== '') {
    return fail(`${quote(text)} is not a CEL duration, which has the units h, m, s and ms, as in "72h" or "1h30m"`);
  }
  let ms = 0;
  for (const [, amount, unit = ''] of terms.matchAll(DURATION_TERM)) ms += Number(amount) * (UNIT_MS[unit] ?? 0);
  return new Span(text.startsWith('-') ? -ms : ms);
}

function timePart(read: (time: DateTime) => number, spanUnitMs?: number): CelFunction {
  return takes(1, 2, (value, zoneName = 'UTC') => {
    if (value instanceof Span && spanUnitMs) return BigInt(Math.trunc(value.ms / spanUnitMs));
    spend(UNITS_PER_ZONED_TIME);
    // CEL lets an offset ahead of UTC go without its sign.
    const found = findZone(asText(zoneName).replace(/^(?=\d\d:\d\d$)/, '+'));
    if (!found.ok) return fail(found.message.replace(/\.$/, ''));
    return BigInt(read(DateTime.fromMillis(wallAt(asTimestamp(value).ms, found.zone), { zone: 'utc' })));
  });
}

function join(list: Value, separator: Value = ''): string {
  if (!Array.isArray(list)) return fail(`${described(list)} is not a list`);
  spendOnText(list.length * asText(separator).length);
  return list.map(asText).join(asText(separator));
}

export const FUNCTIONS = new Map<string, CelFunction>(
  Object.entries({
    size: takes(1, 1, size),
    int: takes(1, 1, int),
    uint: takes(1, 1, (value) => (int(value) < 0 ? fail(`${described(value)} is negative`) : int(value))),
    double: takes(1, 1, double),
    string: takes(1, 1, string),
    bool: takes(1, 1, bool),
    dyn: takes(1, 1, (value) => value),
    type: takes(1, 1, (value) => new Type(typeName(value))),
    timestamp: takes(1, 1, (value) => (isNumeric(value) ? new Timestamp(Number(value) * 1000) : asTimestamp(value))),
    duration: takes(1, 1, duration),
    contains: takes(2, 2, (text, part) => asText(text).includes(asText(part))),
    startsWith: takes(2, 2, (text, part) => asText(text).startsWith(asText(part))),
    endsWith: takes(2, 2, (text, part) => asText(text).endsWith(asText(part))),
    matches: takes(2, 2, (text, pattern) => compilePattern(asText(pattern))(text)),
    indexOf: takes(2, 3, indexOf),
    lastIndexOf: takes(2, 3, lastIndexOf),
    lowerAscii: takes(1, 1, (text) => asText(text).replace(/[A-Z]+/g, (letters) => letters.toLowerCase())),
    upperAscii: takes(1, 1, (text) => asText(text).replace(/[a-z]+/g, (letters) => letters.toUpperCase())),
    trim: takes(1, 1, trim),
    substring: takes(2, 3, substring),
    split: takes(2, 3, split),
    join: takes(1, 2, join),
    getFullYear: timePart((time) => time.year),
    getMonth: timePart((time) => time.month - 1),
    getDate: timePart((time) => time.day),
    getDayOfMonth: timePart((time) => time.day - 1),
    getDayOfWeek: timePart((time) => time.weekday % 7),
    getDayOfYear: timePart((time) => time.ordinal - 1),
    getHours: timePart((time) => time.hour, 3_600_000),
    getMinutes: timePart((time) => time.minute, 60_000),
    getSeconds: timePart((time) => time.second, 1000),
    getMilliseconds: timePart((time) => time.millisecond, 1),
  }),
);
