import type { Instant } from '@morrow/time';
import type { MorrowEvent } from './event.js';
import type { Note, PreparedAction, StepExpiry, StepStatus } from './history.js';
import type { Repair } from './repairs.js';
import type { ActionRequest, Answered, Outcome, Throttle } from './requests.js';

export const DEFAULT_WORKSPACE = 'default';

/** An accepted event that some workflow cares for. */
export interface Trigger {
  workspace: string;
  event: MorrowEvent;
  acceptedAt: Instant;
  /** Orders the events of one millisecond: a counter of the accepting process, or the record's offset. */
  sequence: number;
  /** The workflows that were on and had this event as a trigger when it was accepted. */
  starts: { workflow: string; version: number }[];
  /** One of them has a queue, a lock or `overlap: skip`, where it matters which event comes first. */
  takesTurn?: true;
  /** How many runs lie between this event and one from outside. */
  depth?: number;
  /** For an event that another set off at once: when the first of that chain was accepted. */
  causedAt?: Instant;
  /** Names the record that it was read from, if reading that again would give another `acceptedAt`. Then that is no duplicate. */
  record?: string;
}

/** The resolver ignores a timer whose generation it no longer wants, so none is ever taken back. */
export interface Timer {
  workspace: string;
  id: string;
  generation: number;
  dueAt: Instant;
  /** It fires only once every event accepted before it has been applied. */
  listens?: true;
  /** Those of one queue share it, and so stay in order. */
  key?: string;
}

/** An attempt's place among those that one transaction first sent. It keeps that place when it is sent again. */
export interface Stamp {
  batch: string;
  index: number;
}

/** Its identity is `run`, `step` and `number`. A replay is another run with the same `actionId`. */
export interface Attempt extends Stamp {
  workspace: string;
  workflow: string;
  run: string;
  /** The step's key. */
  step: string;
  number: number;
  actionId: string;
  /** The kind `permit` sends nothing: it takes the throttle's slot for an action that the resolver then performs. */
  request: ActionRequest;
  /** When the attempt became due; the oldest goes first. */
  dueAt: Instant;
  /** The switches that must be on as it begins. Runs with no published version have none. */
  switches?: { workflow: string; version: number; steps: string[] };
  notAfter?: Instant;
  throttle?: Throttle;
  traceparent?: string;
  tracestate?: string;
  /** It is under a lock, so another step may be waiting for its result. */
  awaited?: true;
  /** The pauses that have ended and let it go. Any other that covers it withholds it. */
  released?: string[];
  /** An executor that may have sent it was lost. */
  repeated?: true;
}

/** Every attempt gets exactly one outcome, even one that is withdrawn. */
export interface AttemptResult {
  workspace: string;
  run: string;
  step: string;
  number: number;
  beganAt: Instant;
  endedAt: Instant;
  outcome: Outcome;
  awaited?: true;
}

/** What the log knows of the run in which a replayed action first failed. The replay obeys whatever governed that run. */
export interface Original {
  run: string;
  version: number;
  startedAt: Instant;
  /** Why that run, or an earlier replay of the action, was cancelled. */
  cancelled?: Note;
  expiries?: StepExpiry[];
  /** These two come only if a `cancelOn` or a `notAfter` may read them. */
  event?: MorrowEvent;
  steps?: { id: string; status: StepStatus; outcome?: Outcome }[];
}

/** What ingest and log ask of the resolver. A command that names a new `run` starts it once, however often it comes. */
export type Command = { workspace: string; at: Instant } & (
  | { kind: 'sync-schedule'; workflow: string }
  /** For a run that is being deleted: its history is closed at once, whatever its attempts have yet to answer. */
  | { kind: 'cancel-run'; run: string }
  /** Cancels, a page at a time, the runs that started up to `at`. With `close`, each as by `cancel-run`. */
  | { kind: 'cancel-runs'; of: { workflow: string } | { subject: string }; close?: true }
  /** Answered under its `id`, for as many of the runs as fit a transaction. `audit` is the request's entry. */
  | (Repair & { id: string; runs: string[]; audit: string })
  /** `document` is the checked workflow as JSON text. With `step`, only that step runs. */
  | {
      kind: 'test';
      run: string;
      document: string;
      step?: string;
      event: MorrowEvent;
      send: boolean;
      samples?: TestSamples;
    }
  | {
      kind: 'replay';
      run: string;
      /** `step` is the step's key. */
      of: { run: string; workflow: string; step: string; subject?: string };
      action: PreparedAction;
      original?: Original;
      /** What the log masks in the request, and must still mask once the original run has left it. */
      credentials?: string[];
    }
);

/** What stands in, in a test run, for what it does not send or does not run. */
export interface TestSamples {
  answers: [step: string, answer: Answered][];
  /** As JSON text, for a step that is tested apart from its loop. */
  item?: string;
}

/** A message or record that could not be handled. */
export interface DeadLetter {
  workspace: string;
  /** The same for the same message, however often it is set aside. */
  id: string;
  /** `events` for a record from a workspace's public topic, `sources` for a source's input, else the inner topic. */
  topic: Topic | 'events' | 'sources';
  reason: string;
  at: Instant;
  /** The record's value, or the message as JSON, in base64. */
  payload: string;
  key?: string;
  headers?: Record<string, string>;
  origin?: Origin;
}

/** What a source needs, besides a dead letter's payload and headers, to map it again. */
export interface Origin {
  source: string;
  /** Names the events that name themselves in no other way. */
  id: string;
  /** Its events keep this place among the others, however much later they are made. */
  acceptedAt: Instant;
  sequence: number;
  query?: Record<string, string | string[]>;
  /** In base64. */
  key?: string;
  timestamp?: Instant;
  /** The items of `each` that are still to be mapped, unless all are. */
  items?: number[];
}

/** The inner topics, and the message that each carries. */
export interface Messages {
  triggers: Trigger;
  timers: Timer;
  due: Timer;
  actions: Attempt;
  results: AttemptResult;
  commands: Command;
  'dead-letters': DeadLetter;
}

export type Topic = keyof Messages;

/** The timers of one run share the start of their ids, and so a shard. */
const timerKey = (timer: Timer): string => timer.key ?? timer.id.slice(0, 36);

/** Messages with one key stay in order and reach one consumer. */
export const KEY_OF: { [T in Topic]: (message: Messages[T]) => string } = {
  triggers: ({ workspace, event }) => `${workspace}/${event.subject ?? event.id}`,
  timers: timerKey,
  due: timerKey,
  actions: (attempt) => attempt.batch,
  results: (result) => result.run,
  commands: (command) => command.workspace,
  'dead-letters': (letter) => letter.id,
};
