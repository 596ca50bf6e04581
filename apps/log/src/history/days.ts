import type { Instant } from '@morrow/time';

export const DAY_MS = 86_400_000;

export const dayOf = (instant: Instant): number => Math.floor(instant / DAY_MS);

/** When a version 7 UUID was made. */
export const madeAt = (id: string): Instant => parseInt(id.slice(0, 8) + id.slice(9, 13), 16);

/** Sorts before every such UUID that is made at the instant or later. */
export const firstIdAt = (at: Instant): string => at.toString(16).padStart(12, '0').padEnd(32, '0');
