import type { Instant } from '@morrow/time';
import { isAction } from '@morrow/workflow';
import type { Decision } from '../../decision.js';
import { scratchOf } from '../../scratch.js';
import { addressOf } from '../../state/timer.js';
import { hasEnded, type RunEdit, type RunStep } from '../run-edit.js';
import { openRun } from '../saving.js';
import { scopeOf } from '../scope.js';
import { expiryOf, readNotAfter } from '../steps/expiry.js';
import { operateOn, TOO_LATE, type Effect, type Operated, type Operation } from './operations.js';
import { fireTimer } from './wake.js';
import { followZoneRules } from './zone-rules.js';

const within = (runStep: RunStep): RunStep[] => runStep.children.flatMap((child) => [child, ...within(child)]);

/** Of a step that will be reached at an instant or later. */
function ownLimit(runStep: RunStep, reachedAt: Instant): Instant | undefined {
  const { step, edit } = runStep;
  const reference = step.wait?.from === 'run' ? edit.stepsBeganAt : reachedAt;
  const read = step.notAfter && readNotAfter(step.notAfter, scopeOf(runStep, reference), edit.settings);
  return read?.ok ? read.value : undefined;
}

/** The steps that could no longer begin once their wait ends at `dueAt`: its own, or else those in it and after it. */
function expiring(runStep: RunStep, dueAt: Instant): Effect[] {
  const passed = ({ step }: RunStep, at = Infinity): Effect[] =>
    at < dueAt ? [{ step: step.id, effect: 'expires', at }] : [];
  const { edit, step, parent } = runStep;
  const expiry = expiryOf(runStep);
  const limits = [expiry.ok ? expiry.value?.at : undefined, edit.run.deadline?.dueAt];
  const own = passed(runStep, Math.min(...limits.map((at) => at ?? Infinity)));
  if (own.length > 0) return own;
  const list = step.kind === 'later' ? [] : (parent?.children ?? edit.topLevel);
  const after = list.filter((other) => other.step.ordinal > step.ordinal && !other.step.needs);
  return [...within(runStep), ...after.flatMap((other) => [other, ...within(other)])]
    .filter(({ status }) => status === 'pending')
    .flatMap((other) => passed(other, ownLimit(other, dueAt)));
}

function effectOn({ step, status, seen }: RunStep): Omit<Effect, 'step'> | undefined {
  if (status === 'delayed') return { effect: 'waits', at: seen?.parked === 'wait' ? seen.wait?.dueAt : undefined };
  if (status === 'failed') return { effect: 'fails' };
  // A block or a bare delay does nothing of its own.
  if (!isAction(step.kind) && !['loop', 'repeat', 'stop'].includes(step.kind)) return undefined;
  if (status === 'pending') return { effect: 'follows' };
  return { effect: status === 'cancelled' || status === 'skipped' ? 'dropped' : 'starts' };
}

function changes(operated: RunStep, before: RunEdit): Effect[] {
  const ahead = hasEnded(operated.status) || operated.status === 'delayed' ? [] : within(operated);
  const touched = new Map([...operated.edit.reported.values(), ...ahead].map((runStep) => [runStep.key, runStep]));
  const effects = new Map<string, Effect>();
  for (const runStep of [...touched.values()].sort((a, b) => a.step.ordinal - b.step.ordinal)) {
    const { key, status, step } = runStep;
    const isNews =
      status === 'pending'
        ? ahead.some((other) => other.key === key)
        : key === operated.key || status !== before.runStep(key)?.status;
    const effect = isNews && effectOn(runStep);
    // The items of a loop count as one.
    if (effect) effects.set(`${step.id} ${effect.effect}`, { step: step.id, ...effect });
  }
  return [...effects.values()];
}

/** Makes the operation on a change set that is thrown away, and tells what became of the run's steps. */
export function tryOperation(decision: Decision, id: string, operation: Operation, isHeld = false): Operated {
  const { owner, step = '' } = addressOf(id);
  // As if intake had caught up, so that Run now is seen through.
  const scratch = scratchOf(decision, Infinity);
  const [before, edit] = [openRun(decision, owner), openRun(scratch, owner)];
  if (!before || !edit) return TOO_LATE;
  followZoneRules(edit);
  const answer = operateOn(edit, id, operation, isHeld);
  const runStep = edit.runStep(step);
  if (!answer.ok || !runStep) return answer;
  const intake = runStep.seen?.timers?.intake;
  if (intake) fireTimer(edit, { owner, step, slot: 'intake' }, intake);
  decision.changeSet.size += scratch.changeSet.size;
  return {
    ...answer,
    effects: answer.dueAt === undefined ? changes(runStep, before) : expiring(runStep, answer.dueAt),
  };
}
