import { addDuration, type Instant } from '@morrow/time';
import { alarmId, type StepSlot } from '../state/alarm.js';
import type { Place } from './place.js';
import type { Turn } from './turn.js';

/** Each wait of a step has an id of its own, so an operation meant for one never reaches the next. */
export function waitId({ turn, key, seen }: Place): string {
  const kind = seen?.wait?.kind;
  const slot = kind === 'retry' ? `retry-${seen?.attempts}` : kind === 'waitFor' ? 'event' : undefined;
  return alarmId({ owner: turn.run.id, step: key, slot });
}

const idOf = (place: Place, slot: StepSlot): string =>
  slot === 'wait' ? waitId(place) : alarmId({ owner: place.turn.run.id, step: place.key, slot });

/** Whether an event still in the backlog could change what this step does when its wait ends. */
export function listens({ turn: { run, workflow }, seen }: Place): boolean {
  return (
    Boolean(run.listens) || seen?.wait?.kind === 'waitFor' || (workflow.readsAttributes && run.subject !== undefined)
  );
}

const ENDS_A_WAIT: ReadonlySet<StepSlot> = new Set(['wait', 'expiry', 'heard', 'intake']);

export const waitsForIntake = (place: Place, slot: StepSlot): boolean => ENDS_A_WAIT.has(slot) && listens(place);

export function arm(place: Place, slot: StepSlot, dueAt: Instant): void {
  disarm(place, slot);
  const { run, decision } = place.turn;
  const { state } = place;
  const generation = ++run.generation;
  const listening = waitsForIntake(place, slot);
  (state.alarms ??= {})[slot] = listening ? { generation, dueAt, listens: true } : { generation, dueAt };
  const kind = slot === 'wait' ? state.wait?.kind : undefined;
  if (slot === 'wait') place.turn.tally.wait(place.step.id, dueAt, 1);
  decision.draft.arm({
    workspace: decision.workspace.name,
    id: idOf(place, slot),
    generation,
    dueAt,
    listens: listening || undefined,
    key: kind && state.wait?.queue?.line,
    silent: slot === 'attempt',
    wait: kind && { kind, run: run.id, workflow: run.workflow, step: place.step.id, subject: run.subject },
  });
}

export function disarm(place: Place, slot: StepSlot): void {
  const { alarms } = place.seen ?? {};
  const armed = alarms?.[slot];
  if (!alarms || !armed) return;
  const { draft, workspace } = place.turn.decision;
  draft.disarm({ workspace: workspace.name, id: idOf(place, slot), generation: armed.generation, dueAt: armed.dueAt });
  if (slot === 'wait') place.turn.tally.wait(place.step.id, armed.dueAt, -1);
  alarms[slot] = undefined;
}

/** Sets the alarm of the run's limit, unless it stands where it should. */
export function armDeadline({ run, workflow, decision: { draft, workspace }, settings }: Turn): void {
  if (!workflow.limits.run || run.ended) return;
  const dueAt = addDuration(run.startedAt, workflow.limits.run, settings);
  if (run.deadline?.dueAt === dueAt) return;
  const alarm = { workspace: workspace.name, id: alarmId({ owner: run.id, slot: 'deadline' }) };
  if (run.deadline) draft.disarm({ ...alarm, generation: run.deadline.generation, dueAt: run.deadline.dueAt });
  run.deadline = { generation: ++run.generation, dueAt, listens: run.listens };
  draft.arm({ ...alarm, ...run.deadline });
}
