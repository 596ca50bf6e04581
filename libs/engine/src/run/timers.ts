import type { Timer } from '@morrow/contracts';
import { addDuration, type Instant } from '@morrow/time';
import type { Armed, StepState } from '../state/run.js';
import { timerId, type ListedWait, type StepSlot } from '../state/timer.js';
import type { RunEdit, RunStep } from './run-edit.js';

/** Each wait of a step has an id of its own, so an operation meant for one never reaches the next. */
export function waitId({ edit, key, seen }: RunStep): string {
  const kind = seen?.wait?.kind ?? 'delay';
  const number = (kind === 'round' ? seen?.repeat?.begun : seen?.attempts) ?? 0;
  const slot = kind === 'waitFor' ? 'event' : kind === 'delay' || kind === 'collect' ? undefined : `${kind}-${number}`;
  return timerId({ owner: edit.run.id, step: key, slot });
}

export const idOf = (runStep: RunStep, slot: StepSlot): string =>
  slot === 'wait' ? waitId(runStep) : timerId({ owner: runStep.edit.run.id, step: runStep.key, slot });

/** Whether an event still in the backlog could change what this step does when its wait ends. */
export function listens({ edit: { run, workflow }, seen }: RunStep): boolean {
  const kind = seen?.wait?.kind;
  if (run.listens || kind === 'waitFor' || kind === 'collect') return true;
  return workflow.readsAttributes && run.subject !== undefined;
}

const ENDS_A_WAIT: ReadonlySet<StepSlot> = new Set(['wait', 'expiry', 'heard', 'intake']);

export const waitsForIntake = (runStep: RunStep, slot: StepSlot): boolean => ENDS_A_WAIT.has(slot) && listens(runStep);

const isListed = (slot: StepSlot): boolean => slot === 'wait' || slot === 'lock';

/** Once a pause has let go, an action that must still wait for its window or its queue waits like any other. */
function listedKind({ wait, attempts }: StepState, slot: StepSlot): ListedWait['kind'] | undefined {
  if (slot !== 'wait') return slot === 'lock' ? slot : undefined;
  if (wait?.kind !== 'paused') return wait?.kind;
  return (wait.held?.line as ListedWait['kind'] | undefined) ?? (attempts ? 'retry' : 'delay');
}

/** One that a pause or a lock holds stands at its step, and is due at no time. */
function countWait({ edit: { tally }, step }: RunStep, { dueAt, held }: Armed, change: number): void {
  if (held) tally.add(0, `at ${step.id}`, change);
  else tally.wait(step.id, dueAt, change);
}

export function arm(runStep: RunStep, slot: StepSlot, dueAt: Instant): void {
  disarm(runStep, slot);
  const { run, decision } = runStep.edit;
  const { state } = runStep;
  const generation = ++run.generation;
  const listening = waitsForIntake(runStep, slot);
  const held = slot === 'lock' || (slot === 'wait' && state.wait?.held) ? true : undefined;
  const armed: Armed = { generation, dueAt, listens: listening || undefined, held };
  (state.timers ??= {})[slot] = armed;
  const kind = listedKind(state, slot);
  if (isListed(slot)) countWait(runStep, armed, 1);
  decision.changeSet.arm({
    workspace: decision.workspace.name,
    id: idOf(runStep, slot),
    generation,
    dueAt,
    listens: listening || undefined,
    key: kind && state.wait?.queue?.line,
    silent: held ?? slot === 'attempt',
    held,
    wait: kind && { kind, run: run.id, workflow: run.workflow, step: runStep.step.id, subject: run.subject },
  });
}

export function disarm(runStep: RunStep, slot: StepSlot): void {
  const { timers } = runStep.seen ?? {};
  const armed = timers?.[slot];
  if (!timers || !armed) return;
  const { changeSet, workspace } = runStep.edit.decision;
  changeSet.disarm({
    workspace: workspace.name,
    id: idOf(runStep, slot),
    generation: armed.generation,
    dueAt: armed.dueAt,
  });
  if (isListed(slot)) countWait(runStep, armed, -1);
  timers[slot] = undefined;
}

const deadlineOf = ({ run, decision }: RunEdit): Pick<Timer, 'workspace' | 'id'> => ({
  workspace: decision.workspace.name,
  id: timerId({ owner: run.id, slot: 'deadline' }),
});

export function disarmDeadline(edit: RunEdit): void {
  const { deadline } = edit.run;
  if (deadline)
    edit.decision.changeSet.disarm({ ...deadlineOf(edit), generation: deadline.generation, dueAt: deadline.dueAt });
}

/** Sets the timer of the run's limit, unless it stands as it should. */
export function armDeadline(edit: RunEdit): void {
  const { run, workflow, decision } = edit;
  const dueAt = workflow.limits.run && addDuration(run.startedAt, workflow.limits.run, edit.settings);
  if (run.ended || (run.deadline?.dueAt === dueAt && run.deadline?.listens === run.listens)) return;
  disarmDeadline(edit);
  run.deadline = dueAt === undefined ? undefined : { generation: ++run.generation, dueAt, listens: run.listens };
  if (run.deadline) decision.changeSet.arm({ ...deadlineOf(edit), ...run.deadline });
}
