import type { AttemptRecord, RunStatus, StepStatus, Story } from '@morrow/contracts';
import type { Instant } from '@morrow/time';

/** A run as the log reads it. The event, steps and attempts of one that is `spilled` are read apart. */
export interface History extends Story {
  workspace: string;
  spilled: boolean;
  /** The resolver still has it: it is unfinished, or an attempt has yet to answer. */
  isOpen: boolean;
}

export interface RunFilter {
  workspace: string;
  workflow?: string;
  subject?: string;
  event?: string;
  status?: RunStatus;
  /** Runs that may have an action, or one with this status. */
  action?: StepStatus | 'any';
  from?: Instant;
  to?: Instant;
  /** Runs that may have ended at this instant or later. A row tells only when its story was written. */
  endedFrom?: Instant;
  /** The newest run to return. */
  through?: { startedAt: Instant; id: string };
}

export const attemptKey = ({ step, number }: Pick<AttemptRecord, 'step' | 'number'>): string => `${step}/${number}`;
