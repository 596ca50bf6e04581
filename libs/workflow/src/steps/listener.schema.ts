import { z } from 'zod';
import { eventType, text } from '../document/fields.js';

const matchSchema = z.union([text, z.strictObject({ path: text, equals: text })]);

const listenerShape = {
  event: eventType,
  match: z
    .union([...matchSchema.options, z.array(matchSchema).min(1).max(10)])
    .describe(
      'A path with the same value in both events, such as subject or data.order_id; or { path, equals }; or a list of those',
    ),
  if: text.optional().describe('A CEL condition, in which the incoming event is "incoming"'),
};
export const listenerSchema = z.strictObject(listenerShape);

export type MatchDocument = z.infer<typeof matchSchema>;
export type ListenerDocument = z.infer<typeof listenerSchema>;
