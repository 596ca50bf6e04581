import type { Json, JsonObject } from '@morrow/json';
import type { Instant } from '@morrow/time';

/** What tokens and conditions see. Members may be getters that do work, so only those in use are read. */
export interface Scope {
  readonly event: JsonObject;
  /** Those that a run has collected, oldest first. */
  readonly events?: JsonObject[];
  /** The stored attributes and `id`; `{}` when the run has no subject. */
  readonly subject: JsonObject;
  readonly vars: JsonObject;
  /** By step id: `{ status, output }`. */
  readonly steps: JsonObject;
  readonly run: JsonObject;
  readonly item?: Json;
  readonly index?: number;
  readonly incoming?: JsonObject;
  /** What a source was given. */
  readonly input?: Readonly<Partial<Record<'body' | 'headers' | 'query' | 'key' | 'timestamp', Json>>>;
  /** Gives `now`, `current_unix_timestamp` and `currentdate_unix_timestamp`. */
  readonly now: Instant;
  /** The zone of the `date` filter. */
  readonly timezone: string;
}

export interface Failure {
  ok: false;
  code: string;
  message: string;
}

export type Evaluated<T> = { ok: true; value: T } | Failure;

/** Anything in a workflow that may hold tokens or CEL, compiled once. It never throws and never changes the scope. */
export interface Expression<T> {
  evaluate(scope: Scope): Evaluated<T>;
  /** The members of the scope that it may read, such as `subject`, and for that one also `subject.NAME` or `subject.*`. */
  readonly reads: ReadonlySet<string>;
  /** A condition as it was written. */
  readonly source?: string;
}

/** Gives a value or throws a StepFailure. */
export type Render<T> = (scope: Scope) => T;
