import type { Attempt, Outcome } from '@morrow/contracts';
import type { Instant } from '@morrow/time';
import { isInForce, isLive, type Pause, type PauseScope, type Workspace } from '../workspace.js';

export type WithheldCode = Exclude<Extract<Outcome, { kind: 'withheld' }>['code'], 'paused'>;

/** The longest that an attempt may begin after the check of its withdrawal, its switches and the pauses. */
export const CLEARANCE_MS = 200;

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

/** An action, as far as a pause looks at it. Only the executor knows its endpoint. */
export interface Pausable extends Pick<Attempt, 'workflow' | 'step' | 'switches' | 'released'> {
  endpoint?: string;
}

export function covers({ workflow, step, endpoint }: PauseScope, action: Pausable): boolean {
  if (endpoint !== undefined) {
    const called = action.endpoint?.replace(/\.(?=:\d+$)/, '');
    return called === endpoint || called?.replace(/:\d+$/, '') === endpoint;
  }
  if (workflow !== undefined && workflow !== action.workflow) return false;
  return step === undefined || (action.switches?.steps ?? action.step.split('.', 1)).includes(step);
}

/** The pauses that an action has yet to pass, those in force first. */
export function pausesOver(pauses: readonly Pause[], action: Pausable, now: Instant): Pause[] {
  return pauses
    .filter((pause) => covers(pause, action) && (isInForce(pause, now) || !action.released?.includes(pause.id)))
    .sort((a, b) => Number(isInForce(b, now)) - Number(isInForce(a, now)));
}

/** What an attempt that a pause withholds is answered. */
export const pausedBy = ({ id }: Pause, { batch, repeated }: Attempt): Outcome => ({
  kind: 'withheld',
  code: 'paused',
  pause: id,
  batch,
  repeated,
});

/** The same, if a pause withholds the attempt. It goes after `objection`, since that ends the attempt for good. */
export function pauseOutcome(
  workspace: Workspace | undefined,
  attempt: Attempt,
  endpoint: string | undefined,
  now: Instant,
): Outcome | undefined {
  const pause = workspace?.pauses && pausesOver(workspace.pauses, { ...attempt, endpoint }, now)[0];
  return pause && pausedBy(pause, attempt);
}
