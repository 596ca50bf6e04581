import type { Note, StepStatus } from '@morrow/contracts';
import type { Halt } from '../state/run.js';
import { disarm } from './alarms.js';
import { stopFollowing } from './following.js';
import { leaveLine } from './lines.js';
import { hasEnded, type Place } from './place.js';
import type { Turn } from './turn.js';

const MAX_ERRORS = 20;

/** Takes a step off every index and line that it is on while it waits. */
export function unpark(place: Place): void {
  const { state, turn } = place;
  const { decision, run } = turn;
  for (const slot of ['wait', 'expiry', 'heard', 'intake'] as const) disarm(place, slot);
  stopFollowing(place);
  leaveQueue(place);
  if (state.listener) decision.shelves.listeners(state.listener.topic).remove(state.listener.key);
  if (state.wait) state.wait.read = state.wait.timing = undefined;
  state.listener = state.parked = undefined;
  if (state.status === 'delayed' && !run.ended) place.setStatus('in_progress');
}

export function leaveQueue({ state: { wait }, turn }: Place): void {
  if (!wait?.queue) return;
  leaveLine(turn.decision, wait.queue);
  wait.queue = undefined;
}

/** Ends a step, and nothing else: the caller lets its list go on. */
export function endStep(place: Place, status: StepStatus, note?: Note): void {
  const { state, frame, turn } = place;
  const { run, decision } = turn;
  if (state.parked) unpark(place);
  disarm(place, 'items');
  if (state.lock) {
    // What the lock guards may still be under way at the receiver.
    if (run.ended && run.busy > 0) (run.keptLocks ??= []).push(state.lock);
    else leaveLine(decision, state.lock);
  }
  if (state.sentAt === undefined) state.action = state.alarms = undefined;
  else decision.draft.withdrawals.push({ workspace: decision.workspace.name, run: run.id, step: place.key });
  state.lock = undefined;
  state.endedAt = decision.nowAtMost;
  place.setStatus(status);
  if (note) place.note(note);
  if (status === 'cancelled') run.cancelled = true;
  if (--frame.open === 0) run.openFrames -= 1;
}

/** Ends whatever in a block has not ended. It takes on the block's status, time and code. */
function haltInside(place: Place, halt: Halt): void {
  for (const child of place.children) {
    const shown = place.seen?.wait;
    if (shown && !child.seen) child.state.wait = { kind: shown.kind, dueAt: shown.dueAt, explanation: [] };
    haltStep(child, halt);
  }
}

/** Skips or cancels a step with all that is in it. */
export function haltStep(place: Place, halt: Halt): void {
  haltInside(place, halt);
  if (!hasEnded(place.status)) endStep(place, halt.status, halt.note);
}

/** Whether the steps after this one depend on its wait: they must not run early because it was cut short. */
function holdsItsList({ step, seen }: Place, { status }: Halt): boolean {
  return step.kind === 'delay' || step.kind === 'waitFor' || (status === 'cancelled' && seen?.wait?.kind === 'retry');
}

/** Skips or cancels a step's wait, and with it everything that the wait holds. */
export function haltWait(place: Place, halt: Halt): void {
  if (holdsItsList(place, halt)) place.state.halt = halt;
  haltStep(place, halt);
}

export function recordError({ run }: Turn, { code, message }: Note, step?: string): void {
  if ((run.errors ??= []).length < MAX_ERRORS) run.errors.push({ step, code, message });
}

/** Ends a step as failed, for a cause that is already on the run's record. */
export function endAsFailed(place: Place, cause: Note): void {
  const { step } = place;
  if (step.kind === 'later') return endStep(place, 'completed_with_errors', cause);
  if (!step.continueOnError) {
    place.state.halt ??= { status: 'skipped', note: { code: 'dependency_failed', message: `Step ${step.id} failed.` } };
  }
  endStep(place, 'failed', cause);
}

/** Fails a step before anything in it has run, or an action at any point. */
export function failStep(place: Place, cause: Note): void {
  const { step } = place;
  const notRun: Halt = { status: 'skipped', note: { code: 'not_run', message: `Step ${step.id} could not start.` } };
  recordError(place.turn, cause, place.key);
  haltInside(place, notRun);
  if (step.kind === 'delay') place.state.halt = notRun;
  endAsFailed(place, cause);
}
