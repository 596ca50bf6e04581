import type { Path } from '../document/problem.js';

/** Whether a place needs a variable to have a value, or only tests for one. */
export type Need = 'value' | 'test';

export interface VarsUse {
  /** In the document. */
  path: Path;
  /** Those after `vars`. */
  keys: readonly string[];
  need: Need;
}

/** Liquid works these out for any value. */
export const COMPUTED_MEMBERS = ['size', 'first', 'last'];
