import { hasTokens, isMapping, type Mapping, textOf, withMembers } from './value.js';

export type WaitMode = 'duration' | 'date' | 'phrase';

export const UNITS = ['seconds', 'minutes', 'hours', 'days', 'business days', 'weeks', 'months', 'years'] as const;

/** The one form of a wait: a bare duration is a `for`, and an empty timing is one minute. */
export function timingOf(written: unknown): Mapping {
  if (!isMapping(written) || 'amount' in written || 'unit' in written) return { for: written ?? '' };
  return Object.keys(written).every((key) => key === 'from' || key === 'queue')
    ? { for: '1 minute', ...written }
    : written;
}

/** The shortest way to write a timing, unless its author has spelled it out as `before`. */
export function writtenOf(timing: unknown, before?: unknown): unknown {
  const isBare = (value: unknown): value is Mapping =>
    isMapping(value) && typeof value.for === 'string' && Object.keys(value).length === 1;
  return isBare(timing) && !isBare(before) ? timing.for : timing;
}

export function durationText(value: unknown): string {
  return isMapping(value) ? `${textOf(value.amount ?? 1)} ${textOf(value.unit ?? 'minutes')}` : textOf(value);
}

/** Undefined for what an amount and a unit cannot say, such as `1h30m` or a token. */
export function amountOf(value: unknown): { amount: string; unit: string } | undefined {
  const [, amount = '', word] = /^(-?[\d.,]*) ([a-z ]+?)s?$/.exec(durationText(value)) ?? [];
  const unit = UNITS.find((known) => known === `${word}s`);
  return unit && { amount, unit };
}

export const durationOf = (amount: string, unit: string): string =>
  `${amount} ${amount === '1' ? unit.replace(/s$/, '') : unit}`;

/** Undefined for what the pickers cannot show. */
export function dateOf(until: unknown): { date: string; time: string } | undefined {
  const [, date, time = ''] = /^(\d{4}-\d\d-\d\d)(?:[ T](\d\d:\d\d))?$/.exec(textOf(until)) ?? [];
  return date === undefined ? undefined : { date, time };
}

export function modeOf(timing: Mapping): WaitMode {
  if (timing.for !== undefined) return hasTokens(timing.for) || !amountOf(timing.for) ? 'phrase' : 'duration';
  return dateOf(timing.until) ? 'date' : 'phrase';
}

/** A mode, where `phrase` is a length if the timing has `for`. */
export type Shape = WaitMode | 'length';

export const shapeOf = (timing: Mapping, mode: WaitMode): Shape =>
  mode === 'phrase' && timing.for !== undefined ? 'length' : mode;

/** The keys that only some shapes have a field for. All others are the same in every shape. */
const SHOWN: Record<Shape, string[]> = {
  duration: ['from', 'queue'],
  length: ['from', 'queue', 'ifPast'],
  date: ['ifPast'],
  phrase: ['from', 'ifPast', 'dateOrder', 'strict'],
};
const PARTLY_SHOWN = [...new Set(Object.values(SHOWN).flat())];

const targetKey = (shape: Shape): string => (shape === 'duration' || shape === 'length' ? 'for' : 'until');

/**
 * A timing in another shape. What that has no field for leaves it, so that nothing unseen still applies, and goes to
 * `kept`, from which a shape that has the field takes it back.
 */
export function reshaped(
  timing: Mapping,
  { from, to, fresh }: { from: Shape; to: Shape; fresh: unknown },
  before: Mapping,
): { timing: Mapping; kept: Mapping } {
  const known = PARTLY_SHOWN.filter((key) => SHOWN[from].includes(key) || timing[key] !== undefined);
  const own = Object.fromEntries(known.map((key) => [key, timing[key]]));
  const kept: Mapping = { ...before, ...own, [from]: timing[targetKey(from)] };
  const shown = Object.fromEntries(PARTLY_SHOWN.map((key) => [key, SHOWN[to].includes(key) ? kept[key] : undefined]));
  const rest = withMembers(timing, { ...shown, for: undefined, until: undefined });
  return { timing: { [targetKey(to)]: kept[to] ?? fresh, ...rest }, kept };
}
