import type { Address, StepSlot } from '../state/alarm.js';
import type { Armed, Wait } from '../state/run.js';
import { sendAttempt, startAttempt } from './actions.js';
import { arm, disarm, listens, waitsForIntake } from './alarms.js';
import { expire, expiryOf, watchExpiry } from './expiry.js';
import { stopFollowing } from './following.js';
import { carryOn, startBody, startMoreItems, takeLock } from './flow.js';
import { passesCondition, passesExpiry, passesGates, passesSwitches } from './gates.js';
import { isFirst } from './lines.js';
import { endWaitFor, listen } from './listening.js';
import type { Place } from './place.js';
import { mayLeaveQueue, takeTurnInQueue } from './queues.js';
import { enforceLimits } from './run-end.js';
import { leaveQueue, unpark } from './step-end.js';
import type { Turn } from './turn.js';
import { moveWait, readAgain, shutUntil } from './waits.js';

/** The gates that a step passes again as its wait ends. A retry and a `waitFor` are already past their `if`. */
function passesOnWaking(place: Place, { kind }: Wait): boolean {
  return kind === 'waitFor' || (passesSwitches(place) && (kind === 'retry' || passesCondition(place)));
}

/** Ends a wait, and starts what it held. */
function release(place: Place, { kind }: Wait): void {
  if (kind === 'waitFor') return endWaitFor(place);
  if (!passesExpiry(place)) return;
  unpark(place);
  if (kind === 'retry') startAttempt(place);
  else takeLock(place, place.turn.now);
}

/** A wait that ends late may find its window shut. */
function isInWindow(place: Place, wait: Wait): boolean {
  const opening = shutUntil(place, wait, place.turn.now);
  if (opening !== undefined) moveWait(place, wait, opening, { code: 'outside_window', why: 'Its window had closed' });
  return opening === undefined;
}

function onWaitDue(place: Place, { dueAt }: Armed): void {
  const { wait } = place.state;
  if (!wait || !passesOnWaking(place, wait) || !readAgain(place, 'wake')) return;
  if (!isInWindow(place, wait) || !mayLeaveQueue(place, wait)) return;
  wait.latenessMs = place.turn.now - dueAt;
  if (wait.kind !== 'retry') place.turn.tally.lateness(place.turn.now, wait.latenessMs);
  release(place, wait);
}

function onExpiryDue(place: Place): void {
  // The subject may have moved both the wait and its limit.
  if (place.seen?.parked === 'wait' && !readAgain(place, 'follow')) return;
  const expiry = expiryOf(place);
  if (expiry.ok && expiry.value && expiry.value.at <= place.turn.now) return expire(place, expiry.value);
  disarm(place, 'expiry');
  watchExpiry(place);
}

/** Goes on from a lock that has come free, or from Run now. */
function goOn(place: Place): void {
  const { parked, wait } = place.state;
  if (parked === 'lock') {
    if (!passesGates(place)) return;
    unpark(place);
    startBody(place, place.turn.now);
  } else if (wait && passesOnWaking(place, wait)) release(place, wait);
}

function goOnAfterIntake(place: Place): void {
  if (!listens(place)) goOn(place);
  else if (!place.seen?.alarms?.intake) arm(place, 'intake', place.turn.now);
}

/** Run now. The wait is over at once, so no other operation reaches it, but an earlier event may still change what follows. */
export function endEarly(place: Place): void {
  disarm(place, 'wait');
  disarm(place, 'expiry');
  leaveQueue(place);
  stopFollowing(place);
  place.state.parked = 'intake';
  place.report(true);
  goOnAfterIntake(place);
}

function onTurn(place: Place): void {
  const { parked, wait, lock } = place.seen ?? {};
  if (parked === 'wait' && wait) takeTurnInQueue(place, wait);
  else if (parked === 'lock' && lock && isFirst(place.turn.decision, lock)) goOnAfterIntake(place);
}

function onItemsDue(place: Place): void {
  disarm(place, 'items');
  startMoreItems(place);
}

const HANDLERS: Record<StepSlot, (place: Place, timer: Armed) => void> = {
  wait: onWaitDue,
  expiry: onExpiryDue,
  turn: onTurn,
  items: onItemsDue,
  attempt: sendAttempt,
  heard: listen,
  intake: goOn,
};

const slotOf = (name = 'wait'): StepSlot => (Object.hasOwn(HANDLERS, name) ? (name as StepSlot) : 'wait');

/** Handles a run's alarm. False when it listens and must first let intake catch up. */
export function ring(turn: Turn, address: Address, timer: Armed): boolean {
  const place = address.step === undefined ? undefined : turn.place(address.step);
  const slot = slotOf(address.slot);
  const armed = address.step === undefined ? turn.run.deadline : place?.seen?.alarms?.[slot];
  // A turn is armed by another run, so it is on no record of this one.
  if (slot !== 'turn' && armed?.generation !== timer.generation) return true;
  if (turn.decision.caughtUpTo < timer.dueAt) {
    if (armed?.listens) return false;
    // What listens is a rule, and the alarm may have been stored under another.
    if (place && waitsForIntake(place, slot)) {
      arm(place, slot, timer.dueAt);
      return true;
    }
  }
  enforceLimits(turn);
  if (place && (!turn.run.ended || slot === 'attempt')) {
    HANDLERS[slot](place, timer);
    carryOn(place);
  }
  return true;
}

/** Moves a waiting step with its subject. */
export function followSubject(place: Place): void {
  if (!place.seen?.follows) return;
  if (place.seen.parked === 'lock' || readAgain(place, 'follow')) watchExpiry(place);
  carryOn(place);
}
