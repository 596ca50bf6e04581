import { checkScope, pauseShape, perSecondSchema } from '@morrow/engine';
import { z } from 'zod';
import { waitSchema } from '../waits/wait.schema.js';

const instant = z.iso.datetime();

export const newPauseSchema = z
  .strictObject({ ...pauseShape, dryRun: z.boolean().optional().describe('Only say what it may come to hold') })
  .superRefine(checkScope)
  .meta({ id: 'NewPause' });
export type NewPause = z.output<typeof newPauseSchema>;

export const endQuery = z.strictObject({
  perSecond: z.coerce.number().pipe(perSecondSchema).optional().describe("By default the pause's own, or no limit"),
  dryRun: z.stringbool().optional().describe('Only say what would go'),
});
export type EndQuery = z.output<typeof endQuery>;

const scope = {
  workflow: z.string().optional(),
  step: z.string().optional(),
  endpoint: z.string().optional().describe('As it was understood'),
  all: z.literal(true).optional(),
  until: instant.optional().describe('When it ends, or ended'),
};

export const pauseSchema = z
  .object({
    id: z.string(),
    ...scope,
    status: z.enum(['paused', 'releasing', 'ended']).describe('`releasing`: it has ended, and not all has gone yet'),
    reason: z.string().optional(),
    createdAt: instant,
    perSecond: z.number().optional(),
    held: z.int().describe('How many actions it holds. /v1/waits?pause= lists them'),
    oldestDueAt: instant.optional().describe('When the first of them fell due'),
  })
  .meta({ id: 'Pause' });
export type PauseView = z.output<typeof pauseSchema>;

export const previewSchema = z
  .object({ dryRun: z.literal(true), ...scope, count: z.int(), examples: z.array(waitSchema) })
  .meta({ id: 'PausePreview' });
export type Preview = z.output<typeof previewSchema>;
