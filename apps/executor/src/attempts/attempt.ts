import type { Attempt, Outcome } from '@morrow/contracts';
import type { Instant } from '@morrow/time';

export type AttemptId = Pick<Attempt, 'run' | 'step' | 'number'>;

/** One statement's taking of attempts under a lease. Only the claim that holds a row can end it or hand it back. */
export interface Claim {
  lease: number;
  number: number;
}

/** An attempt with the endpoint whose concurrency it counts against. */
export interface Placed {
  attempt: Attempt;
  endpoint: string;
}

export interface Claimed extends Placed {
  claim: Claim;
}

export interface Ending {
  attempt: AttemptId & Pick<Attempt, 'workspace' | 'throttle'>;
  /** None for an attempt that ends while it is queued. */
  claim?: Claim;
  /** Whether it has passed its throttle, and so has a slot to give up. */
  hasSlot: boolean;
  beganAt: Instant;
  endedAt: Instant;
  outcome: Outcome;
}

export interface FullEnding extends Ending {
  attempt: Attempt;
}

export type WithheldCode = Extract<Outcome, { kind: 'withheld' }>['code'];

export const keyOf = ({ run, step, number }: AttemptId): string => `${run}/${step}/${number}`;

/** The end of an attempt that never began. */
export function withheld(
  of: Pick<FullEnding, 'attempt' | 'claim' | 'hasSlot'>,
  code: WithheldCode,
  now: Instant,
): FullEnding {
  const { attempt, claim, hasSlot } = of;
  return { attempt, claim, hasSlot, beganAt: now, endedAt: now, outcome: { kind: 'withheld', code } };
}
