import { wallAt, type Instant, type Zone } from '@morrow/time';
import { DateTime } from 'luxon';
import { spendOnText } from '../budget.js';

type Field = [value: (date: DateTime) => number, width: number, pad: string];

const NUMBERS: Record<string, Field> = {
  Y: [(date) => date.year, 4, '0'],
  C: [(date) => Math.floor(date.year / 100), 2, '0'],
  y: [(date) => date.year % 100, 2, '0'],
  G: [(date) => date.weekYear, 4, '0'],
  g: [(date) => date.weekYear % 100, 2, '0'],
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
};

/** strftime's letters in Luxon's. */
const WORDS: Record<string, string> = {
  A: 'cccc',
  a: 'ccc',
  B: 'LLLL',
  b: 'LLL',
  h: 'LLL',
  p: 'a',
  F: 'yyyy-MM-dd',
  D: 'MM/dd/yy',
  x: 'MM/dd/yy',
  T: 'HH:mm:ss',
  X: 'HH:mm:ss',
  R: 'HH:mm',
  r: 'hh:mm:ss a',
  c: 'ccc LLL d HH:mm:ss yyyy',
};

const SIGNS: Record<string, string> = { '%': '%', n: '\n', t: '\t' };

/** Flags, a width, a modifier that means nothing in English, and the letter. A width cannot begin with the flag 0. */
const DIRECTIVE = /%([-_0^#:]*)([1-9]\d*)?[EO]?([A-Za-z%])/g;

function offsetText(ms: number, colon: string): string {
  const minutes = Math.trunc(Math.abs(ms) / 60_000);
  const parts = [Math.floor(minutes / 60), minutes % 60].map((part) => String(part).padStart(2, '0'));
  return (ms < 0 ? '-' : '+') + parts.join(colon);
}

function cased(text: string, flags: string): string {
  if (flags.includes('^')) return text.toUpperCase();
  if (!flags.includes('#')) return text;
  return /[a-z]/.test(text) ? text.toUpperCase() : text.toLowerCase();
}

/** Prints as LiquidJS does, in English. What is no directive stays as it is written. */
export function strftime(format: string, at: Instant, zone: Zone): string {
  const date = DateTime.fromMillis(wallAt(at, zone), { zone: 'utc', locale: 'en-US' });

  const textOf = (letter: string, flags: string, width: number | undefined): string | undefined => {
    if (letter === 's') return String(Math.floor(at / 1000));
    if (letter === 'z') return offsetText(zone.offsetAt(at), flags.includes(':') ? ':' : '');
    if (letter === 'Z') return zone.periodAt(at).abbreviation;
    if (letter === 'N')
      return date
        .toFormat('SSS')
        .padEnd(width ?? 9, '0')
        .slice(0, width);
    if (letter === 'P') return date.hour < 12 ? 'am' : 'pm';
    if (letter === 'q') return (Math.floor(date.day / 10) !== 1 && ['th', 'st', 'nd', 'rd'][date.day % 10]) || 'th';
    const words = WORDS[letter];
    return words ? date.toFormat(words) : (NUMBERS[letter]?.[0](date).toString() ?? SIGNS[letter]);
  };

  return format.replace(DIRECTIVE, (whole, flags: string, digits: string | undefined, letter: string) => {
    const width = digits === undefined ? undefined : Number(digits);
    spendOnText(width ?? 0);
    const text = textOf(letter, flags, width);
    if (text === undefined) return whole;
    const [, ownWidth = 0, ownPad = /[szN]/.test(letter) ? '0' : ' '] = NUMBERS[letter] ?? [];
    const pad = flags.includes('_') ? ' ' : flags.includes('0') ? '0' : ownPad;
    const length = flags.includes('-') ? 0 : (width ?? ownWidth);
    const sign = (pad === '0' && /^[+-]/.exec(text)?.[0]) || '';
    return sign + cased(text.slice(sign.length), flags).padStart(length - sign.length, pad);
  });
}
