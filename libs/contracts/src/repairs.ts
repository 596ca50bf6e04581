import type { Note } from './history.js';

export interface RunMove {
  to: number;
  /** Only a run that is on this version. */
  from?: number;
  retime?: boolean;
  dryRun?: boolean;
}

export interface RunResume {
  /** Moves the run too, and renders its failed requests anew. */
  to?: number | 'newest';
  dryRun?: boolean;
}

/** What is to be done to some runs. */
export type Repair = { kind: 'move'; how: RunMove } | { kind: 'resume'; how: RunResume };

/** What a move or a resume did to one run. With neither `changes` nor `refused`, there was nothing to do. */
export interface Repaired {
  run: string;
  subject?: string;
  /** The one that it was on. */
  version?: number;
  changes?: string[];
  refused?: Note;
}
