import type { MorrowEvent } from '@morrow/contracts';
import { RawJson } from '@morrow/json';
import { z } from 'zod';
import type { Mask } from '../masking/mask.js';

export const eventSchema = z
  .object({
    id: z.string(),
    source: z.string(),
    type: z.string(),
    subject: z.string().optional(),
    time: z.string(),
    data: z.unknown(),
    extensions: z.record(z.string(), z.union([z.string(), z.number(), z.boolean()])).optional(),
  })
  .meta({ id: 'RunEvent' });

/** JSON is embedded as it was written. Half a surrogate pair is escaped, as UTF-8 cannot carry it. */
export function payloadOf(text: string): RawJson | string {
  try {
    JSON.parse(text);
  } catch {
    return text;
  }
  return new RawJson(text.replace(/\p{Surrogate}/gu, (half) => `\\u${half.charCodeAt(0).toString(16)}`));
}

export function eventView(stored: MorrowEvent, mask: Mask): z.output<typeof eventSchema> {
  const event = mask.event(stored);
  return { ...event, data: payloadOf(event.data) };
}
