import { LIMITS } from '@morrow/contracts';
import { durationSchema } from '@morrow/time';
import { z } from 'zod';
import { text } from '../document/fields.js';
import { durationText, listed, short } from '../document/words.js';
import { waitShape, waitText } from './wait.schema.js';

/** No written step can have this id. */
export const COLLECT_STEP = '_collect';
export const DEFAULT_COLLECT_MAX = 1000;

export const collectSchema = z
  .strictObject({
    key: text.optional().describe('Events with the same key are collected together; all of them unless given'),
    ...waitShape,
    quiet: durationSchema.optional().describe('Closes once this long has passed with no event'),
    max: z.int().min(1).max(LIMITS.loopItems).optional().describe('Closes at this many events; 1,000 unless given'),
  })
  .omit({ from: true, queue: true })
  .describe('Makes one run of many events, which its steps see as "events"');

export type CollectDocument = z.infer<typeof collectSchema>;

export function describeCollect({ key, quiet, max, ...timing }: CollectDocument): string {
  const ends = [
    (timing.for ?? timing.until) !== undefined &&
      `${timing.for === undefined ? '' : 'for '}${waitText(timing, 'step')}`,
    quiet !== undefined && `until none has come for ${durationText(quiet)}`,
    max !== undefined && `until there are ${max}`,
  ].filter((end) => end !== false);
  return `Collect events${key === undefined ? '' : ` with the same ${short(key)}`} ${listed(ends, 'or')}`.trim();
}
