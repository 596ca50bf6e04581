import type { Attempt, Outcome } from '@morrow/contracts';
import type { Instant } from '@morrow/time';
import { isLive, type Workspace } from '../workspace.js';

export type WithheldCode = Extract<Outcome, { kind: 'withheld' }>['code'];

export const isExpired = ({ notAfter }: Attempt, now: Instant): boolean => notAfter !== undefined && now > notAfter;

export function isSwitchedOn(workspace: Workspace | undefined, switches: Attempt['switches']): boolean {
  if (!workspace) return false;
  return !switches || isLive(workspace, switches.workflow, switches.version, switches.steps);
}

/** Why an attempt may not begin, if there is a reason. */
export function objection(
  workspace: Workspace | undefined,
  attempt: Attempt,
  withdrawn: boolean,
  now: Instant,
): WithheldCode | undefined {
  if (withdrawn) return 'withdrawn';
  if (!isSwitchedOn(workspace, attempt.switches)) return 'not_live';
  return isExpired(attempt, now) ? 'expired' : undefined;
}
