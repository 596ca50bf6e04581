// What is read again when a pause lets an action go: that which decided that it should begin when it fell due.
import type { Wait } from '../../state/run.js';
import { leaveLine } from '../lines/lines.js';
import type { RunStep } from '../run-edit.js';
import { scopeOf } from '../scope.js';
import { passesCondition } from '../steps/gates.js';
import { disarm } from '../timers.js';
import { readAgain, shutUntil } from '../waits/waits.js';

/** The step that this one came after: the last that it needs, the one before it, or else its block. */
function predecessorOf({ step, parent, edit, indexes }: RunStep): RunStep | undefined {
  const body = step.parent?.body;
  const list = body && 'steps' in body ? body.steps : edit.workflow.steps;
  const before = step.needs
    ? list.filter(({ id }) => step.needs?.steps.includes(id))
    : list.slice(0, list.indexOf(step)).filter(({ kind }) => kind !== 'later');
  const id = before.at(-1)?.id;
  return id === undefined ? parent : edit.runStep([id, ...indexes].join('.'));
}

/** The nearest step with a delay on the way to this one, which may be itself. */
export function lastDelayed(runStep: RunStep | undefined): RunStep | undefined {
  if (!runStep || runStep.step.kind === 'waitFor') return undefined;
  return runStep.step.wait && runStep.seen?.wait ? runStep : lastDelayed(predecessorOf(runStep));
}

/** Gives the wait the timing of the last delay. Its window counts only if the action fell due inside it. */
export function takeTiming(runStep: RunStep, wait: Wait): void {
  const delayed = lastDelayed(runStep);
  const timing = delayed?.step.wait?.timing.evaluate(scopeOf(delayed));
  if (!timing?.ok) return;
  wait.timing = timing.value;
  if (shutUntil(runStep, wait, wait.dueAt) !== undefined) wait.timing = { ...timing.value, window: undefined };
}

/** False when the action's own delay now gives another answer: it is then a delay again, or has ended. */
export function delayStands(runStep: RunStep): boolean {
  const { state, edit } = runStep;
  const { wait, delay } = state;
  if (!delay?.read || state.action || state.attempts) return true;
  disarm(runStep, 'wait');
  state.wait = delay;
  if (readAgain(runStep, 'wake')) {
    state.wait = wait;
    return true;
  }
  // The lock comes after the delay.
  if (state.lock) leaveLine(edit.decision, state.lock);
  state.lock = state.delay = state.released = state.startedAt = undefined;
  return false;
}

const hasDoneNothing = ({ status, seen }: RunStep): boolean =>
  (status === 'pending' || status === 'delayed' || status === 'skipped') && !seen?.attempts;

/** The action's `if`, and that of each block which it opens. What a block has done may well have made its `if` false. */
export function passesConditions(runStep: RunStep): boolean {
  const { parent, step, seen } = runStep;
  const opens =
    parent?.step.body.kind === 'block' &&
    parent.status === 'in_progress' &&
    !step.wait &&
    !seen?.attempts &&
    parent.children.every((child) => child.step === step || hasDoneNothing(child));
  return (!opens || passesConditions(parent)) && passesCondition(runStep);
}
