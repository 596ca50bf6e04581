import type { Delivery } from '@morrow/catalog';
import type { Attempt } from '@morrow/contracts';
import { isLive, type Workspace } from '@morrow/engine';
import type { Instant } from '@morrow/time';
import type { WithheldCode } from './attempt.js';

export interface CatalogView {
  workspaces: ReadonlyMap<string, Workspace>;
  deliveries: ReadonlyMap<string, Delivery>;
}

export const isExpired = ({ notAfter }: Attempt, now: Instant): boolean => notAfter !== undefined && now > notAfter;

export function isSwitchedOn(workspace: Workspace | undefined, switches: Attempt['switches']): boolean {
  if (!workspace) return false;
  return !switches || isLive(workspace, switches.workflow, switches.version, switches.steps);
}

/** Why an attempt may not begin, if there is a reason. */
export function objection(
  { workspaces }: CatalogView,
  attempt: Attempt,
  withdrawn: boolean,
  now: Instant,
): WithheldCode | undefined {
  if (withdrawn) return 'withdrawn';
  if (!isSwitchedOn(workspaces.get(attempt.workspace), attempt.switches)) return 'not_live';
  return isExpired(attempt, now) ? 'expired' : undefined;
}
