import { instantSchema, scheduleSchema, timeSettingsSchema, timingSchema } from '@morrow/time';
import { z } from 'zod';

const MOST_OCCURRENCES = 1000;

const instant = z.iso.datetime();
const local = z.string().describe("What the zone's clock shows, such as Sunday 2027-03-14 03:30.");
const workspace = timeSettingsSchema
  .extend({
    // Checked when it is used, so that a bad one is refused as `bad_timezone` like any other.
    timezone: z.string().optional(),
    vars: z.record(z.string(), z.unknown()).optional().describe('Ignored: a preview renders no tokens.'),
  })
  .optional()
  .describe("Each key given replaces the workspace's own, for this request alone.");

export const resolveRequestSchema = z
  .strictObject({ timing: timingSchema, now: instantSchema.optional(), workspace })
  .meta({ id: 'ResolveRequest' });

export const resolutionSchema = z
  .object({
    at: instant.describe('The instant worked out, even when it is past. If a shut window would hold it, the opening.'),
    skip: z.boolean().describe('Whether `ifPast: skip` would skip the step.'),
    explanation: z.array(z.string()),
    notes: z.array(z.object({ code: z.string(), message: z.string() })),
  })
  .meta({ id: 'Resolution' });

export const occurrencesRequestSchema = z
  .strictObject({
    schedule: scheduleSchema,
    after: instantSchema.optional(),
    count: z.int().min(1).max(MOST_OCCURRENCES).default(5),
    workspace,
  })
  .meta({ id: 'OccurrencesRequest' });

export const occurrencesSchema = z
  .object({
    description: z.string(),
    timezone: z.string(),
    defaultDst: z
      .object({ skipped: z.enum(['skip', 'shift']), repeated: z.enum(['twice', 'once']) })
      .describe('What holds for this schedule where its `dst` says nothing.'),
    occurrences: z.array(
      z.object({
        at: instant,
        local,
        clockChange: z.enum(['repeated', 'shifted']).optional(),
        movedFrom: z
          .string()
          .optional()
          .describe('The day off that `dayOff` moved it from, such as Saturday 2027-09-25.'),
      }),
    ),
    dropped: z
      .array(z.object({ at: instant, local, reason: z.enum(['skipped', 'repeated']), message: z.string() }))
      .describe('What clock changes take away, up to the last occurrence listed.'),
  })
  .meta({ id: 'Occurrences' });

export const zoneQuerySchema = z.strictObject({ name: z.string().describe('Whatever a `timezone` takes.') });

export const zoneSchema = z
  .object({
    name: z.string().describe('Its IANA name, UTC, or an offset.'),
    periods: z
      .array(z.object({ from: instant, to: instant, offsetMs: z.int(), abbreviation: z.string() }))
      .describe('How far its clock is ahead of UTC, from 1970 to 2100.'),
  })
  .meta({ id: 'Zone' });

export const zoneSearchSchema = z.strictObject({
  search: z.string().max(100).default('').describe('The start of a city, a region or a name such as Pacific Time.'),
});

export const zonesSchema = z
  .object({
    zones: z
      .array(z.object({ name: z.string(), offsetMs: z.int().describe('How far its clock is ahead of UTC now.') }))
      .describe('Twenty at most, the likeliest first.'),
  })
  .meta({ id: 'Zones' });

export type ZoneSearch = z.output<typeof zoneSearchSchema>;
export type ZonesAnswer = z.output<typeof zonesSchema>;
export type ZoneQuery = z.output<typeof zoneQuerySchema>;
export type ZoneAnswer = z.output<typeof zoneSchema>;
export type ResolveRequest = z.output<typeof resolveRequestSchema>;
export type ResolutionAnswer = z.output<typeof resolutionSchema>;
export type OccurrencesRequest = z.output<typeof occurrencesRequestSchema>;
export type OccurrencesAnswer = z.output<typeof occurrencesSchema>;
