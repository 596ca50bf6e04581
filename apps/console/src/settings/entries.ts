import type { Morrow, WorkspaceSettings } from '@morrow/client';

export type Dictionary = 'synonyms' | 'calendars' | 'vars';

/** Sets one entry, or removes it when `value` is undefined. A merge patch could not replace an object or store a null. */
export async function putEntry(
  client: Morrow,
  dictionary: Dictionary,
  name: string,
  value: unknown,
  isNew = false,
): Promise<WorkspaceSettings> {
  const settings = await client.request('GET /v1/workspace');
  if (isNew && Object.hasOwn(settings[dictionary], name))
    throw new Error(`“${name}” is already there. Edit it instead.`);
  const body = { ...settings, [dictionary]: { ...settings[dictionary], [name]: value } };
  return client.request('PUT /v1/workspace', { body });
}

/** Items as people type them: on lines, or apart by commas, semicolons or spaces. */
export const itemsIn = (text: string): string[] => text.split(/[\s,;]+/).filter(Boolean);
