import type { Attempt, KeptEvent, Original, PreparedAction, TestSamples } from '@morrow/contracts';
import type { Instant, Schedule, Timing } from '@morrow/time';
import type { Workflow } from '@morrow/workflow';

/** What a run with no published version runs. */
export type Definition =
  | { kind: 'test'; document: string; step?: string; samples?: TestSamples }
  | {
      kind: 'call';
      step: string;
      action: Omit<PreparedAction, 'id'> & { id?: string };
      timing?: Timing;
      schedule?: Schedule;
      /** These two are a replay's. */
      original?: Original;
      switches?: Attempt['switches'];
    };

/** The part of a run that never changes, stored apart so that no decision rewrites it. */
export interface RunStart {
  event: KeptEvent;
  definition?: Definition;
}

export type Entry = readonly [key: string, value: string];

/**
 * The stored state, as a decision reads it. A store that has not fetched something yet may answer "nothing", note
 * the question, and decide again on a new change set once it knows: a decision has no effect but on its change set.
 */
export interface Source {
  /** No other decision that holds this name may overlap with this one. Reading a run holds that run. */
  hold(workspace: string, name: string): void;
  run(workspace: string, id: string): string | undefined;
  runStart(workspace: string, id: string): RunStart | undefined;
  /** Up to `limit` unfinished runs of a subject, of those that started by an instant. */
  runsOf(workspace: string, subject: string, startedBy: Instant, limit: number): readonly string[];
  version(workspace: string, workflow: string, version: number): Workflow | undefined;
  entry(workspace: string, collection: string, key: string): string | undefined;
  /** A collection's first entries after a key, in the order of `compareKeys`: at least `limit`, if there are that many. */
  page(workspace: string, collection: string, after: string, limit: number): readonly Entry[];
}

/** Orders by code point, as Postgres does under the C collation. */
export function compareKeys(a: string, b: string): number {
  for (let index = 0; index < a.length && index < b.length; index++) {
    const difference = (a.codePointAt(index) ?? 0) - (b.codePointAt(index) ?? 0);
    if (difference !== 0) return difference;
  }
  return a.length - b.length;
}
