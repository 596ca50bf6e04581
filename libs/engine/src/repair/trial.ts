import type { Note, Repaired } from '@morrow/contracts';
import type { Instant } from '@morrow/time';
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

/** The same decision on a change set that is thrown away. */
export const scratchOf = ({ changeSet, workspace, now, environment }: Decision, caughtUpTo?: Instant): Decision =>
  new Decision(new ChangeSet(viewOf(changeSet)), workspace, now, environment, caughtUpTo);

/**
 * A repair may find its obstacle when it has changed much already. So it is first made on a change set that is thrown away,
 * which is also all that a dry run does.
 */
export function tried(decision: Decision, dryRun: boolean | undefined, repair: (on: Decision) => Repaired): Repaired {
  const scratch = scratchOf(decision);
  const answer = sharingBudget(() => repair(scratch));
  if (dryRun || !answer.changes) decision.changeSet.size += scratch.changeSet.size;
  else if (!repair(decision).changes) throw new Error(`The run ${answer.run} was refused after its trial had passed.`);
  return { ...answer, changes: answer.changes?.slice(0, MOST_CHANGES) };
}
