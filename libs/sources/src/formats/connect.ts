import { isJsonObject, type Json, type JsonObject } from '@morrow/json';
import { LOGICAL_TYPES } from './logical-types.js';

function converted(value: Json, schema: Json | undefined): Json {
  if (value === null || !isJsonObject(schema)) return value;
  const { name, parameters, fields, items } = schema;
  const convert = LOGICAL_TYPES.get(name);
  if (convert) return convert(value, Number((parameters as JsonObject | undefined)?.scale ?? 0));
  if (Array.isArray(value)) return value.map((item) => converted(item, items));
  if (!isJsonObject(value) || !Array.isArray(fields)) return value;
  const schemas = new Map(fields.filter(isJsonObject).map((field) => [field.field, field]));
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, converted(member, schemas.get(key))]));
}

/** Kafka Connect's JSON converter wraps each key and value with its schema, unless it is told not to. */
export function withoutConnectSchema(value: Json): Json {
  if (!isJsonObject(value) || value.payload === undefined || Object.keys(value).length !== 2) return value;
  const { schema, payload } = value;
  const isConnects =
    schema === null || (isJsonObject(schema) && typeof schema.type === 'string' && schema.type !== 'object');
  return isConnects ? converted(payload, schema) : value;
}
