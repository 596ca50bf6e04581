import { durationSchema } from '@morrow/time';
import { z } from 'zod';
import { text } from '../document/fields.js';
import { durationText, short } from '../document/words.js';

export const capSchema = z
  .strictObject({
    key: text.optional().describe("Shared in the workspace; the step's own unless given"),
    limit: z.int().min(1).max(1_000_000),
    per: durationSchema,
  })
  .describe('Lets at most "limit" steps with this key begin in any span of "per", and skips the others');

export type CapDocument = z.infer<typeof capSchema>;

export const capText = ({ key, limit, per }: CapDocument): string =>
  `at most ${limit} in ${durationText(per)}${key === undefined ? '' : ` for ${short(key)}`}`;
