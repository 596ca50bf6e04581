import { ACTION_BITS, type RunRecord, type StepRecord } from '@morrow/contracts';
import { isAction, type Step } from '@morrow/workflow';
import { isForAttempt, type Frame, type Run } from '../../state/run.js';
import { childrenInFrame, hasEnded, statusOf, type RunEdit, type RunStep } from '../run-edit.js';
import { waitId } from '../timers.js';

const UNFINISHED = ACTION_BITS.pending | ACTION_BITS.delayed | ACTION_BITS.in_progress;

export const headOf = ({ runStart, settings }: RunEdit): NonNullable<Run['spilled']> => ({
  eventType: runStart.event.type,
  timezone: settings.timezone ?? 'UTC',
});

export function runRecord(run: Run, eventId: string, { eventType, timezone }: NonNullable<Run['spilled']>): RunRecord {
  return {
    id: run.id,
    workflow: run.workflow,
    version: run.version,
    status: statusOf(run),
    subject: run.subject,
    eventId,
    eventType,
    timezone,
    startedAt: run.startedAt,
    endedAt: run.ended?.at,
    test: run.test && true,
    notes: run.notes,
  };
}

export function stepRecord(runStep: RunStep): StepRecord {
  const { step, seen } = runStep;
  const delayedBy = hasEnded(runStep.status) ? undefined : runStep.lineage.find(({ status }) => status === 'delayed');
  const waits = delayedBy?.seen?.parked === 'wait';
  const past = isForAttempt(seen?.wait) ? seen?.delay : seen?.wait;
  const own = seen?.parked === 'wait' ? seen.wait : past;
  return {
    key: runStep.key,
    id: step.id,
    ordinal: step.ordinal,
    indexes: [...runStep.indexes],
    parent: seen?.was ? seen.was.parent : step.parent?.id,
    kind: (seen?.was ?? step).kind,
    sentence: (seen?.was ?? step).sentence,
    status: delayedBy ? 'delayed' : runStep.status,
    notes: seen?.notes ?? [],
    wait: waits ? waitId(delayedBy) : undefined,
    dueAt: delayedBy ? (waits ? delayedBy.seen?.wait?.dueAt : undefined) : own?.dueAt,
    explanation: own?.explanation,
    latenessMs: past?.latenessMs,
    expiries: seen?.expiries,
    startedAt: seen?.startedAt,
    endedAt: seen?.endedAt,
    inRound:
      (runStep.indexes.length > 0 && runStep.parent?.lineage.some(({ step }) => step.kind === 'repeat')) || undefined,
  };
}

/** Those of the places, and of the steps inside them that share their frame. */
export const stepRecords = (lineEntries: readonly RunStep[]): StepRecord[] =>
  lineEntries.flatMap((runStep) => [stepRecord(runStep), ...stepRecords(runStep.children)]);

function bitsIn(frame: Frame, steps: readonly Step[], isDelayed: boolean): number {
  let bits = 0;
  for (const step of steps) {
    const own = frame.steps[step.ordinal]?.status ?? 'pending';
    const status = isDelayed && !hasEnded(own) ? 'delayed' : own;
    bits |= isAction(step.kind) ? ACTION_BITS[status] : bitsIn(frame, childrenInFrame(step), status === 'delayed');
  }
  return bits;
}

/** A run with a loop may keep a bit that no longer holds. */
export function actionBits({ run, workflow }: RunEdit): number {
  const { itemActions = 0 } = run;
  return bitsIn(run.root, workflow.steps, false) | (run.ended ? itemActions & ~UNFINISHED : itemActions);
}
