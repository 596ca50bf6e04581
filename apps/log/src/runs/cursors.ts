import type { StepPlace } from '@morrow/contracts';
import { isId } from '@morrow/contracts';
import { z } from 'zod';
import type { History } from '../history/history.js';

export const placeSchema = z.object({ ordinal: z.int32(), indexes: z.array(z.int32()) });

export const runPositionSchema = z.object({ startedAt: z.int(), id: z.string().refine(isId) });

export type RunPosition = z.output<typeof runPositionSchema>;

export const placeOf = ({ ordinal, indexes }: StepPlace): StepPlace => ({ ordinal, indexes });

export const positionOf = ({ run: { startedAt, id } }: History): RunPosition => ({ startedAt, id });
