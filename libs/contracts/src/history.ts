import type { Instant } from '@morrow/time';
import type { KeptEvent } from './event.js';
import type { ActionRequest, Outcome, RetryPolicy, Throttle } from './requests.js';

export const RUN_STATUSES = [
  'running',
  'waiting',
  'completed',
  'completed_with_errors',
  'cancelled',
  'timed_out',
] as const;
export type RunStatus = (typeof RUN_STATUSES)[number];

export const STEP_STATUSES = [
  'pending',
  'delayed',
  'in_progress',
  'completed',
  'completed_with_errors',
  'skipped',
  'failed',
  'cancelled',
] as const;
export type StepStatus = (typeof STEP_STATUSES)[number];

export interface Note {
  code: string;
  message: string;
}

export interface RunRecord {
  id: string;
  workflow: string;
  /** 0 for a run with no published version: a draft's test, a `/v1/later` call or a replay. */
  version: number;
  status: RunStatus;
  subject?: string;
  eventId: string;
  eventType: string;
  /** The workflow's zone. */
  timezone: string;
  startedAt: Instant;
  /** Only a resume changes it, though an attempt that was under way may still report afterwards. */
  endedAt?: Instant;
  test?: true;
  notes: Note[];
}

/** The `notAfter` of a step: the instant from which it was read, and what it gave. */
export interface StepExpiry {
  step: string;
  reference: Instant;
  at: Instant;
}

export interface StepRecord {
  /** Unique in the run: the step's id, then `.index` for each loop or repeat around it. */
  key: string;
  id: string;
  /** The step's place in the document; those that a move adds come last. Steps are shown by `ordinal`, then `indexes`. */
  ordinal: number;
  /** The index of the item or the round in each loop or repeat around the step, outermost first. */
  indexes: number[];
  /** The id of the block that holds the step. */
  parent?: string;
  kind: string;
  sentence: string;
  status: StepStatus;
  notes: Note[];
  /** While delayed: the wait to operate on, the step's own or that of the block that holds it. */
  wait?: string;
  dueAt?: Instant;
  explanation?: string[];
  /** How long after `dueAt` the step's own wait ended. */
  latenessMs?: number;
  /** Once it has failed: its own `notAfter` and those of the blocks around it, for a replay to obey. */
  expiries?: StepExpiry[];
  startedAt?: Instant;
  endedAt?: Instant;
  /** It lies in a round of a `repeat`, so retention removes it even while its run goes on. */
  inRound?: true;
}

export type StepPosition = Pick<StepRecord, 'ordinal' | 'indexes'>;

/** Document order, then item by item. */
export const byPosition = (a: StepPosition, b: StepPosition): number =>
  a.indexes.reduce((order, index, depth) => order || index - (b.indexes[depth] ?? -1), a.ordinal - b.ordinal);

/** Everything that is needed to send an action again. */
export interface PreparedAction {
  /** The `webhook-id`, `Idempotency-Key` and Message-ID of every attempt. */
  id: string;
  request: ActionRequest;
  retry?: RetryPolicy;
  throttle?: Throttle;
}

export interface AttemptRecord {
  /** The step's key. */
  step: string;
  number: number;
  action: PreparedAction;
  beganAt: Instant;
  endedAt: Instant;
  outcome: Outcome;
}

/** All that is known of a run. */
export interface Story {
  run: RunRecord;
  event?: KeptEvent;
  steps: StepRecord[];
  attempts: AttemptRecord[];
  /** Of a run that ended with errors: its last state, and up to when its collections are kept for a resume. */
  remains?: { state: string; until: Instant };
}

/**
 * An ordinary run has one entry, with its whole story. One whose story has grown long is `spilled`: it has an entry for
 * each decision, with the steps that changed and the attempts that ended.
 */
export interface LogEntry extends Story {
  workspace: string;
  spilled: boolean;
  /** Only in a run's last entry, as is its event: the `ACTION_BITS` of its actions. */
  last?: { actions: number };
}

/** These values are stored, and the conditions of indexes name them. */
export const ACTION_BITS: Record<StepStatus, number> = {
  pending: 1,
  delayed: 2,
  in_progress: 4,
  completed: 8,
  completed_with_errors: 16,
  skipped: 32,
  failed: 64,
  cancelled: 128,
};
