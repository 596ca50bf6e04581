import type { Morrow, WorkspaceSettings } from '@morrow/client';
import { alreadyThere, save } from '../api/saving.js';

export type Dictionary = 'synonyms' | 'calendars' | 'vars';

interface EntryChange {
  dictionary: Dictionary;
  noun: string;
  name: string;
  /** Undefined removes it. */
  value: unknown;
  /** The settings as the user saw them. Absent for a new entry. */
  base?: WorkspaceSettings;
}

/** By PUT, since a merge patch could not replace an object or store a null. */
export function saveEntry(
  client: Morrow,
  { dictionary, noun, name, value, base }: EntryChange,
): Promise<WorkspaceSettings> {
  const has = (settings: WorkspaceSettings): boolean => Object.hasOwn(settings[dictionary], name);
  const named = (entry: unknown): unknown => (entry === undefined ? undefined : { [name]: entry });
  return save({
    what: `the ${noun} “${name}”`,
    base,
    read: () => client.tagged('GET /v1/workspace'),
    view: (settings) => (base && has(settings) ? named(settings[dictionary][name]) : undefined),
    mine: named(value),
    removes: value === undefined,
    write(condition, current) {
      const settings = current as WorkspaceSettings;
      if (!base && has(settings)) throw alreadyThere(name);
      const body = { ...settings, [dictionary]: { ...settings[dictionary], [name]: value } };
      return client.request('PUT /v1/workspace', { body, ...condition });
    },
  });
}

/** Items as people type them: on lines, or apart by commas, semicolons or spaces. */
export const itemsIn = (text: string): string[] => text.split(/[\s,;]+/).filter(Boolean);
