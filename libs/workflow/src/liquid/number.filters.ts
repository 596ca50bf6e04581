import { quote, StepFailure } from '../failure.js';
import { printed } from './pieces.js';

type Numeric = number | bigint;

const MOST_DIGITS = 400;

export const narrowed = (value: bigint): Numeric => (Number.isSafeInteger(Number(value)) ? Number(value) : value);

function numeric(value: unknown): Numeric {
  if (typeof value === 'number') return value;
  const text = printed(value).trim();
  if (text.length <= MOST_DIGITS) {
    if (/^[+-]?\d+$/.test(text)) return narrowed(BigInt(text));
    if (text !== '' && Number.isFinite(Number(text))) return Number(text);
  }
  throw new StepFailure('bad_template', `${quote(text)} is not a number to calculate with.`);
}

const isWhole = (value: Numeric): boolean => typeof value === 'bigint' || Number.isSafeInteger(value);

/** Fifteen digits, so that `19.99 | times: 100` is 1999, as on paper. */
function decimal(value: number): number {
  if (!Number.isFinite(value)) throw new StepFailure('bad_template', 'The calculation has no result.');
  return Number.isInteger(value) ? value : Number(value.toPrecision(15));
}

const arithmetic =
  (exact: (a: bigint, b: bigint) => bigint | undefined, approximate: (a: number, b: number) => number) =>
  (left: unknown, right: unknown): Numeric => {
    const [a, b] = [numeric(left), numeric(right)];
    const whole = isWhole(a) && isWhole(b) ? exact(BigInt(a), BigInt(b)) : undefined;
    return whole === undefined ? decimal(approximate(Number(a), Number(b))) : narrowed(whole);
  };

const rounding =
  (round: (value: number) => number) =>
  (value: unknown, places: unknown = 0): Numeric => {
    const number = numeric(value);
    if (typeof number === 'bigint') return number;
    const scale = 10 ** Number(numeric(places));
    return decimal(round(decimal(number * scale)) / scale);
  };

export const plus = arithmetic(
  (a, b) => a + b,
  (a, b) => a + b,
);

/** Liquid's own turn long integers into doubles, and text that is no number into 0. */
export const NUMBER_FILTERS: Record<string, (value: unknown, argument: unknown) => Numeric> = {
  plus,
  minus: arithmetic(
    (a, b) => a - b,
    (a, b) => a - b,
  ),
  times: arithmetic(
    (a, b) => a * b,
    (a, b) => a * b,
  ),
  divided_by: arithmetic(
    (a, b) => (b !== 0n && a % b === 0n ? a / b : undefined),
    (a, b) => a / b,
  ),
  modulo: arithmetic(
    (a, b) => (b === 0n ? undefined : ((a % b) + b) % b),
    (a, b) => ((a % b) + b) % b,
  ),
  abs: (value) => (numeric(value) < 0 ? -numeric(value) : numeric(value)),
  at_least: (value, bound) => numeric(numeric(value) < numeric(bound) ? bound : value),
  at_most: (value, bound) => numeric(numeric(value) > numeric(bound) ? bound : value),
  round: rounding((value) => Math.sign(value) * Math.round(Math.abs(value))),
  ceil: rounding(Math.ceil),
  floor: rounding(Math.floor),
  to_integer: rounding(Math.trunc),
};
