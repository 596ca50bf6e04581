import { responseSchema } from '@morrow/engine';
import { problemSchema } from '@morrow/service';
import { STEP_KINDS } from '@morrow/workflow';
import { z } from 'zod';
import { eventSchema } from '../events/events.schema.js';
import { anyObject, instantText } from '../shapes.js';

export const documentSchema = anyObject.describe('A workflow document.');

const stepSchema = z
  .object({
    id: z.string(),
    kind: z.enum(STEP_KINDS),
    sentence: z.string(),
    parent: z.string().optional().describe('The id of the block that holds it.'),
    enabled: z.boolean(),
  })
  .meta({ id: 'WorkflowStep' });
export type StepView = z.output<typeof stepSchema>;

const steps = z.array(stepSchema).describe('Every step at any depth, in document order.');

const definitionSchema = z
  .object({ source: z.string().describe('The YAML or JSON as it was sent.'), document: anyObject, steps })
  .meta({ id: 'WorkflowDefinition' });
export type DefinitionView = z.output<typeof definitionSchema>;

export const versionSummarySchema = z
  .object({ version: z.int(), publishedAt: instantText })
  .meta({ id: 'WorkflowVersionSummary' });
export type VersionSummary = z.output<typeof versionSummarySchema>;

export const versionSchema = versionSummarySchema.extend(definitionSchema.shape).meta({ id: 'WorkflowVersion' });
export type VersionView = z.output<typeof versionSchema>;

export const summarySchema = z
  .object({
    name: z.string(),
    description: z.string().optional(),
    trigger: anyObject.describe('That of the newest version, else that of the draft.'),
    triggerSentence: z.string(),
    enabled: z.boolean(),
    version: z.int().nullable().describe('The newest; null until it is published.'),
    publishedAt: instantText.nullable(),
    savedAt: instantText,
    unpublishedChanges: z.boolean().describe('Whether publishing the draft would make a version.'),
  })
  .meta({ id: 'WorkflowSummary' });
export type Summary = z.output<typeof summarySchema>;

const problems = problemSchema.shape.errors.unwrap();
const warnings = problems.describe(
  'What does not stop the draft from being published: variables that it needs and that are not set.',
);

export const detailSchema = summarySchema
  .extend({
    pruned: z.boolean().describe('It is off because its file was gone, and publishing switches it on.'),
    disabledSteps: z.array(z.string()),
    draft: definitionSchema,
    published: versionSchema.nullable(),
    waitingRuns: z
      .array(z.object({ version: z.int(), count: z.int() }))
      .describe('The versions that have unfinished runs, the newest first.'),
    warnings,
  })
  .meta({ id: 'Workflow' });
export type Detail = z.output<typeof detailSchema>;

export const saveQuery = z.strictObject({ publish: z.stringbool().default(false).describe('Also publish it.') });
export type SaveQuery = z.output<typeof saveQuery>;

export const versionNumber = z.coerce
  .number()
  .int()
  .min(1)
  .max(2 ** 31 - 1);

export const switchSchema = z.strictObject({ enabled: z.boolean() }).meta({ id: 'Switch' });
export const workflowSwitchSchema = switchSchema
  .extend({ pruned: z.boolean().optional().describe('It goes off only until it is next published.') })
  .meta({ id: 'WorkflowSwitch' });
export type WorkflowSwitch = z.output<typeof workflowSwitchSchema>;
export type Switch = z.output<typeof switchSchema>;

export const checkSchema = z
  .object({
    valid: z.boolean().describe('Whether it could be published as it is.'),
    errors: problems,
    warnings,
    document: anyObject.optional().describe('Present whenever it could be saved as a draft.'),
    steps,
  })
  .meta({ id: 'WorkflowCheck' });
export type Check = z.output<typeof checkSchema>;

export const testSchema = z
  .strictObject({
    event: eventSchema
      .partial()
      .optional()
      .describe("A sample. Its type is by default that of the workflow's trigger."),
    step: z.string().optional().describe('Run only this step.'),
    send: z.boolean().optional().describe('Really perform the actions, instead of only rendering them.'),
    responses: z
      .record(z.string(), responseSchema)
      .optional()
      .describe('By step id: what a step that the test does not send, or does not run, is taken to answer.'),
    item: z.unknown().optional().describe('With `step`: the item of the loop around it.'),
    document: z
      .union([z.string(), anyObject])
      .optional()
      .describe('A workflow, or its YAML, to test in place of the draft.'),
  })
  .meta({ id: 'WorkflowTest' });

export const testRunSchema = z.object({ run: z.string().describe('Its id in /v1/runs.') }).meta({ id: 'TestRun' });
export type TestRun = z.output<typeof testRunSchema>;
