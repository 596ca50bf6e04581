import { keyText } from '@morrow/service';
import { instantSchema } from '@morrow/time';
import { z } from 'zod';
import { instantText } from '../runs/run.schema.js';

const bucketName = z.enum(['minute', 'hour', 'day']);

export const statsQuery = z.strictObject({
  workflow: keyText.optional(),
  from: instantSchema.optional().describe('By default a day before `to`. Rounded down to a whole bucket.'),
  to: instantSchema.optional().describe('By default now. Rounded up to a whole bucket.'),
  bucket: bucketName.optional().describe('By default one that suits the period. Minutes are kept for two days.'),
  timezone: keyText
    .optional()
    .describe('Days are those of this zone, to the whole hour of UTC, and 93 at most. By default UTC.'),
});

const endedCounts = {
  completed: z.int(),
  completed_with_errors: z.int(),
  cancelled: z.int(),
  timed_out: z.int(),
};

const latenessSchema = z
  .object({ count: z.int(), p50Ms: z.number().nullable(), p99Ms: z.number().nullable() })
  .meta({ id: 'Lateness', description: 'How long after their due time waits ended, rounded up by a tenth at most.' });

const periodFields = {
  started: z.int(),
  errors: z.int().describe('Runs that ended completed_with_errors or timed_out.'),
  lateness: latenessSchema,
};

const bucketSchema = z
  .object({ at: instantText, runs: z.object(endedCounts).describe('The runs that ended in it.'), ...periodFields })
  .meta({ id: 'StatsBucket' });

export const statsSchema = z
  .object({
    from: instantText,
    to: instantText,
    bucket: bucketName,
    runs: z
      .object({ running: z.int(), waiting: z.int(), ...endedCounts })
      .describe('Running and waiting as of now; the others ended in the period, even if deleted since.'),
    ...periodFields,
    buckets: z.array(bucketSchema).describe('Oldest first, empty ones included.'),
  })
  .meta({ id: 'Stats' });

export type StatsQuery = z.output<typeof statsQuery>;
export type Stats = z.output<typeof statsSchema>;
export type StatsBucket = z.output<typeof bucketSchema>;
