import { DELIVERIES } from '@morrow/contracts';
import { keyText, pageQuery } from '@morrow/service';
import { z } from 'zod';

export const deliveriesQuery = pageQuery.extend({ source: keyText.optional() });
export type DeliveriesQuery = z.output<typeof deliveriesQuery>;

export const deliverySchema = z
  .object({
    id: z.string(),
    source: z.string(),
    at: z.iso.datetime(),
    outcome: z
      .enum(['mapped', 'passed_over', 'failed', 'challenge', 'refused'])
      .describe(
        '`failed`: it, or some of its items, became a dead letter. `refused`: it was not signed as it must be.',
      ),
    reason: z.string().optional(),
    count: z.int().describe('How many events it made.'),
    events: z
      .array(z.object({ id: z.string(), type: z.string(), subject: z.string().optional() }))
      .describe(`The first ${DELIVERIES.events} of them.`),
    sample: z
      .object({
        body: z.unknown(),
        key: z.unknown().optional(),
        headers: z.record(z.string(), z.string()),
        query: z.record(z.string(), z.union([z.string(), z.array(z.string())])).optional(),
        timestamp: z.iso.datetime().optional(),
      })
      .optional()
      .describe('Decoded and masked, as POST /v1/sources/{name}/test takes it. Absent if it was refused or too large.'),
  })
  .meta({ id: 'SourceDelivery' });
export type DeliveryView = z.output<typeof deliverySchema>;
