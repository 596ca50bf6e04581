import { stringifyJson } from '@morrow/json';
import { durationSchema, scheduleSchema, timingSchema } from '@morrow/time';
import { z } from 'zod';
import {
  allowHostsSchema,
  emailSchema,
  emitSchema,
  httpSchema,
  jsonObjectSchema,
  jsonSchema,
  kafkaSchema,
  retrySchema,
  text,
  throttleSchema,
} from './action.schema.js';

export const workflowNameSchema = text.regex(
  /^[A-Za-z\d][\w.-]{0,99}$/,
  'A name has up to 100 letters, digits, dots, dashes and underscores, and starts with a letter or digit.',
);
const stepId = text.regex(
  /^[A-Za-z\d][\w-]{0,63}$/,
  'An id has up to 64 letters, digits, dashes and underscores, and starts with a letter or digit.',
);
const description = text.max(2000).optional().describe('For people; Morrow only shows it');
const condition = text.optional().describe('A CEL condition, such as event.data.total > 20');
const eventType = text.describe('The type of the event, such as order.completed');

const waitShape = {
  ...timingSchema.shape,
  from: z.enum(['run', 'step']).optional().describe("Counts from the run's start, or from when the step became ready"),
  queue: z
    .union([text, z.boolean()])
    .optional()
    .describe('Counts a "for" from the last slot of a queue: its name, or true for one of this step alone'),
};
export const waitSchema = z.union([text, z.strictObject(waitShape)]);

const matchSchema = z.union([text, z.strictObject({ path: text, equals: text })]);

const listenerShape = {
  event: eventType,
  match: z
    .union([...matchSchema.options, z.array(matchSchema).min(1).max(10)])
    .describe(
      'A path with the same value in both events, such as subject or data.order_id; or { path, equals }; or a list of those',
    ),
  if: text.optional().describe('A CEL condition, in which the incoming event is "incoming"'),
};
const listenerSchema = z.strictObject(listenerShape);

const waitForSchema = z.strictObject({
  ...listenerShape,
  timeout: z
    .union([waitSchema, z.strictObject({ amount: z.union([text, z.number()]).optional(), unit: text.optional() })])
    .optional()
    .describe('A duration or a timing'),
});

const ids = z.array(text).max(200);

const stepSchema = z
  .strictObject({
    id: stepId.describe('Unique in the workflow'),
    description,
    if: condition,
    needs: z
      .union([text, ids, z.strictObject({ any: ids.min(1).optional(), ended: ids.min(1).optional() })])
      .optional()
      .describe('The siblings to wait for, in place of the step before: [a, b], { any: [a, b] }, { ended: [a, b] }'),
    delay: waitSchema.optional().describe('Waits before this step, and so holds back those after it'),
    later: waitSchema.optional().describe('Makes "steps" wait while the rest of the workflow goes on'),
    notAfter: text.optional().describe('The last instant at which the step, anything in it or a retry may begin'),
    lock: text.optional().describe('Admits one step at a time for this key in the workspace'),
    onError: z
      .enum(['continue', 'stop'])
      .optional()
      .describe('With continue, a failure does not skip the steps after it'),
    retry: retrySchema.optional(),
    throttle: throttleSchema.optional(),
    allowHosts: allowHostsSchema.optional(),
    http: httpSchema.optional(),
    email: emailSchema.optional(),
    kafka: kafkaSchema.optional(),
    emit: emitSchema.optional(),
    set: jsonObjectSchema.optional().describe("Merges attributes into the run's subject"),
    log: text.optional().describe("Writes a line into the run's log"),
    redirect: text.optional().describe('A URL to return in the answer to the event that started the run'),
    loop: z
      .union([text, z.array(jsonSchema)])
      .optional()
      .describe('A CEL list: "steps" run once for each item'),
    stop: z.literal(true).optional().describe('Ends the run without error'),
    waitFor: waitForSchema.optional().describe('Pauses until a matching event'),
    get steps() {
      return z.array(stepSchema).min(1).optional().describe('The steps of a block');
    },
  })
  .meta({ id: 'WorkflowStep' });

const events = z
  .array(z.strictObject({ event: eventType, if: condition }))
  .min(1)
  .max(30);

const triggerSchema = z.strictObject({
  event: eventType.optional(),
  if: condition,
  any: events.optional().describe('Any one of these events starts a run'),
  all: events.optional().describe('A run starts when one subject has done each of these, in any order'),
  within: durationSchema.optional().describe('With "all": the longest time from the first event to the last'),
  schedule: scheduleSchema.optional(),
});

export const workflowSchema = z
  .strictObject({
    $schema: text.optional().describe('For editors'),
    name: workflowNameSchema,
    description,
    timezone: text.optional().describe("The zone of its timings and dates; else the workspace's"),
    dateOrder: z.enum(['dmy', 'mdy']).optional().describe('How to read a date such as 03/04/2027'),
    trigger: triggerSchema.describe('What starts a run: one of event, any, all and schedule'),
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
export type StepDocument = z.infer<typeof stepSchema>;
export type WaitDocument = z.infer<typeof waitSchema>;
export type MatchDocument = z.infer<typeof matchSchema>;
export type ListenerDocument = z.infer<typeof listenerSchema>;
export type TimeoutDocument = NonNullable<z.infer<typeof waitForSchema>['timeout']>;

/** The text to store and to compare. Checking has put the language's own keys in one order. */
export const documentText = (document: WorkflowDocument): string => stringifyJson(document);

/** For editors. It is as lenient as checking is: where text is expected, a number or a boolean will do. */
export function workflowJsonSchema(): Record<string, unknown> {
  const schema = z.toJSONSchema(workflowSchema, {
    target: 'draft-7',
    io: 'input',
    override({ jsonSchema: node }) {
      if (node.type === 'string' && !node.enum) Object.assign(node, { type: ['string', 'number', 'boolean'] });
    },
  });
  return { ...schema, title: 'Morrow workflow' };
}
