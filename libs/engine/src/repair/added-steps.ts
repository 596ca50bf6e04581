// Between decisions no pending step is ready. So one that is ready after a move lies before the point that its run has reached.
import type { Note } from '@morrow/contracts';
import { resolveTiming, type Instant } from '@morrow/time';
import type { Workflow } from '@morrow/workflow';
import { hasEnded, stepsWithin, type RunEdit, type RunStep } from '../run/run-edit.js';
import { scopeOf } from '../run/scope.js';
import { begin } from '../run/steps/flow.js';
import { listBeganAt, readinessOf } from '../run/steps/order.js';
import { haltStep } from '../run/steps/step-end.js';
import { timingContext } from '../run/waits/waits.js';
import type { Halt } from '../state/run.js';

const ADDED: Halt = {
  status: 'skipped',
  note: { code: 'added', message: 'It was added when the run had already passed its place.' },
};

const countOpen = (list: readonly RunStep[]): number =>
  list.reduce((sum, { status, children }) => sum + Number(!hasEnded(status)) + countOpen(children), 0);

/** After the steps of a frame have been exchanged or reopened. `list` is its top level. */
export function recount(list: readonly RunStep[]): void {
  const [first] = list;
  if (!first) return;
  const { edit, frame } = first;
  const open = countOpen(list);
  edit.run.openFrames += Number(open > 0) - Number(frame.open > 0);
  frame.open = open;
  edit.changedFrames.add(frame);
}

const wasTurnedAway = ({ status }: RunStep): boolean => ['skipped', 'cancelled', 'failed'].includes(status);

/** Whether it would have been waiting still, had the run had it from the start. A `later` block outlives its list. */
function wouldStillWait(runStep: RunStep, readyAt: Instant, isPassed: boolean): boolean {
  const { step, edit, lineage } = runStep;
  if (!step.wait || (step.kind === 'later' ? lineage.some(wasTurnedAway) : isPassed)) return false;
  const reference = step.wait.from === 'run' ? edit.stepsBeganAt : readyAt;
  const timing = step.wait.timing.evaluate(scopeOf(runStep, reference));
  const resolution = timing.ok ? resolveTiming(timing.value, timingContext(runStep, reference)) : timing;
  return resolution.ok && resolution.at > edit.now;
}

interface Walk {
  /** The version that the run had, whose steps must be neither lost nor hurried. */
  before?: Workflow;
  changes: string[];
}

/** `isOver`: nothing waits for this list any more. */
function passList(walk: Walk, list: readonly RunStep[], since: Instant, isOver: boolean): Note | undefined {
  for (let moved = true; moved;) {
    moved = false;
    for (const [index, runStep] of list.entries()) {
      const readiness = runStep.seen ? undefined : readinessOf(runStep, list[index - 1], list, since);
      if (runStep.seen || !(readiness || isOver)) continue;
      moved = true;
      const { step, frame } = runStep;
      const owed = stepsWithin(step).find(({ id, ordinal }) => walk.before?.stepsById.has(id) && !frame.steps[ordinal]);
      if (owed) {
        const message = `Step ${owed.id} is still to come, and that version has it at a place which the run has passed.`;
        return { code: 'step_passed', message };
      }
      const { readyAt, halt }: { readyAt?: Instant; halt?: Halt } = readiness ?? {};
      const isPassed = isOver || list.slice(index + 1).some(({ seen }) => seen);
      if (readyAt !== undefined && wouldStillWait(runStep, readyAt, isPassed)) {
        begin(runStep, readyAt);
        walk.changes.push(`Step ${runStep.key} is new, and begins to wait.`);
        continue;
      }
      Object.assign(runStep.state, { passedAt: readyAt, halt: step.needs ? undefined : halt });
      haltStep(runStep, halt ?? ADDED);
      walk.changes.push(`Step ${runStep.key} is new, and is skipped: the run has passed its place.`);
    }
  }
  return undefined;
}

/** `since` is absent for a list that has not begun. */
function passWithin(walk: Walk, list: readonly RunStep[], since?: Instant, isOver = false): Note | undefined {
  let reason = since === undefined ? undefined : passList(walk, list, since, isOver);
  for (const runStep of list) {
    const { seen, status, children, items } = runStep;
    const isBetweenRounds = seen?.repeat !== undefined && seen.parked !== undefined;
    reason ??= passWithin(walk, children, listBeganAt(runStep) ?? seen?.endedAt, hasEnded(status) || isBetweenRounds);
    for (const item of items) {
      if (item[0]?.frame.open) reason ??= passWithin(walk, item, seen?.startedAt, item[0].frame.through);
    }
  }
  return reason;
}

/** Then none of its written steps has been reached, whatever they need. */
const isCollecting = ({ topLevel: [first] }: RunEdit): boolean =>
  first?.seen?.collect !== undefined && !hasEnded(first.status);

/** Skips the new steps that would otherwise begin at once. Answers why not, if that would take an old one with it. */
export const passAddedSteps = (edit: RunEdit, changes: string[], before?: Workflow): Note | undefined =>
  passWithin({ before, changes }, edit.topLevel, isCollecting(edit) ? undefined : edit.stepsBeganAt);
