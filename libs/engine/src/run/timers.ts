import { addDuration, type Instant } from '@morrow/time';
import { timerId, type StepSlot } from '../state/timer.js';
import type { RunEdit, RunStep } from './run-edit.js';

/** Each wait of a step has an id of its own, so an operation meant for one never reaches the next. */
export function waitId({ edit, key, seen }: RunStep): string {
  const kind = seen?.wait?.kind;
  const slot = kind === 'retry' ? `retry-${seen?.attempts}` : kind === 'waitFor' ? 'event' : undefined;
  return timerId({ owner: edit.run.id, step: key, slot });
}

const idOf = (runStep: RunStep, slot: StepSlot): string =>
  slot === 'wait' ? waitId(runStep) : timerId({ owner: runStep.edit.run.id, step: runStep.key, slot });

/** Whether an event still in the backlog could change what this step does when its wait ends. */
export function listens({ edit: { run, workflow }, seen }: RunStep): boolean {
  return (
    Boolean(run.listens) || seen?.wait?.kind === 'waitFor' || (workflow.readsAttributes && run.subject !== undefined)
  );
}

const ENDS_A_WAIT: ReadonlySet<StepSlot> = new Set(['wait', 'expiry', 'heard', 'intake']);

export const waitsForIntake = (runStep: RunStep, slot: StepSlot): boolean => ENDS_A_WAIT.has(slot) && listens(runStep);

export function arm(runStep: RunStep, slot: StepSlot, dueAt: Instant): void {
  disarm(runStep, slot);
  const { run, decision } = runStep.edit;
  const { state } = runStep;
  const generation = ++run.generation;
  const listening = waitsForIntake(runStep, slot);
  (state.timers ??= {})[slot] = listening ? { generation, dueAt, listens: true } : { generation, dueAt };
  const kind = slot === 'wait' ? state.wait?.kind : undefined;
  if (slot === 'wait') runStep.edit.tally.wait(runStep.step.id, dueAt, 1);
  decision.changeSet.arm({
    workspace: decision.workspace.name,
    id: idOf(runStep, slot),
    generation,
    dueAt,
    listens: listening || undefined,
    key: kind && state.wait?.queue?.line,
    silent: slot === 'attempt',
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
  if (slot === 'wait') runStep.edit.tally.wait(runStep.step.id, armed.dueAt, -1);
  timers[slot] = undefined;
}

/** Sets the timer of the run's limit, unless it stands where it should. */
export function armDeadline({ run, workflow, decision: { changeSet, workspace }, settings }: RunEdit): void {
  if (!workflow.limits.run || run.ended) return;
  const dueAt = addDuration(run.startedAt, workflow.limits.run, settings);
  if (run.deadline?.dueAt === dueAt) return;
  const timer = { workspace: workspace.name, id: timerId({ owner: run.id, slot: 'deadline' }) };
  if (run.deadline) changeSet.disarm({ ...timer, generation: run.deadline.generation, dueAt: run.deadline.dueAt });
  run.deadline = { generation: ++run.generation, dueAt, listens: run.listens };
  changeSet.arm({ ...timer, ...run.deadline });
}
