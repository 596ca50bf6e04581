import { randomId } from './random-id.js';

/** Long integers pass through the native parser and writer as strings that begin with this, which no data holds. */
const MARK = randomId();
const MARKED = new RegExp(`"${MARK}(-?\\d+)"`, 'g');
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

const isLongInteger = (token: string): boolean => /^-?\d{16,}$/.test(token) && !Number.isSafeInteger(Number(token));

/** `JSON.parse`, except that an integer too long for a number becomes a `bigint`. */
export function parseJson(text: string): unknown {
  const rounded: unknown = JSON.parse(text);
  if (!/\d{16}/.test(text)) return rounded;
  return JSON.parse(
    text.replace(STRING_OR_NUMBER, (token) => (isLongInteger(token) ? `"${MARK}${token}"` : token)),
    (_name, value: unknown) =>
      typeof value === 'string' && value.startsWith(MARK) ? BigInt(value.slice(MARK.length)) : value,
  );
}

/** `JSON.stringify`, except that a `bigint` is written as its digits. */
export function stringifyJson(value: unknown, indent?: number): string {
  const mark = (_name: string, member: unknown): unknown => (typeof member === 'bigint' ? MARK + member : member);
  return JSON.stringify(value ?? null, mark, indent).replace(MARKED, '$1');
}
