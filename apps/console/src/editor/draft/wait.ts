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

/** The shortest way to write a timing. */
export const writtenOf = (timing: unknown): unknown =>
  isMapping(timing) && typeof timing.for === 'string' && Object.keys(timing).length === 1 ? timing.for : timing;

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

/** Drops the keys that the new mode has no field for, so that nothing unseen still applies. */
export function withMode(timing: Mapping, mode: WaitMode, tomorrow: string): Mapping {
  const rest = withMembers(timing, { for: undefined, until: undefined, strict: undefined });
  if (mode === 'duration')
    return { for: '1 minute', ...withMembers(rest, { ifPast: undefined, dateOrder: undefined }) };
  const until = mode === 'date' ? `${tomorrow} 09:00` : 'tomorrow 9am';
  return {
    until,
    ...withMembers(rest, { queue: undefined, ...(mode === 'date' && { from: undefined, dateOrder: undefined }) }),
  };
}
