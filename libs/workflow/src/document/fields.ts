import { isJsonObject, type Json, type JsonObject } from '@morrow/json';
import { z } from 'zod';

export const text = z.string();

/** Passed through untouched, so long integers and keys such as `__proto__` survive. */
export const jsonSchema = z.unknown() as z.ZodType<Json>;
export const jsonObjectSchema = z
  .unknown()
  .refine((value) => isJsonObject(value), 'Expected a mapping of names to values.')
  .meta({ type: 'object' }) as z.ZodType<JsonObject>;

export const description = text.max(2000).optional().describe('For people; Morrow only shows it');
export const eventType = text.describe('The type of the event, such as order.completed');
export const condition = text.optional().describe('A CEL condition, such as event.data.total > 20');

/** The schemas of several definitions as optional members of one object. */
export function optionalMembers<Definitions extends Record<string, { schema: z.ZodType }>>(
  definitions: Definitions,
): { [K in keyof Definitions]: z.ZodOptional<Definitions[K]['schema']> } {
  return Object.fromEntries(Object.entries(definitions).map(([key, { schema }]) => [key, schema.optional()])) as never;
}
