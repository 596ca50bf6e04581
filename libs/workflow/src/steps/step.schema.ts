import { z } from 'zod';
import { ACTIONS } from '../actions/index.js';
import { retrySchema, throttleSchema } from '../actions/pacing.js';
import { allowHostsSchema } from '../actions/url.js';
import { condition, description, optionalMembers, text } from '../document/fields.js';
import { KEYED_BODIES } from './bodies.js';
import { capSchema } from './cap.schema.js';
import { waitSchema } from './wait.schema.js';

export const stepIdSchema = text.regex(
  /^[A-Za-z\d][\w-]{0,63}$/,
  'An id has up to 64 letters, digits, dashes and underscores, and starts with a letter or digit.',
);
const ids = z.array(text).max(200);

const ownKeys = z.strictObject({
  id: stepIdSchema.describe('Unique in the workflow'),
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
  cap: capSchema.optional(),
  allowHosts: allowHostsSchema.optional(),
  ...optionalMembers(ACTIONS),
  ...optionalMembers(KEYED_BODIES),
});

export type StepDocument = z.infer<typeof ownKeys> & { steps?: StepDocument[] };

export const stepSchema: z.ZodType<StepDocument> = z
  .strictObject({
    ...ownKeys.shape,
    get steps() {
      return z.array(stepSchema).min(1).optional().describe('The steps of a block');
    },
  })
  .meta({ id: 'WorkflowStep' });
