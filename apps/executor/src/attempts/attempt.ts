import type { CatalogView } from '@morrow/catalog';
import type { Attempt, Outcome } from '@morrow/contracts';
import { objection, pauseOutcome, type WithheldCode } from '@morrow/engine';
import type { Instant } from '@morrow/time';

export type AttemptId = Pick<Attempt, 'run' | 'step' | 'number'>;

/** One statement's taking of attempts under a lease. It is one row, and only while that holds an attempt can it be ended or handed back. */
export interface Claim {
  lease: number;
  number: number;
}

/** An attempt with the queue in which it would wait: its workspace, a slash, and its endpoint. */
export interface Routed {
  attempt: Attempt;
  queueName: string;
}

export interface Claimed extends Routed {
  claim: Claim;
  /** Among the attempts of the claim. */
  position: number;
}

export interface Ending {
  attempt: Attempt;
  /** None for an attempt that ends on arrival or while it is queued. */
  claim?: Claim;
  position?: number;
  /** Whether it has passed its throttle, and so has a slot to give up. */
  hasSlot: boolean;
  beganAt: Instant;
  endedAt: Instant;
  outcome: Outcome;
}

/** Why an attempt may not begin now, if there is a reason. */
export function whyWithheld(
  { workspaces }: CatalogView,
  { attempt, queueName }: Routed,
  isWithdrawn: boolean,
  now: Instant,
): WithheldCode | Outcome | undefined {
  const workspace = workspaces.get(attempt.workspace);
  const endpoint = workspace?.pauses && queueName.slice(attempt.workspace.length + 1);
  return objection(workspace, attempt, isWithdrawn, now) ?? pauseOutcome(workspace, attempt, endpoint, now);
}

export const keyOf = ({ run, step, number }: AttemptId): string => `${run}/${step}/${number}`;

/** The end of an attempt that never began. A pause gives a whole outcome, since that names it. */
export function withheld(
  of: Pick<Ending, 'attempt' | 'claim' | 'position' | 'hasSlot'>,
  why: WithheldCode | Outcome,
  now: Instant,
): Ending {
  const { attempt, claim, position, hasSlot } = of;
  const outcome: Outcome = typeof why === 'string' ? { kind: 'withheld', code: why } : why;
  return { attempt, claim, position, hasSlot, beganAt: now, endedAt: now, outcome };
}

/** Roughly the bytes that a held attempt takes besides its text. */
export const OVERHEAD_BYTES = 1024;

export const weightOf = (body: string): number => body.length + OVERHEAD_BYTES;
