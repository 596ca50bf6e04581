import { STEP_STATUSES } from '@morrow/contracts';
import { pageOf, pageQuery } from '@morrow/service';
import { instantSchema } from '@morrow/time';
import { z } from 'zod';
import { attemptSchema, instantText, replayFields, runFilterSchema, stepSchema } from '../runs/run.schema.js';

export const actionsQuery = pageQuery.extend({ ...runFilterSchema.shape, status: z.enum(STEP_STATUSES).optional() });

const actionSchema = stepSchema
  .extend({
    id: z.string().describe("The run's id and the step's key."),
    step: z.string(),
    run: z.string(),
    workflow: z.string(),
    subject: z.string().optional(),
    timezone: z.string(),
    test: z.boolean().optional(),
    eventId: z.string().describe('Of the event that started its run.'),
    eventType: z.string(),
    runStartedAt: instantText,
    attemptCount: z.int(),
    ...replayFields,
  })
  .meta({ id: 'Action' });

export const actionDetailSchema = actionSchema
  .extend({ attempts: z.array(attemptSchema) })
  .meta({ id: 'ActionDetail' });

export const actionPageSchema = pageOf(actionSchema).meta({ id: 'ActionPage' });

export const replayQuery = runFilterSchema.extend({
  status: z.literal('failed').optional(),
  cursor: pageQuery.shape.cursor,
});

export const replayBody = replayQuery
  .extend({
    all: z.boolean().optional().describe('Must be true to replay with no filter.'),
    asOf: instantSchema.optional().describe('Only actions that had failed by this instant, as a dry run gives it.'),
    dryRun: z.boolean().optional().describe('Only count, and say which would be held back.'),
  })
  .meta({ id: 'ReplayFilter' });

export const replayOneQuery = z.strictObject({
  replayedAs: z
    .string()
    .optional()
    .describe('Only if this run is still its latest replay, or with `none` if it has none. A repeat is then refused.'),
});

const heldSchema = z
  .object({
    action: z.string(),
    code: z
      .string()
      .describe(
        'cancelled_by_event, replaced, cancelled, subject_deleted, workflow_deleted, run_deleted, not_live or expired.',
      ),
    message: z.string(),
  })
  .meta({ id: 'HeldReplay' });

export const replayedSchema = z.object({ run: z.string().describe('The new run.') }).meta({ id: 'ActionReplayed' });

export const bulkReplayedSchema = z
  .object({
    replayed: z.int().describe('How many were sent, or would be.'),
    asOf: instantText
      .optional()
      .describe('From a dry run: send it with the replay, which then leaves later failures alone.'),
    held: z.array(heldSchema).describe('The actions that match and were not sent, with what held each back.'),
    next: z.string().nullable().describe('Not null when there is more: call again with it as `cursor`.'),
  })
  .meta({ id: 'ActionsReplayed' });

export type ActionsQuery = z.output<typeof actionsQuery>;
export type ReplayQuery = z.output<typeof replayQuery>;
export type ReplayOneQuery = z.output<typeof replayOneQuery>;
export type ReplayBody = z.output<typeof replayBody>;
export type Held = z.output<typeof heldSchema>;
export type ActionView = z.output<typeof actionSchema>;
export type ActionDetail = z.output<typeof actionDetailSchema>;
export type BulkReplayed = z.output<typeof bulkReplayedSchema>;
