import { z } from 'zod';
import { LIMITS } from '@morrow/contracts';

const key = z.string().max(LIMITS.keyLength);

/** Documents what `readEvent` accepts. */
export const eventSchema = z
  .looseObject({
    type: key.describe('Such as order.paid.'),
    id: key.or(z.number()).optional().describe('The same source and id start a workflow once. Made up when absent.'),
    source: key.optional().describe('"api" when absent.'),
    subject: key
      .or(z.number())
      .optional()
      .describe('Whom or what it is about. Events with one subject apply in order.'),
    time: z.string().optional().describe('When it happened, in RFC 3339. No wait counts from it.'),
    data: z.unknown().optional().describe('Any JSON, kept exactly as it is sent.'),
  })
  .meta({ id: 'NewEvent', description: 'A CloudEvent. Other attributes are kept as its extensions.' });

export const eventsSchema = z.union([eventSchema, z.array(eventSchema).max(LIMITS.eventsPerRequest)]);

export const acceptedSchema = z
  .object({
    ids: z.array(z.string()).describe('The id of each event, in order.'),
    redirect: z.string().optional().describe('For an event sent alone: the URL of a redirect step that it reached.'),
  })
  .meta({ id: 'AcceptedEvents' });
export type Accepted = z.output<typeof acceptedSchema>;
