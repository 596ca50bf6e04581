import { z } from 'zod';
import { isJsonObject } from '@morrow/json';
import { calendarSchema } from '@morrow/time';
import { anyObject } from '../shapes.js';

const dateOrder = z.enum(['dmy', 'mdy']).describe('How 03/04/2027 is read. When unset, such a date is refused.');
const timezone = z.string().describe('The zone of workflows that name none.');
const vars = anyObject.describe('What tokens and conditions see as vars.');

export const settingsSchema = z
  .object({
    name: z.string(),
    timezone,
    dateOrder: dateOrder.optional(),
    synonyms: z.record(z.string(), z.string()),
    calendars: z.record(z.string(), calendarSchema),
    vars,
  })
  .meta({ id: 'WorkspaceSettings' });
export type SettingsView = z.output<typeof settingsSchema>;

/** Shape only: the values are checked once they have been merged. */
export const settingsChangeSchema = z
  .strictObject({
    name: z.string().optional().describe('Cannot change. It is accepted so that what was read can be sent back.'),
    timezone: timezone.nullish(),
    dateOrder: dateOrder.nullish(),
    synonyms: anyObject.nullish().describe('Words and what they stand for, such as {"tea time": "4:00 PM"}.'),
    calendars: anyObject.nullish().describe('By name: { workdays, holidays, country }.'),
    vars: vars.nullish(),
  })
  .meta({ id: 'WorkspaceSettingsChange' });
export type SettingsChange = z.output<typeof settingsChangeSchema>;

/** RFC 7386, as for subjects. A map holds the members, so that one named `__proto__` is like any other. */
function mergePatch(target: unknown, patch: unknown): unknown {
  if (!isJsonObject(patch)) return patch;
  const members = new Map<string, unknown>(isJsonObject(target) ? Object.entries(target) : []);
  for (const [name, value] of Object.entries(patch)) {
    if (value === null) members.delete(name);
    else members.set(name, mergePatch(members.get(name), value));
  }
  return Object.fromEntries(members);
}

export const mergeSettings = (stored: SettingsView, change: SettingsChange): SettingsChange =>
  mergePatch(stored, change) as SettingsChange;
