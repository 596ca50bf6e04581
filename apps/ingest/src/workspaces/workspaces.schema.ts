import { z } from 'zod';
import { instantText } from '../shapes.js';

/** It becomes part of a topic's name. Kafka confuses "." with "_", so neither is allowed. */
export const workspaceName = z
  .string()
  .regex(/^[a-z\d][a-z\d-]{0,62}$/, 'A workspace is named with up to 63 lower-case letters, digits and hyphens.');

const kafkaTopics = z
  .array(
    z
      .string()
      .trim()
      .regex(/^([\w.-]{1,249}\*?|\*)$/, 'Must be the name of a topic, or its start and then "*".'),
  )
  .max(100)
  .describe(
    'What kafka actions may publish to. "orders.*" allows every topic that starts so, but never one of Morrow\'s own.',
  );

const mailSenders = z
  .array(
    z
      .string()
      .trim()
      .toLowerCase()
      .max(254)
      .regex(
        /^([\w.!#$%&'+/=?^`{|}~-]*@[a-z\d.-]+|\*)$/,
        'Must be an address, "@example.com" for a whole domain, or "*" for any.',
      ),
  )
  .max(100)
  .describe('Whom email actions may send as: an address, "@example.com" or "*".');

const limit = z.int().min(1).max(1_000_000_000).nullable();
const eventsPerSecond = limit.describe(
  'How many events and /v1/later calls it may send in a second; null for no limit.',
);
const waitingRuns = limit.describe(
  'With this many unfinished runs, it is refused whatever would start more; null for no limit.',
);

export const allowancesSchema = z
  .strictObject({ kafkaTopics, mailSenders, eventsPerSecond, waitingRuns })
  .partial()
  .meta({ id: 'WorkspaceAllowances' });
export type Allowances = z.output<typeof allowancesSchema>;

export const newWorkspaceSchema = z
  .strictObject({ name: workspaceName, ...allowancesSchema.shape })
  .meta({ id: 'NewWorkspace', description: 'It may use no topic and no sender unless they are given.' });
export type NewWorkspace = z.output<typeof newWorkspaceSchema>;

export const workspaceSchema = z
  .object({
    name: z.string(),
    kafkaTopics: z.array(z.string()),
    mailSenders: z.array(z.string()),
    eventsPerSecond,
    waitingRuns,
    createdAt: instantText,
    topicFault: z
      .string()
      .optional()
      .describe('What is wrong with its events topic in Kafka. Events over HTTP still work.'),
  })
  .meta({ id: 'Workspace' });
export type WorkspaceView = z.output<typeof workspaceSchema>;

export const createdWorkspaceSchema = workspaceSchema
  .extend({ key: z.string().describe('Its first admin key. Shown only now.') })
  .meta({ id: 'CreatedWorkspace' });
