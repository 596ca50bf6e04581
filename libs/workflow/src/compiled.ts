import type { ActionRequest, RetryPolicy, Throttle } from '@morrow/contracts';
import type { Json } from '@morrow/json';
import type { Duration, DurationValue, Schedule, Timing } from '@morrow/time';
import type { ActionKind } from './actions/index.js';
import type { Expression } from './expressions/expression.js';

/** When the rounds of a `repeat` are due. */
export type Pace = { every: DurationValue } | { schedule: Schedule };

export interface CompiledTiming<T = Timing> {
  /** With `for: 1 minute` when it was empty, and without `from` and `queue`. */
  timing: Expression<T>;
  from: 'run' | 'step';
  queue?: Expression<string> | true;
  /** As it was written, to tell whether another version has changed it. */
  source: string;
}

/** One value that an incoming event must have. */
export interface Match {
  /** Such as `data.order_id`. */
  path: string;
  /** Absent: the value at the same path in the run's own event. */
  equals?: Expression<string>;
}

/** A `cancelOn` entry, or an event that a `waitFor` waits for. */
export interface Listener {
  event: string;
  match: Match[];
  if?: Expression<boolean>;
  /** As in a timing. */
  source: string;
}

export type BodyKind = 'block' | 'later' | 'loop' | 'stop' | 'waitFor' | 'repeat' | 'delay';
export type StepKind = ActionKind | BodyKind;
/** A workflow's `collect` is compiled to a step that goes before all that were written. */
export type RunStepKind = StepKind | 'collect';

export interface Cap {
  key: Expression<string>;
  limit: number;
  per: Duration;
}

export type Body =
  | {
      kind: 'action';
      request: Expression<ActionRequest>;
      retry: RetryPolicy;
      throttle?: Expression<Throttle>;
      /** Its request as it was written, to tell whether another version has changed it. */
      source?: string;
    }
  /** A filter or a `later` block: the step's `kind` tells which. */
  | { kind: 'block'; steps: Step[] }
  | { kind: 'loop'; items: Expression<Json[]>; steps: Step[] }
  | {
      kind: 'repeat';
      pace: CompiledTiming<Pace>;
      scheduled: boolean;
      until?: Expression<boolean>;
      times?: number;
      steps: Step[];
    }
  /** `since` is a step's id. */
  | { kind: 'waitFor'; listeners: Listener[]; since?: string; timeout?: CompiledTiming }
  | { kind: 'collect'; key: Expression<string>; timing?: CompiledTiming; quiet?: Duration; max: number }
  | { kind: 'stop' }
  /** A bare delay. */
  | { kind: 'none' };

export interface Step {
  id: string;
  /** Its index in `Workflow.allSteps`, except in the copy that a moved run has. */
  ordinal: number;
  kind: RunStepKind;
  sentence: string;
  parent?: Step;
  if?: Expression<boolean>;
  needs?: { mode: 'all' | 'any' | 'ended'; steps: string[] };
  /** The step's `delay`, or the timing of a `later` block. A step cannot have both. */
  wait?: CompiledTiming;
  /** As a timing: `until`, with the `timezone` and `dateOrder` of the step's own wait. */
  notAfter?: Expression<Timing>;
  lock?: Expression<string>;
  cap?: Cap;
  continueOnError: boolean;
  /** Whether any token or condition of the workflow may read this step's output. */
  outputIsRead: boolean;
  body: Body;
}

export interface EventTrigger {
  event: string;
  if?: Expression<boolean>;
}

export type CompiledTrigger =
  /** A single event is `any` with one entry. */
  | { kind: 'any'; events: EventTrigger[] }
  | { kind: 'all'; events: EventTrigger[]; within?: Duration }
  | { kind: 'schedule'; schedule: Schedule };

export interface Workflow {
  name: string;
  timezone?: string;
  dateOrder?: 'dmy' | 'mdy';
  trigger: CompiledTrigger;
  forEach?: Expression<boolean>;
  /** With the trigger's default filled in. */
  overlap: { policy: 'allow' | 'skip' | 'replace'; key?: Expression<string> };
  cancelOn: Listener[];
  limits: { delay?: Duration; run?: Duration };
  steps: Step[];
  /** Every step at any depth, in document order. */
  allSteps: Step[];
  stepsById: ReadonlyMap<string, Step>;
  /** Whether anything in it reads `subject`. */
  readsSubject: boolean;
  /** Whether it reads more of the subject than its id, and so something that an event can change. */
  readsAttributes: boolean;
}
