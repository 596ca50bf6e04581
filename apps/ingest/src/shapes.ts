import { z } from 'zod';
import { isJsonObject, type JsonObject } from '@morrow/json';

export const instantText = z.string().meta({ format: 'date-time' });

/** Passes the object on as it is, where `z.record` would copy it and drop a key named `__proto__`. */
export const anyObject = z
  .unknown()
  .refine(isJsonObject, 'Must be an object.')
  .meta({ type: 'object', additionalProperties: true }) as z.ZodType<JsonObject>;
