import { timingSchema, type DurationValue } from '@morrow/time';
import { z } from 'zod';
import { text } from '../document/fields.js';
import { durationText, listed, short } from '../document/words.js';

export const waitShape = {
  ...timingSchema.shape,
  from: z.enum(['run', 'step']).optional().describe("Counts from the run's start, or from when the step became ready"),
  queue: z
    .union([text, z.boolean()])
    .optional()
    .describe('Counts a "for" from the last slot of a queue: its name, or true for one of this step alone'),
};
export const waitSchema = z.union([text, z.strictObject(waitShape)]);

export const timeoutSchema = z.union([
  waitSchema,
  z.strictObject({ amount: z.union([text, z.number()]).optional(), unit: text.optional() }),
]);

export type WaitDocument = z.infer<typeof waitSchema>;
export type TimeoutDocument = z.infer<typeof timeoutSchema>;
export type Wait = Exclude<WaitDocument, string>;

/** The one form of a wait: a bare duration is a `for`, and an empty timing is one minute. */
export function waitOf(written: TimeoutDocument): Wait {
  if (typeof written === 'string' || 'amount' in written || 'unit' in written) return { for: written };
  const isEmpty = Object.keys(written).every((key) => key === 'from' || key === 'queue');
  return isEmpty ? { for: '1 minute', ...written } : (written as Wait);
}

function offsetText(offset: DurationValue): string {
  const text = typeof offset === 'object' ? `${offset.amount ?? 1} ${offset.unit ?? 'minutes'}` : String(offset);
  const [, sign, length = ''] = /^\s*([+−-]?)([^+−{-]+)$/.exec(text) ?? [];
  if (sign === undefined) return `moved by ${short(text)}`;
  return `${sign === '' || sign === '+' ? 'plus' : 'less'} ${durationText(length)}`;
}

export function waitText(written: TimeoutDocument, start: 'run' | 'step'): string {
  const { for: length, until = '', from = start, offset, at, window, jitter, timezone, queue } = waitOf(written);
  const parts = [length === undefined ? `until ${short(String(until))}` : durationText(length)];
  if (queue) parts[0] += ` after the one before it in ${queue === true ? 'its queue' : `the queue ${short(queue)}`}`;
  else if (length !== undefined && from === 'run') parts[0] += ' after the run starts';
  if (offset !== undefined) parts.push(offsetText(offset));
  if (at !== undefined) parts.push(`at ${short(String(at))}`);
  if (window?.days) parts.push(`on ${short(listed([window.days].flat(), 'or'))}`);
  if (window?.from !== undefined || window?.to !== undefined) {
    parts.push(short(`between ${window.from ?? '00:00'} and ${window.to ?? '24:00'}`));
  }
  if (jitter !== undefined) parts.push(`plus up to ${durationText(jitter)}`);
  return parts.join(', ') + (timezone ? ` (${short(timezone)})` : '');
}
