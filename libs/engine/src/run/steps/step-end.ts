import type { Note, StepStatus } from '@morrow/contracts';
import { isForAttempt, type Halt } from '../../state/run.js';
import { leaveLine } from '../lines/lines.js';
import { hasEnded, type RunEdit, type RunStep } from '../run-edit.js';
import { disarm } from '../timers.js';
import { stopFollowing } from '../waits/following.js';

const MAX_ERRORS = 20;

/** Takes a step off every index and line that it is on while it waits. */
export function unpark(runStep: RunStep): void {
  const { state, edit } = runStep;
  const { decision, run } = edit;
  for (const slot of ['wait', 'expiry', 'heard', 'intake', 'lock'] as const) disarm(runStep, slot);
  stopFollowing(runStep);
  if (state.wait && decision.workspace.pauses) state.wait.left ??= state.wait.queue;
  leaveQueue(runStep);
  leavePause(runStep);
  stopListening(runStep);
  stopCollecting(runStep);
  forgetTiming(runStep);
  state.parked = undefined;
  if (state.status === 'delayed' && !run.ended) runStep.setStatus('in_progress');
}

export function stopListening({ state, edit }: RunStep): void {
  const { matchKeys = [], key = '' } = state.listener ?? {};
  for (const matchKey of matchKeys) if (matchKey !== null) edit.decision.collections.listeners(matchKey).remove(key);
  state.listener = undefined;
}

/** No further event finds the run. */
export function stopCollecting({ state: { collect }, edit }: RunStep): void {
  if (collect?.key === undefined) return;
  edit.decision.collections.collecting().remove(collect.key);
  collect.key = undefined;
}

export function leaveQueue({ state: { wait }, edit }: RunStep): void {
  if (!wait?.queue) return;
  leaveLine(edit.decision, wait.queue);
  wait.queue = undefined;
}

export function leavePause({ state: { wait }, edit }: RunStep): void {
  if (!wait?.held) return;
  leaveLine(edit.decision, wait.held);
  wait.held = undefined;
}

/** While there are pauses, a wait that has ended keeps its reading: one may hold its action until the answer is another. */
export function forgetTiming({ state: { wait }, edit }: RunStep): void {
  if (wait && !edit.decision.workspace.pauses) wait.read = wait.timing = undefined;
}

/** Ends a step, and nothing else: the caller lets its list go on. */
export function endStep(runStep: RunStep, status: StepStatus, note?: Note): void {
  const { state, frame, edit } = runStep;
  const { run, decision } = edit;
  if (state.parked) unpark(runStep);
  disarm(runStep, 'items');
  if (state.lock) {
    // What the lock guards may still be under way at the receiver.
    if (run.ended && run.busy > 0) (run.keptLocks ??= []).push(state.lock);
    else leaveLine(decision, state.lock);
  }
  if (state.sentAt === undefined) state.action = state.timers = undefined;
  else decision.changeSet.withdrawals.push({ workspace: decision.workspace.name, run: run.id, step: runStep.key });
  if (runStep.step.outputIsRead && !state.hasOutput && run.hasCollections && runStep.repeatAround)
    decision.collections.outputs(run.id).remove(runStep.outputKey);
  state.lock = undefined;
  state.endedAt = decision.nowAtMost;
  runStep.setStatus(status);
  if (note) runStep.note(note);
  if (status === 'cancelled') run.cancelled = true;
  if (--frame.open === 0) run.openFrames -= 1;
}

/** Ends whatever in a block has not ended. It takes on the block's status, time and code. */
function haltInside(runStep: RunStep, halt: Halt): void {
  for (const child of runStep.children) {
    const shown = runStep.seen?.wait;
    if (shown && !child.seen) child.state.wait = { kind: shown.kind, dueAt: shown.dueAt, explanation: [] };
    haltStep(child, halt);
  }
  // Only a resumed loop can be turned away with items open. Those of a run that has ended are seen to apart.
  if (runStep.seen?.loop?.open && !runStep.edit.run.ended)
    for (const inner of runStep.items.flat()) haltStep(inner, halt);
}

/** Skips or cancels a step with all that is in it. */
export function haltStep(runStep: RunStep, halt: Halt): void {
  haltInside(runStep, halt);
  if (!hasEnded(runStep.status)) endStep(runStep, halt.status, halt.note);
}

/** Whether the steps after this one depend on its wait: they must not run early because it was cut short. */
function holdsItsList({ step, seen }: RunStep, { status }: Halt): boolean {
  if (step.kind === 'delay' || step.kind === 'waitFor' || step.kind === 'collect') return true;
  return status === 'cancelled' && (isForAttempt(seen?.wait) || seen?.wait?.kind === 'round');
}

/** Skips or cancels a step's wait, and with it everything that the wait holds. */
export function haltWait(runStep: RunStep, halt: Halt): void {
  if (holdsItsList(runStep, halt)) runStep.state.halt = halt;
  haltStep(runStep, halt);
}

export function recordError({ run }: RunEdit, { code, message }: Note, step?: string): void {
  if ((run.errors ??= []).length < MAX_ERRORS) run.errors.push({ step, code, message });
}

/** Ends a step as failed, for a cause that is already on the run's record. */
function endAsFailed(runStep: RunStep, cause: Note): void {
  const { step } = runStep;
  if (step.kind === 'later') return endStep(runStep, 'completed_with_errors', cause);
  if (!step.continueOnError) {
    runStep.state.halt ??= {
      status: 'skipped',
      note: { code: 'dependency_failed', message: `Step ${step.id} failed.` },
    };
  }
  endStep(runStep, 'failed', cause);
}

/** Fails a block or a repeat for a step in it. */
export function failFor(around: RunStep, failed: RunStep): void {
  endAsFailed(around, { code: failed.seen?.notes.at(-1)?.code ?? 'failed', message: `Step ${failed.step.id} failed.` });
}

/** Fails a step before anything in it has run, or an action at any point. */
export function failStep(runStep: RunStep, cause: Note): void {
  const { step } = runStep;
  const notRun: Halt = { status: 'skipped', note: { code: 'not_run', message: `Step ${step.id} could not start.` } };
  recordError(runStep.edit, cause, runStep.key);
  haltInside(runStep, notRun);
  if (step.kind === 'delay' || step.kind === 'collect') runStep.state.halt = notRun;
  endAsFailed(runStep, cause);
}
