import type { RunRecord } from '@morrow/contracts';
import type { Instant } from '@morrow/time';

export const DAY_MS = 86_400_000;

/** Stands for the day of a run that has not ended. It is later than every other. */
export const OPEN = 2 ** 31 - 1;

export const dayOf = (instant: Instant): number => Math.floor(instant / DAY_MS);

export const partitionOf = (run: RunRecord): number => (run.endedAt === undefined ? OPEN : dayOf(run.endedAt));

/** When a version 7 UUID was made. */
export const madeAt = (id: string): Instant => parseInt(id.slice(0, 8) + id.slice(9, 13), 16);
