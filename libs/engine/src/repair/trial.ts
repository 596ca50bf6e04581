import type { Note, Repaired } from '@morrow/contracts';
import { sharingBudget } from '@morrow/workflow';
import type { Decision } from '../decision.js';
import { scratchOf } from '../scratch.js';

const MOST_CHANGES = 20;

export const refusal = (run: string, { code, message }: Note): Repaired => ({ run, refused: { code, message } });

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
