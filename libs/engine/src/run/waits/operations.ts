import { resolveTiming, type Instant, type Timing } from '@morrow/time';
import type { Failure } from '@morrow/workflow';
import type { Decision } from '../../decision.js';
import type { Wait } from '../../state/run.js';
import { addressOf, heldId } from '../../state/timer.js';
import type { RunEdit, RunStep } from '../run-edit.js';
import { enforceLimits, withRun } from '../run-end.js';
import { carryOn } from '../steps/flow.js';
import { haltWait, leaveQueue } from '../steps/step-end.js';
import { idOf, waitId } from '../timers.js';
import { stopFollowing } from './following.js';
import { moveWait, timingContext } from './waits.js';
import { endEarly } from './wake.js';

export type Operation = { verb: 'cancel' } | { verb: 'run-now' } | { verb: 'reschedule'; timing: Timing };

/**
 * `starts` at once; `follows` in its turn, inside a block that starts; `waits` until `at`; `dropped`: cancelled or skipped;
 * `fails` before it can begin; `expires`: its `notAfter` or the run's limit, `at`, comes before the wait's new end.
 */
export const EFFECTS = ['starts', 'follows', 'waits', 'dropped', 'fails', 'expires'] as const;

/** What an operation would do to one step of the run. */
export interface Effect {
  step: string;
  effect: (typeof EFFECTS)[number];
  at?: Instant;
}

/** Only a dry run has `effects`. */
export type Operated = { ok: true; dueAt?: Instant; effects?: Effect[] } | Failure;

export const TOO_LATE: Failure = { ok: false, code: 'too_late', message: 'The wait has already ended.' };

function reschedule(runStep: RunStep, wait: Wait, timing: Timing): Operated {
  const { decision, run } = runStep.edit;
  const resolution = resolveTiming(timing, timingContext(runStep, decision.nowAtMost));
  if (!resolution.ok) return resolution;
  const { dueAt, explanation } = resolution;
  leaveQueue(runStep);
  stopFollowing(runStep);
  const why = 'It was rescheduled';
  const slot = wait.kind === 'round' ? wait.slot : undefined;
  moveWait(runStep, { kind: wait.kind, dueAt: wait.dueAt, explanation, slot }, dueAt, { code: 'rescheduled', why });
  if (run.call && wait.kind === 'delay') run.call.dueAt = dueAt;
  return { ok: true, dueAt };
}

const CANCELLED = { status: 'cancelled', note: { code: 'cancelled', message: 'The wait was cancelled.' } } as const;

/** As with a retry, the steps after it counted on the action, and end with it. */
function cancelHeld(runStep: RunStep, { verb }: Operation, when: string): Operated {
  if (verb !== 'cancel')
    return { ok: false, code: 'held', message: `The step goes on ${when}. It can only be cancelled.` };
  if (runStep.step.kind !== 'later') runStep.state.halt = CANCELLED;
  haltWait(runStep, CANCELLED);
  carryOn(runStep);
  return { ok: true };
}

function apply(runStep: RunStep, wait: Wait, operation: Operation): Operated {
  if (wait.held) return cancelHeld(runStep, operation, 'when its pause lets it');
  if (operation.verb === 'reschedule') return reschedule(runStep, wait, operation.timing);
  if (operation.verb === 'cancel') {
    haltWait(runStep, CANCELLED);
  } else {
    runStep.note({ code: 'run_now', message: 'The wait was ended early with Run now.' });
    endEarly(runStep);
  }
  carryOn(runStep);
  return { ok: true };
}

/** Operations and the timer race on the run: whichever comes second finds that the wait is over. */
export function operateOn(edit: RunEdit, id: string, operation: Operation, isHeld: boolean): Operated {
  const { owner, step = '' } = addressOf(id);
  enforceLimits(edit);
  const runStep = edit.runStep(step);
  if (
    isHeld &&
    runStep?.status === 'in_progress' &&
    id === heldId({ run: owner, step, number: runStep.seen?.attempts ?? 0 })
  ) {
    return cancelHeld(runStep, operation, 'as soon as it has room');
  }
  if (runStep?.seen?.parked === 'lock' && id === idOf(runStep, 'lock'))
    return cancelHeld(runStep, operation, 'when it has its lock');
  const wait = runStep?.seen?.parked === 'wait' && waitId(runStep) === id ? runStep.state.wait : undefined;
  return runStep && wait ? apply(runStep, wait, operation) : TOO_LATE;
}

export const operate = (decision: Decision, id: string, operation: Operation, isHeld = false): Operated =>
  withRun(decision, addressOf(id).owner, (edit) => operateOn(edit, id, operation, isHeld)) ?? TOO_LATE;
