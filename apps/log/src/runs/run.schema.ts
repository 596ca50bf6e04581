import { RUN_STATUSES, STEP_STATUSES } from '@morrow/contracts';
import { keyText, pageOf, pageQuery } from '@morrow/service';
import { instantSchema } from '@morrow/time';
import { ACTION_KINDS, ACTIONS, STEP_KINDS } from '@morrow/workflow';
import { z } from 'zod';
import { eventSchema } from '../events/event.shape.js';

export const instantText = z.iso.datetime();
const notes = z.array(z.object({ code: z.string(), message: z.string() }));
const payload = z.unknown().describe('The JSON value, digit for digit, when the text is JSON; otherwise the text.');
const headers = z.record(z.string(), z.string());

export const runFilterSchema = z.strictObject({
  workflow: keyText.optional(),
  subject: keyText.optional(),
  event: keyText.optional().describe('The id of the event that started the run.'),
  from: instantSchema.optional().describe('Only runs that started at this instant or later.'),
  to: instantSchema.optional().describe('Only runs that started before this instant.'),
});

export const runsQuery = pageQuery.extend({
  ...runFilterSchema.shape,
  status: z
    .enum([...RUN_STATUSES, 'errors'])
    .optional()
    .describe('`errors` is completed_with_errors or timed_out, as in /v1/stats.'),
  endedFrom: instantSchema.optional().describe('Only runs that ended at this instant or later.'),
});

export const runQuery = pageQuery.extend({
  limit: z.coerce.number().int().min(1).max(1000).default(1000).describe('The most steps in one page.'),
  cursor: pageQuery.shape.cursor.describe('The `nextSteps` of the page before.'),
});

export const clearQuery = z.strictObject({
  workflow: keyText,
  asOf: instantSchema.optional().describe('Only the runs that had started by this instant, as a dry run gives it.'),
  dryRun: z.stringbool().optional().describe('Only count.'),
});

const requestSchema = z
  .union(ACTION_KINDS.map((kind) => z.object({ kind: z.literal<string>(kind), ...ACTIONS[kind].logged })))
  .meta({
    id: 'AttemptRequest',
    description: 'An action with every token filled in. Secrets show only by name, and credentials as ***.',
  });

const answerSchema = z
  .discriminatedUnion('kind', [
    z.object({ kind: z.literal('answered'), status: z.int(), headers, body: payload, cut: z.boolean().optional() }),
    z.object({ kind: z.literal('done'), output: z.unknown().optional() }),
    z.object({ kind: z.literal('error'), code: z.string(), message: z.string(), retryable: z.boolean() }),
    z.object({ kind: z.literal('withheld'), code: z.string() }).describe('The attempt never began.'),
    z.object({ kind: z.literal('rendered') }).describe('A test run that sends nothing.'),
  ])
  .meta({ id: 'AttemptAnswer' });

export const attemptSchema = z
  .object({
    number: z.int(),
    webhookId: z.string().describe('The same for every attempt and replay of one action.'),
    beganAt: instantText,
    endedAt: instantText,
    request: requestSchema,
    answer: answerSchema,
  })
  .meta({ id: 'Attempt' });

export const stepSchema = z
  .object({
    id: z.string(),
    key: z.string().describe('Unique in the run: the id, then `.index` for each loop around the step.'),
    index: z.int().optional().describe("The item's index in the innermost loop."),
    indexes: z.array(z.int()).optional().describe("The item's index in each loop, outermost first."),
    parent: z.string().optional().describe('The id of the block that holds the step.'),
    kind: z.enum([...STEP_KINDS, 'collect']),
    sentence: z.string(),
    status: z.enum(STEP_STATUSES),
    notes,
    wait: z.string().optional().describe('While delayed: the id to use with /v1/waits.'),
    dueAt: instantText.optional(),
    explanation: z.array(z.string()).optional(),
    latenessMs: z.number().optional(),
    startedAt: instantText.optional(),
    endedAt: instantText.optional(),
  })
  .meta({ id: 'RunStep' });

export const replayFields = {
  replayable: z.boolean().describe('A failed http, email or kafka action whose request is stored.'),
  replayedAs: z.string().optional().describe('The run of its latest replay.'),
  replay: z
    .object({ status: z.enum(STEP_STATUSES), notes })
    .optional()
    .describe('How the action of that run stands, while the log has it.'),
};

const stepDetailSchema = stepSchema
  .extend({
    action: z.string().optional().describe('For an action: the id to use with /v1/actions.'),
    attempts: z.array(attemptSchema),
    ...replayFields,
  })
  .meta({ id: 'RunStepDetail' });

const runSchema = z
  .object({
    id: z.string(),
    workflow: z.string(),
    version: z.int().describe('0 for a test of a draft, a /v1/later call or a replay.'),
    status: z.enum(RUN_STATUSES),
    subject: z.string().optional(),
    eventId: z.string(),
    eventType: z.string(),
    timezone: z.string().describe("The workflow's zone."),
    test: z.boolean().optional(),
    startedAt: instantText,
    endedAt: instantText.nullable(),
    notes,
    steps: z.array(stepSchema).describe('Flat, in document order, with one entry for each loop item.'),
    nextSteps: z.string().nullable().describe('When there are more steps: the `cursor` for GET /v1/runs/{id}.'),
  })
  .meta({ id: 'Run' });

export const runDetailSchema = runSchema
  .extend({ event: eventSchema.optional(), steps: z.array(stepDetailSchema) })
  .meta({ id: 'RunDetail' });

export const runPageSchema = pageOf(runSchema).meta({ id: 'RunPage' });

export const clearedSchema = z
  .object({
    removing: z.boolean().describe('The runs are cancelled, and some are still being removed from the log.'),
    preview: z
      .object({ asOf: instantText, ended: z.int(), unfinished: z.int() })
      .optional()
      .describe('For a dry run: the runs that would be deleted.'),
  })
  .meta({ id: 'LogCleared' });

export type RunsQuery = z.output<typeof runsQuery>;
export type ClearQuery = z.output<typeof clearQuery>;
export type Cleared = z.output<typeof clearedSchema>;
export type RunView = z.output<typeof runSchema>;
export type RunDetail = z.output<typeof runDetailSchema>;
export type ReplayView = z.output<z.ZodObject<typeof replayFields>>;
export type StepView = z.output<typeof stepSchema>;
export type AttemptView = z.output<typeof attemptSchema>;
