import { z } from 'zod';
import { mergePatch } from '@morrow/json';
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

export const mergeSettings = (stored: SettingsView, change: SettingsChange): SettingsChange =>
  mergePatch(stored, change) as SettingsChange;
