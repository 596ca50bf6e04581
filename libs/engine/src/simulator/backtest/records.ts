import type { Acceptance } from '@morrow/contracts';
import type { Entry } from '../../state/source.js';

/** What a backtest reads of a workspace. */
export interface Records {
  /** The next events of the period, without duplicates, and roughly in order. Nothing once there are no more. */
  events(): Promise<readonly Acceptance[] | undefined>;
  /** The attributes of those of these subjects that are stored. */
  subjects(ids: string[]): Promise<readonly Entry[]>;
  subjectsAfter(id: string, limit: number): Promise<readonly Entry[]>;
}

/** Work that yields wherever others may have a turn. After yielding a promise, it must not go on until that has settled. */
export type Slices<Result = void> = Generator<Promise<unknown> | void, Result>;

export function* awaited<T>(promise: Promise<T>): Slices<T> {
  let result: T | undefined;
  yield promise.then((value) => (result = value));
  return result as T;
}
