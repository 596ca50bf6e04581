import { parseInstant } from '@morrow/time';
import { spend, spendOnText } from '../budget.js';
import { compareTexts } from './text.js';
import {
  asText,
  asTimestamp,
  described,
  fail,
  isMap,
  isNumeric,
  keyOf,
  Span,
  Timestamp,
  Type,
  type Value,
} from './values.js';

type Operator = (a: Value, b: Value) => Value;

const LARGEST = 2n ** 512n;

const mismatch = (sign: string, a: Value, b: Value): never =>
  fail(`"${sign}" does not apply to ${described(a)} and ${described(b)}`);

const instantIn = (value: Value): number | undefined =>
  value instanceof Timestamp ? value.ms : typeof value === 'string' ? parseInstant(value) : undefined;

function equal(a: Value, b: Value): boolean {
  spend(1);
  // Loose equality compares a bigint with a number exactly.
  if (isNumeric(a)) return isNumeric(b) && a == b;
  if (a instanceof Timestamp || b instanceof Timestamp) return instantIn(a) === instantIn(b);
  if (typeof a === 'string' && typeof b === 'string' && a.length === b.length) spendOnText(a.length);
  if (a === null || typeof a !== 'object') return a === b;
  if (Array.isArray(a)) return Array.isArray(b) && a.length === b.length && a.every((item, i) => equal(item, b[i]!));
  if (a instanceof Span) return b instanceof Span && a.ms === b.ms;
  if (a instanceof Type) return b instanceof Type && a.name === b.name;
  if (!isMap(b)) return false;
  const [keys, others] = [Object.keys(a), Object.keys(b)];
  spend(keys.length + others.length);
  return keys.length === others.length && keys.every((key) => Object.hasOwn(b, key) && equal(a[key]!, b[key]!));
}

function order(sign: string, a: Value, b: Value): number {
  if (isNumeric(a) && isNumeric(b)) return a < b ? -1 : Number(a > b);
  if (typeof a === 'string' && typeof b === 'string') return compareTexts(a, b);
  if (typeof a === 'boolean' && typeof b === 'boolean') return Number(a) - Number(b);
  if (a instanceof Span && b instanceof Span) return a.ms - b.ms;
  if (a instanceof Timestamp || b instanceof Timestamp) return asTimestamp(a).ms - asTimestamp(b).ms;
  return mismatch(sign, a, b);
}

const isWhole = (value: number | bigint): boolean => typeof value === 'bigint' || Number.isSafeInteger(value);

/** Whole numbers are exact at any size. Only two ints give an int, so only their division drops a remainder. */
function arithmetic(
  sign: string,
  exact: (a: bigint, b: bigint) => bigint,
  double: (a: number, b: number) => number,
): Operator {
  return (a, b) => {
    if (!isNumeric(a) || !isNumeric(b)) return mismatch(sign, a, b);
    if ((sign === '/' || sign === '%') && Number(b) === 0) return fail('it divides by zero');
    const bothInts = typeof a === 'bigint' && typeof b === 'bigint';
    if (!bothInts) {
      const result = double(Number(a), Number(b));
      if (!Number.isFinite(result)) return fail('a number overflows');
      const isSmall = [a, b, result].every((number) => Math.abs(Number(number)) <= Number.MAX_SAFE_INTEGER);
      if (isSmall || !isWhole(a) || !isWhole(b)) return result;
    }
    if (a > LARGEST || a < -LARGEST || b > LARGEST || b < -LARGEST) return fail('a number overflows');
    return exact(BigInt(a), BigInt(b));
  };
}

const add = arithmetic(
  '+',
  (a, b) => a + b,
  (a, b) => a + b,
);
const subtract = arithmetic(
  '-',
  (a, b) => a - b,
  (a, b) => a - b,
);

export const OPERATORS = {
  '==': equal,
  '!=': (a, b) => !equal(a, b),
  '<': (a, b) => order('<', a, b) < 0,
  '<=': (a, b) => order('<=', a, b) <= 0,
  '>': (a, b) => order('>', a, b) > 0,
  '>=': (a, b) => order('>=', a, b) >= 0,
  in: (a, b) => {
    if (Array.isArray(b)) return b.some((item) => equal(a, item));
    if (typeof b === 'string') return asText(b).includes(asText(a));
    return isMap(b) ? Object.hasOwn(b, keyOf(a)) : mismatch('in', a, b);
  },
  '+': (a, b) => {
    if (typeof a === 'string' && typeof b === 'string') return asText(a) + asText(b);
    if (Array.isArray(a) && Array.isArray(b)) {
      spend(a.length + b.length);
      return a.concat(b);
    }
    if (b instanceof Span) return a instanceof Span ? new Span(a.ms + b.ms) : new Timestamp(asTimestamp(a).ms + b.ms);
    return a instanceof Span ? new Timestamp(a.ms + asTimestamp(b).ms) : add(a, b);
  },
  '-': (a, b) => {
    if (b instanceof Span) return a instanceof Span ? new Span(a.ms - b.ms) : new Timestamp(asTimestamp(a).ms - b.ms);
    if (a instanceof Timestamp || b instanceof Timestamp) return new Span(asTimestamp(a).ms - asTimestamp(b).ms);
    return subtract(a, b);
  },
  '*': arithmetic(
    '*',
    (a, b) => a * b,
    (a, b) => a * b,
  ),
  '/': arithmetic(
    '/',
    (a, b) => a / b,
    (a, b) => a / b,
  ),
  '%': arithmetic(
    '%',
    (a, b) => a % b,
    (a, b) => a % b,
  ),
} satisfies Record<string, Operator>;
