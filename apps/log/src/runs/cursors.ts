import { isId, type StepPosition } from '@morrow/contracts';
import { z } from 'zod';
import type { History } from '../history/history.js';

export const stepPositionSchema = z.object({ ordinal: z.int32(), indexes: z.array(z.int32()) });

export const runPositionSchema = z.object({ startedAt: z.int(), id: z.string().refine(isId) });

export type RunPosition = z.output<typeof runPositionSchema>;

export const stepPositionOf = ({ ordinal, indexes }: StepPosition): StepPosition => ({ ordinal, indexes });

export const positionOf = ({ run: { startedAt, id } }: History): RunPosition => ({ startedAt, id });
