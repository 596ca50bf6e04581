import { formatInstant, type Instant, resolveTiming } from '@morrow/time';
import type { Evaluated } from '@morrow/workflow';
import { arm, disarm } from './alarms.js';
import type { Place } from './place.js';
import { scopeOf } from './scope.js';
import { haltWait } from './step-end.js';

/** The earliest `notAfter` of a step and the blocks around it. */
export interface Expiry {
  at: Instant;
  of: Place;
}

/** Read afresh each time, so that it moves with the subject. */
export function expiryOf(place: Place): Evaluated<Expiry | undefined> {
  const { run } = place.turn;
  let earliest: Expiry | undefined;
  for (let of: Place | undefined = place; of; of = of.parent) {
    if (!of.step.notAfter) continue;
    const reference = of.step.wait?.from === 'run' ? run.startedAt : (of.seen?.readyAt ?? run.startedAt);
    const timing = of.step.notAfter.evaluate(scopeOf(of, reference));
    if (!timing.ok) return timing;
    const read = resolveTiming(timing.value, { reference, now: reference, settings: place.turn.settings });
    // One beyond the longest delay can never cut a wait short.
    if (!read.ok && read.code === 'too_far') continue;
    if (!read.ok) return { ok: false, code: read.code, message: `notAfter: ${read.message}` };
    if (!earliest || read.at < earliest.at) earliest = { at: read.at, of };
  }
  return { ok: true, value: earliest };
}

export const hasExpired = ({ at, of }: Expiry): boolean => of.turn.now > at || of.seen?.expired === true;

export function expire(place: Place, { at, of }: Expiry): void {
  // The steps after this one are reached at this same instant, and must not take it for their last chance.
  of.state.expired = true;
  const message = `It could not begin by ${formatInstant(at)}, the notAfter of step ${of.step.id}.`;
  haltWait(place, { status: 'skipped', note: { code: 'expired', message } });
}

/** Gives a waiting step a second alarm if its `notAfter` comes before its wait ends. */
export function watchExpiry(place: Place): void {
  const expiry = expiryOf(place);
  const endsAt = place.seen?.alarms?.wait?.dueAt ?? Infinity;
  if (!expiry.ok || !expiry.value || expiry.value.at >= endsAt) disarm(place, 'expiry');
  else if (place.seen?.alarms?.expiry?.dueAt !== expiry.value.at) arm(place, 'expiry', expiry.value.at);
}
