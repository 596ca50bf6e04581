import { parse } from 'node:querystring';
import { depthOf, parseKeepingDigits, type Json } from '@morrow/json';
import { Unreadable } from '../input.js';

/** Far below what would overflow a recursive reader. */
export const DEEPEST = 128;

const utf8 = new TextDecoder('utf-8', { fatal: true });

export function textOf(bytes: Buffer): string {
  try {
    return utf8.decode(bytes);
  } catch {
    throw new Unreadable('It is not valid UTF-8.');
  }
}

export function jsonOf(text: string): Json {
  if (depthOf(text) > DEEPEST) throw new Unreadable(`It is nested deeper than the limit of ${DEEPEST} levels.`);
  try {
    return parseKeepingDigits(text);
  } catch (error) {
    throw new Unreadable(`It is not valid JSON: ${(error as Error).message}`);
  }
}

/** A name that comes several times has a list. */
export const formOf = (text: string): Record<string, string | string[]> =>
  ({ ...parse(text, '&', '=', { maxKeys: 0 }) }) as Record<string, string | string[]>;

/** A form is what curl calls every body, so JSON is known by its look. */
export function requestBodyOf(bytes: Buffer, contentType = ''): Json {
  const text = textOf(bytes);
  if (!text.trim()) return {};
  return /x-www-form-urlencoded/i.test(contentType) && !/^\s*[[{]/.test(text) ? formOf(text) : jsonOf(text);
}
