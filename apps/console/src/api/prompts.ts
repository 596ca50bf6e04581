import type { ReactNode } from 'react';

/** One thing that a change leaves as it was. */
export interface Left {
  what: ReactNode;
  why: string;
}

/** What a change did and did not do. With anything `left`, it stays on the screen until it is dismissed. */
export interface Report {
  text: string;
  left: readonly Left[];
}

/** What to announce when a change has been answered. */
export type Done<Result> = string | ((result: Result) => string | Report);

export interface Conflict {
  /** Such as `the variable “shop_url”`. */
  what: string;
  /** As it was opened. */
  base: unknown;
  /** As it is now. Undefined if it has been deleted. */
  theirs: unknown;
  /** As it would be saved. Undefined where it cannot be shown. */
  mine?: unknown;
  removes?: boolean;
  /** What else saving would replace. */
  warning?: ReactNode;
}

/** What a change may have to tell or ask the user. `Prompts` fills this in while somebody is signed in. */
export const prompts: {
  report?: (outcome: string | Report) => void;
  /** Resolves with whether the user wants to go ahead all the same. */
  conflict?: (conflict: Conflict) => Promise<boolean>;
} = {};
