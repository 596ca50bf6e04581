import { ProblemError, type Tagged } from '@morrow/client';
import { differences } from '@morrow/json';
import type { ReactNode } from 'react';
import { Withdrawn } from './acting.js';
import { prompts } from './prompts.js';

/** To be spread into a request's input. */
export type Condition = { ifMatch: string | null } | { ifNoneMatch: '*' };

interface Save<Stored, Result> {
  /** Such as `the workflow “welcome”`. */
  what: string;
  /** What the user's change started from: the answer of a GET or of their last save. Undefined if there was none. */
  base: Stored | undefined;
  /** Reads it as it is now, by `client.tagged`. A 404 means that it is deleted. */
  read: () => Promise<Tagged<Stored>>;
  /** The part that the save replaces, as it is to be compared and shown. Undefined if that part is not there. */
  view: (stored: Stored) => unknown;
  /** The same view of what is being saved, unless it is secret. */
  mine?: unknown;
  /** The write removes it, so that its being gone already is no conflict. */
  removes?: boolean;
  /** Says what else of theirs would be replaced, such as a version that they have published. */
  warning?: (theirs: Stored) => ReactNode;
  write: (condition: Condition, current: Stored | undefined) => Promise<Result>;
}

const hasStatus = (error: unknown, status: number): boolean => error instanceof ProblemError && error.status === status;
const isSame = (a: unknown, b: unknown): boolean => differences(a, b).length === 0;
const MOST_TRIES = 5;

/**
 * Saves from within an act (`useAct`, `DialogForm`), and replaces nobody's change without a question. It compares `view`
 * of what is stored now with that of `base`, asks if they differ, and writes on the condition that nothing has changed
 * since that reading. A change outside the view is no conflict. If the user goes back, the act ends with no word.
 */
export async function save<Stored, Result>(saving: Save<Stored, Result>): Promise<Result> {
  const { what, read, view, mine, removes, warning, write } = saving;
  let base = saving.base === undefined ? undefined : view(saving.base);
  for (let tries = 1; ; tries++) {
    const current = await read().catch((error: unknown) => {
      if (!hasStatus(error, 404)) throw error;
    });
    const theirs = current ? view(current.answer) : undefined;
    const isAsWanted = (removes === true || mine !== undefined) && isSame(mine, theirs);
    if (!isSame(base, theirs) && !isAsWanted) {
      const conflict = { what, base, theirs, mine, removes, warning: current ? warning?.(current.answer) : undefined };
      if (!(await prompts.conflict?.(conflict))) throw new Withdrawn();
      base = theirs;
    }
    try {
      return await write(current ? { ifMatch: current.etag } : { ifNoneMatch: '*' }, current?.answer);
    } catch (error) {
      if (!hasStatus(error, 412) || tries === MOST_TRIES) throw error;
    }
  }
}

export const alreadyThere = (name: string): Error =>
  new Error(`“${name}” is already there. Choose another name, or edit it.`);

/** Adds a thing under a name that must be free: `create(name, (free) => client.request('PUT …', { …, ...free }))`. */
export async function create<Result>(name: string, write: (condition: Condition) => Promise<Result>): Promise<Result> {
  try {
    return await write({ ifNoneMatch: '*' });
  } catch (error) {
    throw hasStatus(error, 412) ? alreadyThere(name) : error;
  }
}
