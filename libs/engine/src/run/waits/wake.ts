import { isForAttempt, type Armed, type Wait } from '../../state/run.js';
import type { Address, StepSlot } from '../../state/timer.js';
import { sendAttempt } from '../actions/actions.js';
import { isFirst } from '../lines/lines.js';
import { mayLeaveQueue, takeTurnInQueue } from '../lines/queues.js';
import { passesConditions } from '../pauses/rereading.js';
import type { RunEdit, RunStep } from '../run-edit.js';
import { enforceLimits } from '../run-end.js';
import { expire, expiryOf, watchExpiry } from '../steps/expiry.js';
import { advanceRepeat, carryOn, startBody, startMoreItems, takeLock } from '../steps/flow.js';
import { passesCondition, passesExpiry, passesGates, passesSwitches } from '../steps/gates.js';
import { nextRound } from '../steps/rounds.js';
import { leaveQueue, stopCollecting, unpark } from '../steps/step-end.js';
import { arm, disarm, listens, waitsForIntake } from '../timers.js';
import { closeCollection } from './collecting.js';
import { stopFollowing } from './following.js';
import { endWaitFor, listen } from './wait-for.js';
import { moveWait, readAgain, shutUntil } from './waits.js';

/** The gates that a step passes again as its wait ends. A step whose body has begun is past its `if`, and the steps
 * of a round or a collection meet the switches themselves. */
function passesOnWaking(runStep: RunStep, { kind }: Wait): boolean {
  if (kind === 'paused') return passesSwitches(runStep) && passesConditions(runStep);
  if (kind === 'delay') return passesSwitches(runStep) && passesCondition(runStep);
  return kind !== 'retry' || passesSwitches(runStep);
}

/** Ends a wait, and starts what it held. */
function release(runStep: RunStep, { kind }: Wait): void {
  if (kind === 'waitFor') return endWaitFor(runStep);
  if (kind === 'collect') return closeCollection(runStep);
  if (!passesExpiry(runStep)) return;
  unpark(runStep);
  if (kind === 'round') {
    nextRound(runStep);
    return advanceRepeat(runStep);
  }
  if (kind === 'delay') takeLock(runStep, runStep.edit.now);
  else startBody(runStep, (runStep.seen?.action && runStep.seen.startedAt) ?? runStep.edit.now);
}

/** A wait that ends late may find its window shut. */
function isInWindow(runStep: RunStep, wait: Wait): boolean {
  const opening = shutUntil(runStep, wait, runStep.edit.now);
  if (opening === undefined) return true;
  stopCollecting(runStep);
  moveWait(runStep, { ...wait, slot: undefined }, opening, { code: 'outside_window', why: 'Its window had closed' });
  return false;
}

/** Ends a wait whose time has come, unless something that is read again puts it off. With no timer, it is not late. */
export function endWait(runStep: RunStep, timer?: Armed): void {
  const { wait } = runStep.state;
  if (!wait || !passesOnWaking(runStep, wait) || !readAgain(runStep, 'wake')) return;
  if (!isInWindow(runStep, wait) || !mayLeaveQueue(runStep, wait)) return;
  wait.latenessMs = timer ? runStep.edit.now - timer.dueAt : 0;
  if (!isForAttempt(wait)) runStep.edit.tally.lateness(runStep.edit.now, wait.latenessMs);
  release(runStep, wait);
}

function onExpiryDue(runStep: RunStep): void {
  // The subject may have moved both the wait and its limit.
  if (runStep.seen?.parked === 'wait' && !readAgain(runStep, 'follow')) return;
  const expiry = expiryOf(runStep);
  if (expiry.ok && expiry.value && expiry.value.at <= runStep.edit.now) return expire(runStep, expiry.value);
  disarm(runStep, 'expiry');
  watchExpiry(runStep);
}

/** Goes on from a lock that has come free, or from Run now. */
function goOn(runStep: RunStep): void {
  const { parked, wait } = runStep.state;
  if (parked === 'lock') {
    if (!passesGates(runStep)) return;
    unpark(runStep);
    startBody(runStep, runStep.edit.now);
  } else if (wait && passesOnWaking(runStep, wait)) release(runStep, wait);
}

function goOnAfterIntake(runStep: RunStep): void {
  if (!listens(runStep)) goOn(runStep);
  else if (!runStep.seen?.timers?.intake) arm(runStep, 'intake', runStep.edit.now);
}

/** Run now. The wait is over at once, so no other operation reaches it, but an earlier event may still change what follows. */
export function endEarly(runStep: RunStep): void {
  disarm(runStep, 'wait');
  disarm(runStep, 'expiry');
  leaveQueue(runStep);
  stopFollowing(runStep);
  runStep.state.parked = 'intake';
  runStep.report(true);
  goOnAfterIntake(runStep);
}

function onTurn(runStep: RunStep): void {
  const { parked, wait, lock } = runStep.seen ?? {};
  if (parked === 'wait' && wait) takeTurnInQueue(runStep, wait);
  else if (parked === 'lock' && lock && isFirst(runStep.edit.decision, lock)) goOnAfterIntake(runStep);
}

function onItemsDue(runStep: RunStep): void {
  disarm(runStep, 'items');
  startMoreItems(runStep);
}

const HANDLERS: Record<StepSlot, (runStep: RunStep, timer: Armed) => void> = {
  wait: endWait,
  expiry: onExpiryDue,
  turn: onTurn,
  items: onItemsDue,
  attempt: sendAttempt,
  heard: listen,
  intake: goOn,
  lock: onTurn,
};

const slotOf = (name = 'wait'): StepSlot => (Object.hasOwn(HANDLERS, name) ? (name as StepSlot) : 'wait');

/** Handles a run's timer. False when it listens and must first let intake catch up. */
export function fireTimer(edit: RunEdit, address: Address, timer: Armed): boolean {
  const runStep = address.step === undefined ? undefined : edit.runStep(address.step);
  const slot = slotOf(address.slot);
  const armed = address.step === undefined ? edit.run.deadline : runStep?.seen?.timers?.[slot];
  // A turn is armed by another run, so it is on no record of this one.
  if (slot !== 'turn' && armed?.generation !== timer.generation) return true;
  if (edit.decision.caughtUpTo < timer.dueAt) {
    if (armed?.listens) return false;
    // What listens is a rule, and the timer may have been stored under another.
    if (runStep && waitsForIntake(runStep, slot)) {
      arm(runStep, slot, timer.dueAt);
      return true;
    }
  }
  enforceLimits(edit);
  if (runStep && (!edit.run.ended || slot === 'attempt')) {
    HANDLERS[slot](runStep, timer);
    carryOn(runStep);
  }
  return true;
}

/** Moves a waiting step with its subject. */
export function followSubject(runStep: RunStep): void {
  if (!runStep.seen?.follows) return;
  if (runStep.seen.parked === 'lock' || readAgain(runStep, 'follow')) watchExpiry(runStep);
  carryOn(runStep);
}
