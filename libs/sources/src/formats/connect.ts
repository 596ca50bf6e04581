import { isJsonObject, type Json, type JsonObject } from '@morrow/json';
import { LOGICAL_TYPES } from './logical-types.js';

/** By the list of a struct's fields, which every item of a long list would otherwise go through again. */
const fieldsByName = new WeakMap<Json[], Map<unknown, Json>>();

function schemaOfMember({ fields, values }: JsonObject, name: string): Json | undefined {
  if (!Array.isArray(fields)) return values;
  if (!fieldsByName.has(fields))
    fieldsByName.set(fields, new Map(fields.filter(isJsonObject).map((field) => [field.field, field])));
  return fieldsByName.get(fields)?.get(name);
}

function converted(value: Json, schema: Json | undefined): Json {
  if (value === null || !isJsonObject(schema)) return value;
  const convert = LOGICAL_TYPES.get(schema.name);
  if (convert) return convert(value, Number((schema.parameters as JsonObject | undefined)?.scale ?? 0));
  if (Array.isArray(value)) return value.map((item) => converted(item, schema.items));
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([name, member]) => [name, converted(member, schemaOfMember(schema, name))]),
  );
}

/** Kafka Connect's JSON converter wraps each key and value with its schema, unless it is told not to. */
export function withoutConnectSchema(value: Json): Json {
  if (!isJsonObject(value) || value.payload === undefined || Object.keys(value).length !== 2) return value;
  const { schema, payload } = value;
  const isConnects =
    schema === null || (isJsonObject(schema) && typeof schema.type === 'string' && schema.type !== 'object');
  return isConnects ? converted(payload, schema) : value;
}
