import type { Attempt, Outcome } from '@morrow/contracts';
import type { WithheldCode } from '@morrow/engine';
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

export const keyOf = ({ run, step, number }: AttemptId): string => `${run}/${step}/${number}`;

/** The end of an attempt that never began. */
export function withheld(
  of: Pick<Ending, 'attempt' | 'claim' | 'position' | 'hasSlot'>,
  code: WithheldCode,
  now: Instant,
): Ending {
  const { attempt, claim, position, hasSlot } = of;
  return { attempt, claim, position, hasSlot, beganAt: now, endedAt: now, outcome: { kind: 'withheld', code } };
}

/** Roughly the bytes that a held attempt takes besides its text. */
export const OVERHEAD_BYTES = 1024;

export const weightOf = (body: string): number => body.length + OVERHEAD_BYTES;
