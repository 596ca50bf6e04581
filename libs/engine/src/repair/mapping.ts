// Whether the steps that a run has reached have a place in another version.
import type { Note, StepStatus } from '@morrow/contracts';
import type { Step, Workflow } from '@morrow/workflow';
import { idsOf } from '../run/definitions/numbering.js';
import { lineageOf } from '../run/definitions/replay.workflow.js';
import { hasEnded, stepsWithin, type RunEdit, type RunStep } from '../run/run-edit.js';

/** The id of the loop whose items hold a step's state. */
const loopOf = (step: Step): string | undefined => lineageOf(step.parent).find(({ kind }) => kind === 'loop')?.id;

/** The loops and repeats around a step, each of which adds to its key. */
export const turnsOf = (step: Step): string =>
  lineageOf(step.parent)
    .flatMap(({ id, kind }) => (kind === 'loop' || kind === 'repeat' ? id : []))
    .join();

const placeOf = (step: Step): string =>
  lineageOf(step.parent)
    .map(({ id, kind }) => (kind === 'loop' || kind === 'repeat' ? `${id}[${kind}]` : id))
    .join();

/** Something will come for it: a timer, its turn, a result, or a resume. */
const isUnderWay = ({ seen }: RunStep): boolean =>
  seen !== undefined && (!hasEnded(seen.status) || seen.sentAt !== undefined);

function whyNotCarried({ step, seen }: RunStep, target: Step | undefined): Note | undefined {
  const because = (code: string, why: string): Note => ({ code, message: `The run is at step ${step.id}, ${why}.` });
  if (!target) return because('step_removed', 'which that version does not have');
  if (placeOf(target) !== placeOf(step)) return because('step_moved', 'which that version has in another block');
  // Until its body begins, only whether it holds up its list is settled.
  const isSettled = seen?.startedAt !== undefined || step.kind === 'later' || target.kind === 'later';
  if (isSettled && target.kind !== step.kind)
    return because('step_changed', `which that version changes from ${step.kind} to ${target.kind}`);
  if (seen?.lock && stepsWithin(target).some((inner) => inner !== target && inner.lock))
    return because('step_changed', 'whose lock it has, and that version takes another inside it');
  return undefined;
}

/** Every step that the run has reached, also those that an earlier move has removed, with the loop that it was in. */
export function* reached(edit: RunEdit): Generator<{ id: string; loop?: string; status: StepStatus }> {
  const ids = edit.run.numbering ?? idsOf(edit.workflow);
  const frames = [...edit.allFrames()].map(([key, frame]) => [key.split('.', 1)[0], frame] as const);
  for (const [loop, { steps }] of [[undefined, edit.run.root] as const, ...frames]) {
    for (const [ordinal, { status }] of Object.entries(steps))
      if (status !== 'pending') yield { id: ids[Number(ordinal)] ?? '', loop, status };
  }
}

/** A step that has run would run again under another key. */
function changedLoop(edit: RunEdit, target: Workflow): Note | undefined {
  for (const { id, loop } of reached(edit)) {
    const step = target.stepsById.get(id);
    if (step && (loopOf(step) !== loop || turnsOf(step) !== turnsOf(edit.workflow.stepsById.get(id) ?? step)))
      return {
        code: 'step_moved',
        message: `The run has reached step ${id}, which that version has in another loop or repeat.`,
      };
  }
  return undefined;
}

/** Items that are through would never run a step that joins their loop. */
function joinedLoop(edit: RunEdit, target: Workflow): Note | undefined {
  const begun = new Set([...edit.allFrames().keys()].map((key) => key.split('.', 1)[0]));
  const joining = target.allSteps.find((step) => {
    const before = lineageOf(edit.workflow.stepsById.get(step.id)).map(({ id }) => id);
    return before.length > 0 && lineageOf(step).some(({ id }) => begun.has(id) && !before.includes(id));
  });
  return joining && { code: 'step_passed', message: `That version has step ${joining.id} in a loop that has begun.` };
}

export function whyNotMapped(edit: RunEdit, runSteps: readonly RunStep[], target: Workflow): Note | undefined {
  for (const runStep of runSteps.filter(isUnderWay)) {
    const reason = whyNotCarried(runStep, target.stepsById.get(runStep.step.id));
    if (reason) return reason;
  }
  return changedLoop(edit, target) ?? joinedLoop(edit, target);
}
