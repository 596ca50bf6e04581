import type { Instant } from '@morrow/time';
import { PAGE, type Decision } from '../decision.js';
import { noteEffect } from '../effects.js';
import { cancelRun, withRun } from '../run/run-end.js';
import type { Cause } from '../state/collections.js';

/** Cancels runs that a subject had when an event deleted it. False if some may be left for another decision. */
export function cancelRunsOf(decision: Decision, subject: string, cause: Cause & { acceptedAt: Instant }): boolean {
  const { changeSet, workspace, effort } = decision;
  const stored = changeSet.source.runsOf(workspace.name, subject, cause.acceptedAt, PAGE);
  const fresh = [...changeSet.runs.values()].flatMap(({ workspace: owner, run, runStart }) =>
    runStart && owner === workspace.name && run.subject === subject && run.startedAt <= cause.acceptedAt ? run.id : [],
  );
  for (const [index, id] of [...stored, ...fresh].entries()) {
    if (index > 0 && effort.isSpent) return false;
    withRun(decision, id, (edit) => {
      if (edit.run.ended) return;
      cancelRun(edit, { code: 'cancelled', message: 'The subject was deleted.' });
      noteEffect(decision, cause, { code: 'cancelled', workflow: edit.run.workflow, run: id });
    });
  }
  return stored.length < PAGE;
}
