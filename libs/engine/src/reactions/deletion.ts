import { SUBJECT_DELETED } from '@morrow/contracts';
import type { Instant } from '@morrow/time';
import { PAGE, type Decision } from '../decision.js';
import { noteEffect } from '../effects.js';
import { cancelRun, withRun } from '../run/run-end.js';
import type { Cause } from '../state/collections.js';

const REASON = 'The subject was deleted.';

/**
 * Cancels runs that a subject had when an event deleted it, except those that an earlier deletion started. Says how many,
 * and whether some may be left for another decision.
 */
export function cancelRunsOf(
  decision: Decision,
  subject: string,
  cause: Cause & { acceptedAt: Instant },
): { count: number; hasMore: boolean } {
  const { changeSet, workspace, effort } = decision;
  const stored = changeSet.source.runsOf(workspace.name, subject, cause.acceptedAt, PAGE);
  const fresh = [...changeSet.runs.values()].flatMap(({ workspace: owner, run, runStart }) =>
    runStart && owner === workspace.name && run.subject === subject && run.startedAt <= cause.acceptedAt ? run.id : [],
  );
  let count = 0;
  for (const id of [...stored, ...fresh]) {
    if (count > 0 && effort.isSpent) return { count, hasMore: true };
    withRun(decision, id, (edit) => {
      if (edit.run.ended || edit.runStart.event.type === SUBJECT_DELETED) return;
      cancelRun(edit, { code: 'cancelled', message: REASON });
      noteEffect(decision, cause, { code: 'cancelled', workflow: edit.run.workflow, run: id, detail: REASON });
      count += 1;
    });
  }
  return { count, hasMore: count > 0 && stored.length === PAGE };
}
