import { isUtf8 } from 'node:buffer';
import type { Json } from '@morrow/json';
import { Unreadable } from '../input.js';
import { withoutConnectSchema } from './connect.js';
import { schemaIdOf, type Registry } from './registry.js';
import { jsonOf, textOf } from './text.js';

/** Without a registry the format is JSON. */
export async function recordBodyOf(bytes: Buffer | null, registry?: Registry): Promise<Json> {
  if (!bytes?.length) return null;
  if (registry) return registry.decode(bytes);
  if (schemaIdOf(bytes) !== undefined)
    throw new Unreadable('It begins with the id of a schema. Is its format registry?');
  return withoutConnectSchema(jsonOf(textOf(bytes)));
}

/** Nothing for a key that is not text. */
export function textKeyOf(bytes: Buffer): Json | undefined {
  if (!isUtf8(bytes) || bytes.some((byte) => byte < 9)) return undefined;
  const text = bytes.toString();
  try {
    return /^["{]/.test(text) ? withoutConnectSchema(jsonOf(text)) : text;
  } catch {
    return text;
  }
}

/** No schema has the id 0, which is how a binary integer begins. */
export async function recordKeyOf(bytes: Buffer, registry?: Registry): Promise<Json> {
  return textKeyOf(bytes) ?? (registry && schemaIdOf(bytes) ? registry.decode(bytes) : bytes.toString('base64'));
}
