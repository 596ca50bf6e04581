import { isJsonObject, type Json } from '@morrow/json';
import { formatInstant, parseInstant } from '@morrow/time';
import { quote, StepFailure } from '../../document/failure.js';
import { spend, spendOn, spendOnText } from '../budget.js';

export class Timestamp {
  constructor(readonly ms: number) {
    if (!(Math.abs(ms) < 253_402_300_800_000)) fail('the timestamp is out of range');
  }
}

export class Span {
  constructor(readonly ms: number) {}
}

export class Type {
  constructor(readonly name: string) {}
}

/** CEL's ints are bigints. A number from JSON stays a number, and mixes freely with them. */
export type Value = null | boolean | number | bigint | string | Timestamp | Span | Type | Value[] | Members;
export interface Members {
  [key: string]: Value;
}

export function fail(reason: string): never {
  throw new StepFailure('bad_condition', reason);
}

export const isNumeric = (value: unknown): value is number | bigint =>
  typeof value === 'number' || typeof value === 'bigint';

export const isMap = (value: Value | undefined): value is Members =>
  isJsonObject(value) && !(value instanceof Timestamp || value instanceof Span || value instanceof Type);

export function typeName(value: Value): string {
  if (value === null) return 'null_type';
  if (typeof value === 'boolean') return 'bool';
  if (typeof value === 'string') return 'string';
  if (isNumeric(value)) return typeof value === 'bigint' ? 'int' : 'double';
  if (Array.isArray(value)) return 'list';
  if (value instanceof Timestamp) return 'timestamp';
  if (value instanceof Span) return 'duration';
  return value instanceof Type ? 'type' : 'map';
}

export function described(value: Value | undefined): string {
  if (value === undefined || value === null) return 'null';
  if (typeof value === 'string') return `the text ${quote(value)}`;
  if (isNumeric(value)) return `the number ${String(value).slice(0, 40)}`;
  return typeof value === 'boolean' ? String(value) : `a ${typeName(value)}`;
}

export function asText(value: Value | undefined): string {
  if (typeof value !== 'string') return fail(`${described(value)} is not text`);
  spendOnText(value.length);
  return value;
}

export const asBoolean = (value: Value): boolean =>
  typeof value === 'boolean' ? value : fail(`${described(value)} is neither true nor false`);

export const asIndex = (value: Value | undefined): number =>
  isNumeric(value) && Number.isInteger(Number(value))
    ? Number(value)
    : fail(`${described(value)} is not a whole number`);

/** JSON has no timestamps, so RFC 3339 text serves wherever one is needed. */
export function asTimestamp(value: Value | undefined): Timestamp {
  if (value instanceof Timestamp) return value;
  const instant = typeof value === 'string' ? parseInstant(value) : undefined;
  return instant === undefined ? fail(`${described(value)} is not an RFC 3339 timestamp`) : new Timestamp(instant);
}

export const keyOf = (value: Value): string =>
  isNumeric(value) || typeof value === 'boolean' ? String(value) : asText(value);

export function toJson(value: Value): Json {
  if (typeof value === 'string') return asText(value);
  if (typeof value === 'bigint') spendOn(value);
  else spend(1);
  if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : value;
  if (value === null || typeof value !== 'object') return value;
  if (Array.isArray(value)) return value.map(toJson);
  if (value instanceof Timestamp) return formatInstant(value.ms);
  if (value instanceof Span) return `${value.ms / 1000}s`;
  if (value instanceof Type) return value.name;
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, toJson(member)]));
}
