import { spend, spendOnText } from '../budget.js';
import { asIndex, asText, fail, type Value } from './values.js';

// CEL counts and orders text in code points, where JavaScript has UTF-16 units.

export function codePoints(value: Value | undefined): string[] {
  const points = [...asText(value)];
  spend(points.length);
  return points;
}

const unitsBefore = (text: string, index: Value): number =>
  codePoints(text)
    .slice(0, Math.max(0, asIndex(index)))
    .join('').length;

const pointsBefore = (text: string, unit: number): bigint =>
  BigInt(unit < 0 ? -1 : codePoints(text.slice(0, unit)).length);

export function indexOf(value: Value, part?: Value, from?: Value): bigint {
  const text = asText(value);
  return pointsBefore(text, text.indexOf(asText(part), from === undefined ? 0 : unitsBefore(text, from)));
}

export function lastIndexOf(value: Value, wanted?: Value, from?: Value): bigint {
  const [text, part] = [asText(value), asText(wanted)];
  spendOnText(text.length * part.length);
  return pointsBefore(text, text.lastIndexOf(part, from === undefined ? Infinity : unitsBefore(text, from)));
}

export function substring(value: Value, from?: Value, to?: Value): string {
  const points = codePoints(value);
  const [start, end] = [asIndex(from), to === undefined ? points.length : asIndex(to)];
  if (start < 0 || end < start || end > points.length) fail('the substring is out of range');
  return points.slice(start, end).join('');
}

/** Into at most `limit` parts, of which the last is all that is left. A negative limit is none. */
export function split(text: Value, by?: Value, limit: Value = -1): string[] {
  const [separator, most] = [asText(by), asIndex(limit)];
  const parts = separator === '' ? codePoints(text) : asText(text).split(separator);
  spend(parts.length);
  if (most < 0 || parts.length <= most) return parts;
  return most === 0 ? [] : [...parts.slice(0, most - 1), parts.slice(most - 1).join(separator)];
}

const SPACE = /\p{White_Space}/u;

export function trim(value: Value): string {
  const text = asText(value);
  let [start, end] = [0, text.length];
  while (start < end && SPACE.test(text.charAt(start))) start++;
  while (end > start && SPACE.test(text.charAt(end - 1))) end--;
  return text.slice(start, end);
}

export function compareTexts(a: string, b: string): number {
  const shared = Math.min(a.length, b.length);
  spendOnText(shared);
  let at = 0;
  while (at < shared && a[at] === b[at]) at++;
  return (a.codePointAt(at) ?? -1) - (b.codePointAt(at) ?? -1);
}
