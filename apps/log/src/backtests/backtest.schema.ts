import { FINDINGS } from '@morrow/engine';
import { z } from 'zod';

const instant = z.iso.datetime();
const note = z.object({ code: z.string(), message: z.string() });
const bySide = z.object({ published: z.int(), draft: z.int() });

export const backtestQuery = z.strictObject({
  since: z
    .string()
    .default('7 days')
    .describe('A duration back from now, or a date or instant. Dates are in the zone of the workspace.'),
});

export const draftSchema = z.record(z.string(), z.unknown()).describe('A workflow document.');

const deedSchema = z
  .object({
    at: instant,
    kind: z.string().optional().describe("The action's kind, if there is a call."),
    request: z.unknown().optional().describe('As the simulator shows it, and masked as the log masks it.'),
    failure: note.optional(),
  })
  .meta({ id: 'BacktestOutcome' });

const exampleSchema = z.object({
  event: z.object({ id: z.string(), type: z.string() }),
  subject: z.string().optional(),
  indexes: z.array(z.int()).describe("The item's index in each loop around the step, outermost first."),
  published: deedSchema.optional(),
  draft: deedSchema.optional(),
  fields: z
    .array(z.object({ path: z.string(), published: z.unknown().optional(), draft: z.unknown().optional() }))
    .optional()
    .describe('For `changed`: the first ten values that differ.'),
});

const differenceSchema = z
  .object({
    kind: z
      .enum(FINDINGS)
      .exclude(['failing'])
      .describe('`broken`: the step fails only in the draft. `mended`: only in the published version.'),
    workflow: z.string(),
    step: z.string().nullable().describe('Null for a run that fails to start, or times out.'),
    count: z.int(),
    shiftMs: z
      .object({ least: z.int(), most: z.int() })
      .optional()
      .describe('For `moved`: by how much the draft is later.'),
    examples: z.array(exampleSchema),
  })
  .meta({ id: 'BacktestDifference' });

export const backtestSchema = z
  .object({
    workflow: z.string(),
    version: z.int().nullable().describe('The published one.'),
    timezone: z.string().describe("The workspace's."),
    since: instant,
    until: instant.describe('How far events were played: the present, unless a limit came first.'),
    complete: z.boolean().describe('False if a limit was reached, or events of the period were not kept.'),
    events: z.int().describe('How many were played: those of the types that either version cares for.'),
    runs: bySide,
    calls: bySide,
    counts: z
      .object({
        unchanged: z.int(),
        added: z.int(),
        dropped: z.int(),
        moved: z.int(),
        changed: z.int(),
        broken: z.int(),
        mended: z.int(),
      })
      .describe('A call may count as both moved and changed.'),
    differences: z.array(differenceSchema).describe('By kind and step.'),
    notes: z.array(note).describe('What it cannot know.'),
  })
  .meta({ id: 'Backtest' });

export type BacktestQuery = z.output<typeof backtestQuery>;
export type Backtest = z.output<typeof backtestSchema>;
export type Difference = z.output<typeof differenceSchema>;
export type ExampleView = z.output<typeof exampleSchema>;
export type DeedView = z.output<typeof deedSchema>;
