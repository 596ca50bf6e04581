import { problemSchema } from '@morrow/service';
import { instantSchema } from '@morrow/time';
import { z } from 'zod';
import { anyObject, instantText } from '../shapes.js';

export const documentSchema = anyObject.describe('A source document.');

export const sourceViewSchema = z
  .object({
    name: z.string(),
    document: anyObject,
    text: z.string().describe('The YAML or JSON as it was sent.'),
    savedAt: instantText,
    path: z.string().optional().describe("For a webhook: what follows Morrow's address in the one to give its sender."),
    fault: z.string().nullable().describe('What keeps it from working at present.'),
  })
  .meta({ id: 'Source' });
export type SourceView = z.output<typeof sourceViewSchema>;

export const checkSchema = z
  .object({ valid: z.boolean(), errors: problemSchema.shape.errors.unwrap() })
  .meta({ id: 'SourceCheck' });
export type Check = z.output<typeof checkSchema>;

export const sampleSchema = z
  .strictObject({
    body: z
      .unknown()
      .describe('Any JSON, or text as it would arrive. A record is given decoded, and a tombstone as null.'),
    headers: z.record(z.string(), z.string()).optional(),
    query: z.record(z.string(), z.union([z.string(), z.array(z.string())])).optional(),
    key: z.unknown().optional(),
    timestamp: instantSchema.optional(),
    document: z.union([z.string(), anyObject]).optional().describe('A source to try in place of the saved one.'),
  })
  .meta({ id: 'SourceSample' });

export const mappedSchema = z
  .object({
    events: z
      .array(
        z.object({
          id: z.string(),
          source: z.string(),
          type: z.string(),
          subject: z.string().optional(),
          time: z.string(),
          data: z.unknown(),
        }),
      )
      .describe('None if "if" passes over the sample. A change to a subject is an event too.'),
    error: z.string().optional().describe('Why it, or some of its items, would become a dead letter.'),
  })
  .meta({ id: 'MappedSample' });
export type MappedSample = z.output<typeof mappedSchema>;

export const takenSchema = z
  .object({
    ids: z.array(z.string()).describe('Of the events that were made.'),
    deadLetter: z.string().optional().describe('The id of the dead letter, if it could not all be mapped.'),
  })
  .meta({ id: 'TakenWebhook' });
