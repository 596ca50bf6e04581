import type { Timer } from '@morrow/contracts';

/** A place in the order of the table's key. Every timer is one. */
export type Position = Timer;

/** The place before every timer that is due at `dueAt`. */
export const startOf = (dueAt: number): Position => ({ dueAt, id: '', generation: 0, workspace: '' });

export const FIRST = startOf(Number.MIN_SAFE_INTEGER);

export const identityOf = ({ dueAt, generation, workspace, id }: Timer): string =>
  `${dueAt}/${generation}/${workspace}/${id}`;

/** As Postgres compares text in the "C" collation. */
const compareText = (a: string, b: string): number => Buffer.compare(Buffer.from(a), Buffer.from(b));

export const isBefore = (a: Position, b: Position): boolean =>
  (a.dueAt - b.dueAt ||
    compareText(a.id, b.id) ||
    a.generation - b.generation ||
    compareText(a.workspace, b.workspace)) < 0;

export const earlier = (a: Position, b: Position): Position => (isBefore(b, a) ? b : a);
