import type { Instant } from '@morrow/time';
import type { Decision } from '../decision.js';
import { digest, type Firing } from '../state/collections.js';

export function noteClearing(decision: Decision, workflow: string, through: Instant): void {
  const clearings = decision.collections.clearings().hold(workflow);
  if (through > (clearings.get(workflow) ?? 0)) clearings.put(workflow, through, { expiresAt: decision.inLogUntil });
}

/** Whether the workflow's log was cleared after this fired: it came from a backlog, or a `forEach` is still at work. */
export const isCleared = (
  { collections }: Decision,
  { workflow, startedAt }: Pick<Firing, 'workflow' | 'startedAt'>,
): boolean => startedAt <= (collections.clearings().get(workflow) ?? 0);

/** Lets failed work from before the deletion know of it, when that is taken up again. */
export function noteDeletion(decision: Decision, subject: string, at = decision.now): void {
  decision.collections.deletions().put(digest(subject), at, { expiresAt: decision.inLogUntil });
}
