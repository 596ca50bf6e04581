import type { Instant } from '@morrow/time';
import type { Decision } from '../decision.js';
import type { Firing } from '../state/collections.js';

export function noteClearing(decision: Decision, workflow: string, through: Instant): void {
  const clearings = decision.collections.clearings().hold(workflow);
  if (through > (clearings.get(workflow) ?? 0)) clearings.put(workflow, through, { expiresAt: decision.inLogUntil });
}

/** Whether the workflow's log was cleared after this fired: it came from a backlog, or a `forEach` is still at work. */
export const isCleared = ({ collections }: Decision, { workflow, startedAt }: Firing): boolean =>
  startedAt <= (collections.clearings().get(workflow) ?? 0);
