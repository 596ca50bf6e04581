import type { Note, Repaired } from '@morrow/contracts';
import { sharingBudget } from '@morrow/workflow';
import { Decision } from '../decision.js';
import { ChangeSet } from '../state/change-set.js';
import type { Source } from '../state/source.js';

const MOST_CHANGES = 20;

export const refusal = (run: string, { code, message }: Note): Repaired => ({ run, refused: { code, message } });

/** The state as a change set has left it. */
const viewOf = (changeSet: ChangeSet): Source => ({
  hold: (...name) => changeSet.source.hold(...name),
  run: (...id) => changeSet.runText(...id),
  runStart: (...id) => changeSet.runStart(...id),
  runsOf: (...subject) => changeSet.source.runsOf(...subject),
  version: (...id) => changeSet.source.version(...id),
  entry: (...key) => changeSet.entry(...key),
  page: (...place) => changeSet.page(...place),
});

/**
 * A repair may find its obstacle when it has changed much already. So it is first made on a change set that is thrown away,
 * which is also all that a dry run does.
 */
export function tried(decision: Decision, dryRun: boolean | undefined, repair: (on: Decision) => Repaired): Repaired {
  const { changeSet, workspace, now, environment } = decision;
  const scratch = new ChangeSet(viewOf(changeSet));
  const answer = sharingBudget(() => repair(new Decision(scratch, workspace, now, environment)));
  if (dryRun || !answer.changes) changeSet.size += scratch.size;
  else if (!repair(decision).changes) throw new Error(`The run ${answer.run} was refused after its trial had passed.`);
  return { ...answer, changes: answer.changes?.slice(0, MOST_CHANGES) };
}
