// The one way in which failed work goes on. A resume brings its run back, and a replay makes a run of one action.
import type { Note, Original } from '@morrow/contracts';
import { formatInstant } from '@morrow/time';
import type { RunEdit, RunStep } from '../run/run-edit.js';
import { cancelRun, finishEdit } from '../run/run-end.js';
import { advanceRun } from '../run/steps/flow.js';
import { passesExpiry, passesSwitches } from '../run/steps/gates.js';
import { armDeadline } from '../run/timers.js';
import { listenForCancels } from '../run/waits/listening.js';
import { digest } from '../state/collections.js';

/** The run in which the work first failed. */
type First = Pick<Original, 'version' | 'startedAt' | 'cancelled'>;

const CANCELS = new Set(['cancelled', 'cancelled_by_event', 'replaced', 'subject_deleted', 'workflow_deleted']);

/** Among the notes of a run, that which says why it was cancelled. */
export const cancelIn = (notes: readonly Note[]): Note | undefined => notes.find(({ code }) => CANCELS.has(code));

export function whyCancelled({ run, decision }: RunEdit, first: First): Note | undefined {
  const { workspace, collections } = decision;
  if (first.version > 0 && first.version < (workspace.workflows.get(run.workflow)?.firstVersion ?? Infinity)) {
    return { code: 'workflow_deleted', message: 'The workflow was deleted.' };
  }
  if (run.subject === undefined) return first.cancelled;
  collections.subjects().hold(run.subject);
  // Events are stamped to the next whole millisecond.
  const isDeleted = first.startedAt <= (collections.deletions().get(digest(run.subject)) ?? -Infinity) + 1;
  return isDeleted ? { code: 'subject_deleted', message: 'The subject was deleted.' } : first.cancelled;
}

/** Sets the run's limit, and objects if that has passed. */
export function watchLimit(edit: RunEdit): Note | undefined {
  armDeadline(edit);
  const { dueAt = Infinity } = edit.run.deadline ?? {};
  if (dueAt > edit.now) return undefined;
  return { code: 'deadline', message: `The run would have reached its limit at ${formatInstant(dueAt)}.` };
}

/** A switch can be turned on again, so it holds back all. Steps that have expired hold back only themselves. */
function whyStopped(failed: readonly RunStep[]): Note | undefined {
  const notes = failed.flatMap((runStep) =>
    passesSwitches(runStep) && passesExpiry(runStep) ? [] : (runStep.seen?.notes.slice(-1) ?? []),
  );
  return notes.find(({ code }) => code === 'not_live') ?? (notes.length === failed.length ? notes[0] : undefined);
}

/** Lets a run go on at its failed steps, which are pending, and saves it. Answers what held it back, if anything did. */
export function takeUp(edit: RunEdit, failed: readonly RunStep[], first?: First): Note | undefined {
  const { run } = edit;
  const cancelled = first && whyCancelled(edit, first);
  if (cancelled) cancelRun(edit, cancelled);
  else if (!run.ended) listenForCancels(edit, run.cancelOn, true);
  const held = run.ended ? run.notes.at(-1) : (watchLimit(edit) ?? whyStopped(failed));
  advanceRun(edit);
  finishEdit(edit);
  return held;
}
