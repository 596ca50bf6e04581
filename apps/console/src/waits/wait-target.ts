import type { WaitSelection } from '@morrow/client';
import { counted } from '../components/format.js';

/** One wait or many. */
export interface WaitTarget {
  /** As the user chose them, such as `the 3 selected waits`. */
  what: string;
  selection: WaitSelection;
  /** Called once an operation has been answered. */
  onDone?: () => void;
}

export const oneWait = (id: string, step: string, subject?: string | null): WaitTarget => ({
  what: `the wait that holds “${step}”${subject ? ` for ${subject}` : ''}`,
  selection: { ids: [id] },
});

export const chosenWaits = (ids: string[]): WaitTarget => ({
  what: counted(ids.length, 'selected wait'),
  selection: { ids },
});

export const matchingWaits = (filter: WaitSelection, inWords: string): WaitTarget =>
  inWords
    ? { what: `every wait with ${inWords}`, selection: filter }
    : { what: 'every wait in this workspace', selection: { all: true } };
