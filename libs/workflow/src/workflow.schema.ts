import { stringifyJson } from '@morrow/json';
import { durationSchema } from '@morrow/time';
import { z } from 'zod';
import { description, text } from './document/fields.js';
import { collectSchema } from './steps/collect.schema.js';
import { listenerSchema } from './steps/listener.schema.js';
import { stepSchema } from './steps/step.schema.js';
import { triggerSchema } from './triggers/index.js';

export const workflowNameSchema = text.regex(
  /^[A-Za-z\d][\w.-]{0,99}$/,
  'A name has up to 100 letters, digits, dots, dashes and underscores, and starts with a letter or digit.',
);
export const workflowSchema = z
  .strictObject({
    $schema: text.optional().describe('For editors'),
    name: workflowNameSchema,
    description,
    timezone: text.optional().describe("The zone of its timings and dates; else the workspace's"),
    dateOrder: z.enum(['dmy', 'mdy']).optional().describe('How to read a date such as 03/04/2027'),
    trigger: triggerSchema.describe('What starts a run: one of event, any, all and schedule'),
    collect: collectSchema.optional(),
    forEach: text.optional().describe('A CEL condition on "subject": one run for each stored subject that meets it'),
    overlap: z
      .strictObject({ policy: z.enum(['allow', 'skip', 'replace']), key: text.optional() })
      .optional()
      .describe('What a new run does while one with the same key is unfinished'),
    cancelOn: z.array(listenerSchema).max(30).optional().describe('Events that cancel the unfinished runs they match'),
    limits: z
      .strictObject({
        delay: durationSchema.optional().describe('The longest wait; 10 years unless given'),
        run: durationSchema.optional().describe('The longest run'),
      })
      .optional(),
    steps: z.array(stepSchema).min(1),
  })
  .meta({ id: 'WorkflowDocument' });

export type WorkflowDocument = z.infer<typeof workflowSchema>;
/** The text to store and to compare. Checking has put the language's own keys in one order. */
export const documentText = (document: WorkflowDocument): string => stringifyJson(document);

/** For editors. It is as lenient as checking is: where text is expected, a number or a boolean will do. */
export function jsonSchemaOf(document: z.ZodType, title: string): Record<string, unknown> {
  const schema = z.toJSONSchema(document, {
    target: 'draft-7',
    io: 'input',
    override({ jsonSchema: node }) {
      if (node.type === 'string' && !node.enum) Object.assign(node, { type: ['string', 'number', 'boolean'] });
    },
  });
  return { ...schema, title };
}
