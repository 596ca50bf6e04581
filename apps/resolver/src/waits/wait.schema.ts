import { isId } from '@morrow/contracts';
import { EFFECTS } from '@morrow/engine';
import { keyText, pageOf, pageQuery } from '@morrow/service';
import { instantSchema, timingSchema } from '@morrow/time';
import { z } from 'zod';

/** A dry run tries so many waits, and only counts the rest. */
export const MOST_TRIED = 1000;

const instant = z.iso.datetime();

export const waitSchema = z
  .object({
    id: z.string(),
    kind: z.enum(['delay', 'waitFor', 'retry', 'round', 'collect', 'held']),
    reason: z
      .enum(['throttle', 'endpoint', 'pause', 'lock'])
      .optional()
      .describe('What one that is `held` waits behind'),
    pause: z.string().optional().describe('The pause that holds it'),
    run: z.string(),
    workflow: z.string(),
    step: z.string(),
    index: z.int().optional().describe('The item or the round, in a loop or a repeat'),
    subject: z.string().nullable(),
    dueAt: instant.describe('For one that is `held`: when it became due'),
  })
  .meta({ id: 'Wait' });
export type WaitView = z.output<typeof waitSchema>;
export const waitPageSchema = pageOf(waitSchema);

const filter = {
  workflow: keyText.optional(),
  step: keyText.optional(),
  subject: keyText.optional(),
  run: z.string().refine(isId, 'Not the id of a run.').optional(),
  pause: z.string().refine(isId, 'Not the id of a pause.').optional().describe('Only what this pause holds'),
  dueBefore: instantSchema.optional(),
  dueAfter: instantSchema.optional(),
};
export type WaitFilter = z.output<z.ZodObject<typeof filter>>;

export const waitsQuery = pageQuery.extend(filter);
export type WaitsQuery = z.output<typeof waitsQuery>;

const newTime = z.strictObject(timingSchema.shape).omit({ from: true, queue: true, ifPast: true });
export const rescheduleSchema = newTime.meta({
  id: 'NewTime',
  description: 'A timing, counted from now. It has no tokens.',
});
export type NewTime = z.output<typeof rescheduleSchema>;

export const operatedSchema = z.object({ id: z.string(), dueAt: instant.optional() }).meta({ id: 'WaitOperated' });
export type OperatedView = z.output<typeof operatedSchema>;

export const bulkQuery = z.strictObject({ ...filter, cursor: pageQuery.shape.cursor });
export type BulkQuery = z.output<typeof bulkQuery>;
export const bulkSchema = bulkQuery
  .extend({
    all: z.boolean().optional().describe('Must be true to act with no filter'),
    ids: z.array(keyText).min(1).max(MOST_TRIED).optional().describe('These waits, in place of a filter'),
    asOf: instantSchema
      .optional()
      .describe('Only the waits that there were at this instant, as a dry run gives it. A repeat then changes nothing'),
    dryRun: z.boolean().optional().describe('Only count, and say what would follow'),
  })
  .meta({ id: 'WaitFilter' });
export type Bulk = z.output<typeof bulkSchema>;
export const bulkRescheduleSchema = bulkSchema.extend(newTime.shape).meta({ id: 'WaitFilterWithNewTime' });

const effectSchema = z
  .object({
    workflow: z.string(),
    waitAt: z.string().describe('The step whose wait is operated on'),
    step: z.string(),
    effect: z
      .enum(EFFECTS)
      .describe(
        "`starts` at once; `follows` in its turn, inside a block that starts; `waits`; `dropped`: cancelled or skipped; `fails` before it can begin; `expires`: its notAfter or the run's limit comes first",
      ),
    at: instant.optional().describe('For `waits` and `expires`: when, at the earliest'),
    count: z.int().describe('For how many waits'),
  })
  .meta({ id: 'WaitEffect' });
export type EffectView = z.output<typeof effectSchema>;

const previewSchema = z
  .object({
    asOf: instant.describe('Send it with the operation, which then reaches no wait that has begun since'),
    tried: z.int().describe(`\`effects\` and \`refused\` are of this many: the soonest ${MOST_TRIED} at most`),
    steps: z.array(z.object({ workflow: z.string(), step: z.string(), count: z.int() })).describe('Where they wait'),
    effects: z.array(effectSchema),
  })
  .meta({ id: 'WaitsPreview' });

const refusedSchema = z.object({ wait: z.string(), code: z.string(), message: z.string() }).meta({ id: 'RefusedWait' });
export type Refused = z.output<typeof refusedSchema>;

export const bulkDoneSchema = z
  .object({
    count: z.int().describe('How many were changed, or would be'),
    refused: z.array(refusedSchema).optional().describe('Those that stay as they are, if there are any'),
    preview: previewSchema.optional().describe('For a dry run'),
    next: z.string().nullable().describe('When time ran out: send the same request with this as its `cursor`'),
  })
  .meta({ id: 'WaitsOperated' });
export type BulkDone = z.output<typeof bulkDoneSchema>;

export const forecastQuery = z.strictObject({
  workflow: filter.workflow,
  hours: z.coerce
    .number()
    .int()
    .min(1)
    .max(24 * 92)
    .default(48),
});
export type ForecastQuery = z.output<typeof forecastQuery>;

export const forecastSchema = z
  .object({
    waiting: z.int(),
    overdue: z.int().describe('Due more than five seconds ago'),
    partial: z
      .boolean()
      .describe('Over 50,000 are held, or have become overdue this hour, and not all of those were counted as such'),
    hours: z
      .array(z.object({ at: instant, count: z.int() }))
      .describe('From the present hour on; overdue and held waits are left out'),
    steps: z
      .array(z.object({ step: z.string(), count: z.int() }))
      .optional()
      .describe('With `workflow`: the waits at each step'),
  })
  .meta({ id: 'Forecast' });
export type Forecast = z.output<typeof forecastSchema>;
