import { formatInstant, resolveTiming, type Instant, type TimeSettings, type Timing } from '@morrow/time';
import type { Evaluated, Expression, Scope } from '@morrow/workflow';
import type { RunStep } from '../run-edit.js';
import { scopeOf } from '../scope.js';
import { arm, disarm } from '../timers.js';
import { haltWait } from './step-end.js';

/** What the `notAfter` of a step gives. */
export interface Expiry {
  at: Instant;
  reference: Instant;
  of: RunStep;
}

/** Counts from the scope's `now`. Nothing when it lies beyond the longest delay, and so can never cut a wait short. */
export function readNotAfter(
  notAfter: Expression<Timing>,
  scope: Scope,
  settings: TimeSettings,
): Evaluated<Instant | undefined> {
  const timing = notAfter.evaluate(scope);
  if (!timing.ok) return timing;
  const read = resolveTiming(timing.value, { reference: scope.now, now: scope.now, settings });
  if (read.ok) return { ok: true, value: read.at };
  if (read.code === 'too_far') return { ok: true, value: undefined };
  return { ok: false, code: read.code, message: `notAfter: ${read.message}` };
}

/** Of the step and the blocks around it. Read afresh each time, so that they move with the subject. */
export function expiriesOf(runStep: RunStep): Evaluated<Expiry[]> {
  const { run } = runStep.edit;
  const expiries: Expiry[] = [];
  for (let of: RunStep | undefined = runStep; of; of = of.parent) {
    if (!of.step.notAfter) continue;
    const reference = of.step.wait?.from === 'run' ? of.edit.stepsBeganAt : (of.seen?.readyAt ?? run.startedAt);
    const read = readNotAfter(of.step.notAfter, scopeOf(of, reference), runStep.edit.settings);
    if (!read.ok) return read;
    if (read.value !== undefined) expiries.push({ at: read.value, reference, of });
  }
  return { ok: true, value: expiries };
}

/** The earliest of them. */
export function expiryOf(runStep: RunStep): Evaluated<Expiry | undefined> {
  const expiries = expiriesOf(runStep);
  return expiries.ok ? { ok: true, value: expiries.value.sort((a, b) => a.at - b.at)[0] } : expiries;
}

export const hasExpired = ({ at, of }: Expiry): boolean => of.edit.now > at || of.seen?.expired === true;

export function expire(runStep: RunStep, { at, of }: Expiry): void {
  // The steps after this one are reached at this same instant, and must not take it for their last chance.
  of.state.expired = true;
  const message = `It could not begin by ${formatInstant(at)}, the notAfter of step ${of.step.id}.`;
  haltWait(runStep, { status: 'skipped', note: { code: 'expired', message } });
}

/** Gives a waiting step a second timer if its `notAfter` comes before its wait ends. */
export function watchExpiry(runStep: RunStep): void {
  const expiry = expiryOf(runStep);
  const timer = runStep.seen?.timers?.wait;
  const endsAt = timer && !timer.held ? timer.dueAt : Infinity;
  if (!expiry.ok || !expiry.value || expiry.value.at >= endsAt) disarm(runStep, 'expiry');
  else if (runStep.seen?.timers?.expiry?.dueAt !== expiry.value.at) arm(runStep, 'expiry', expiry.value.at);
}
