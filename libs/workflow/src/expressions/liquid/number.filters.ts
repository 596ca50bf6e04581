import { narrowed } from '@morrow/json';
import Big from 'big.js';
import { Drop, toValue } from 'liquidjs';
import { quote, StepFailure } from '../../document/failure.js';
import { spend } from '../budget.js';
import { printed } from './pieces.js';

const MOST_DIGITS = 400;
/** Of a quotient that never ends: the places that are worked out, and the significant digits that are shown. */
const QUOTIENT = { places: 50, shown: 15 };
const DIGIT_PAIRS_PER_UNIT = 50;

/** Its own constructor, since the places of a division are a setting of the constructor. */
const Exact = Big();

/** A fraction with more digits than a double holds. The next calculation gets them all, and anything else a number. */
class LongFraction extends Drop {
  readonly #exact: Big;

  constructor(exact: Big) {
    super();
    this.#exact = exact;
  }

  static exactOf(fraction: LongFraction): Big {
    return fraction.#exact;
  }

  override valueOf(): number | bigint {
    const exact = this.#exact;
    if (exact.e >= QUOTIENT.shown) return narrowed(BigInt(exact.toFixed(0)));
    return (exact.c.length > 2 * QUOTIENT.shown ? exact.prec(QUOTIENT.shown) : exact).toNumber();
  }
}

type Numeric = number | bigint | LongFraction;

const DECIMAL = /^[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d{1,3})?$/i;

function exactOf(value: unknown): Big {
  if (value instanceof LongFraction) return LongFraction.exactOf(value);
  const text = typeof value === 'number' ? String(value) : printed(toValue(value)).trim();
  const exact = text.length <= MOST_DIGITS && DECIMAL.test(text) ? Exact(text.replace(/^\+/, '')) : undefined;
  if (exact && Math.abs(exact.e) < MOST_DIGITS) return exact;
  throw new StepFailure('bad_template', `${quote(text)} is not a number to calculate with.`);
}

function noResult(): never {
  throw new StepFailure('bad_template', 'The calculation has no result.');
}

function numericOf(exact: Big): Numeric {
  if (Math.abs(exact.e) >= MOST_DIGITS) noResult();
  if (exact.c.length <= exact.e + 1) return narrowed(BigInt(exact.toFixed()));
  const number = exact.toNumber();
  return Number.isFinite(number) && exact.eq(number) ? number : new LongFraction(exact.prec(MOST_DIGITS));
}

/** Drops what was left over from cutting a quotient short, so that a third times three is 1. */
function settled(exact: Big): Big {
  const short = exact.round(QUOTIENT.places - 25);
  return exact
    .minus(short)
    .abs()
    .lt(`1e-${QUOTIENT.places - 12}`)
    ? short
    : exact;
}

const digitsOf = ({ c, e }: Big): number => c.length + Math.abs(e);

const arithmetic =
  (calculate: (a: Big, b: Big) => Big) =>
  (left: unknown, right: unknown): Numeric => {
    const [a, b] = [exactOf(left), exactOf(right)];
    spend((digitsOf(a) * digitsOf(b)) / DIGIT_PAIRS_PER_UNIT);
    const result = calculate(a, b);
    return numericOf(left instanceof LongFraction || right instanceof LongFraction ? settled(result) : result);
  };

function quotient(a: Big, b: Big): Big {
  Exact.DP = QUOTIENT.places + Math.max(0, b.e - a.e);
  spend(((Exact.DP + digitsOf(a)) * (b.c.length + 10)) / DIGIT_PAIRS_PER_UNIT);
  return b.eq(0) ? noResult() : a.div(b);
}

/** With the sign of the divisor, as in Liquid. */
function remainder(a: Big, b: Big): Big {
  const left = b.eq(0) ? noResult() : a.mod(b);
  return left.eq(0) || left.s === b.s ? left : left.plus(b);
}

const rounding =
  (ifPositive: Big.RoundingMode, ifNegative = ifPositive) =>
  (value: unknown, places: unknown = 0): Numeric => {
    const [exact, kept] = [exactOf(value), exactOf(places).round(0, Big.roundDown)];
    if (kept.abs().gt(MOST_DIGITS)) noResult();
    return numericOf(exact.round(kept.toNumber(), exact.s > 0 ? ifPositive : ifNegative));
  };

export const plus = arithmetic((a, b) => a.plus(b));

/** In decimal, as on paper. Liquid's own work in doubles, and turn text that is no number into 0. */
export const NUMBER_FILTERS: Record<string, (value: unknown, argument: unknown) => Numeric> = {
  plus,
  minus: arithmetic((a, b) => a.minus(b)),
  times: arithmetic((a, b) => a.times(b)),
  divided_by: arithmetic(quotient),
  modulo: arithmetic(remainder),
  abs: (value) => numericOf(exactOf(value).abs()),
  at_least: arithmetic((value, bound) => (value.lt(bound) ? bound : value)),
  at_most: arithmetic((value, bound) => (value.gt(bound) ? bound : value)),
  round: rounding(Big.roundHalfUp),
  ceil: rounding(Big.roundUp, Big.roundDown),
  floor: rounding(Big.roundDown, Big.roundUp),
  to_integer: rounding(Big.roundDown),
};
