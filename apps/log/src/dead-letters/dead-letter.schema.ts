import { keyText, pageOf, pageQuery } from '@morrow/service';
import { z } from 'zod';
import { instantText } from '../runs/run.schema.js';

const deadLetterSchema = z
  .object({
    id: z.string(),
    topic: z
      .string()
      .describe(
        "`events` for a record from the workspace's public topic, `sources` for a source's input, else the inner topic.",
      ),
    source: z.string().optional(),
    reason: z.string(),
    at: instantText,
    key: z.string().optional(),
    headers: z.record(z.string(), z.string()).optional(),
    bytes: z.int().describe('The size of the payload.'),
    preview: z.string().describe('The start of the payload, read as UTF-8.'),
  })
  .meta({ id: 'DeadLetter' });

export const deadLetterDetailSchema = deadLetterSchema
  .extend({ payload: z.string().describe('In base64: the exact bytes, apart from masked credentials.') })
  .meta({ id: 'DeadLetterDetail' });

export const deadLetterPageSchema = pageOf(deadLetterSchema).meta({ id: 'DeadLetterPage' });

export const replaySchema = z
  .strictObject({ source: keyText, cursor: pageQuery.shape.cursor })
  .meta({ id: 'DeadLetterReplay' });

export const replayedSchema = z
  .object({
    replayed: z.int(),
    failed: z.int().describe('Those that still cannot be mapped, and stay.'),
    next: z.string().nullable().describe('While it is not null, send the request again with it as `cursor`.'),
  })
  .meta({ id: 'ReplayedDeadLetters' });

export type Replay = z.output<typeof replaySchema>;
export type Replayed = z.output<typeof replayedSchema>;
export type DeadLetterView = z.output<typeof deadLetterSchema>;
export type DeadLetterDetail = z.output<typeof deadLetterDetailSchema>;
