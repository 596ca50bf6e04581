import { z } from 'zod';

// These schemas check shape only. Any text may still hold a token, so values are checked when they are read.

const text = z.string();
/** YAML and tokens turn `20270315`, `1805000000` and `31` into numbers. */
const textOrNumber = z.union([z.string(), z.number()]);
const days = z.union([text, z.array(text).max(31)]);
const oneOf = (...words: string[]): z.ZodString => text.meta({ examples: words });

export const durationSchema = z
  .union([textOrNumber, z.strictObject({ amount: textOrNumber.optional(), unit: text.optional() })])
  .describe('A length of time, such as "7 days", "1h30m", "PT90M" or { amount, unit }');
export type DurationValue = z.infer<typeof durationSchema>;

export const calendarSchema = z.strictObject({
  workdays: days.optional().describe('Monday to Friday unless given'),
  holidays: z
    .union([text, z.array(text).max(2000)])
    .optional()
    .describe('Dates such as 2027-12-24'),
  country: text
    .optional()
    .describe('The ISO code of a country or a region, such as DE or DE-BY, for its public holidays'),
});
export type CalendarValue = z.infer<typeof calendarSchema>;

const windowSchema = z.strictObject({
  days: days.optional().describe('Every day unless given'),
  from: textOrNumber.optional().describe('When it opens, included'),
  to: textOrNumber.optional().describe('When it closes, excluded'),
  move: oneOf('later', 'earlier').optional().describe('Which way an instant outside the window goes'),
});
export type WindowValue = z.infer<typeof windowSchema>;

export const timingSchema = z
  .strictObject({
    for: durationSchema.optional(),
    until: textOrNumber.optional().describe('An instant, a date or a phrase such as "next Friday at 1pm"'),
    from: oneOf('run', 'step').optional().describe('What the wait counts from'),
    offset: durationSchema.optional().describe('A signed duration added to the result'),
    at: textOrNumber.optional().describe('The time of day, on the day that the result falls on'),
    window: windowSchema.optional(),
    jitter: durationSchema.optional().describe('Adds from nothing to this much, stable for one run and step'),
    timezone: text.optional().describe('An IANA name, UTC, or an offset such as +05:30'),
    ifPast: oneOf('run', 'skip', 'fail', 'next').optional(),
    dateOrder: oneOf('dmy', 'mdy').optional(),
    calendar: z.union([text, calendarSchema]).optional().describe('A calendar, or the name of one of the workspace'),
    strict: z.union([z.boolean(), text]).optional().describe('until must be an RFC 3339 instant, offset included'),
    queue: z
      .union([text, z.boolean()])
      .optional()
      .describe('Count from the last slot of the named queue, or with true of the step’s own'),
  })
  .refine((timing) => (timing.for === undefined) !== (timing.until === undefined), {
    message: 'A timing needs exactly one of "for" and "until".',
  });
export type Timing = z.infer<typeof timingSchema>;

export const scheduleSchema = z.strictObject({
  every: durationSchema
    .meta({
      description: 'hour, day, weekday, week or month, or a duration such as "90 minutes", counted from starts',
      examples: ['hour', 'day', 'weekday', 'week', 'month'],
    })
    .optional(),
  cron: text.optional().describe('Five fields, such as "30 9 * * 1-5"'),
  at: textOrNumber.optional().describe('The time of day; for every hour the minute, as ":30"'),
  on: z
    .union([textOrNumber, z.array(textOrNumber).max(32)])
    .optional()
    .describe('For every week a day or a list; for every month 1 to 31, or last'),
  timezone: text.optional(),
  missed: z.enum(['skip', 'latest']).optional(),
  grace: durationSchema.optional().describe('How late a tick may still start; 1 hour unless given'),
  dst: z
    .strictObject({ skipped: z.enum(['skip', 'shift']).optional(), repeated: z.enum(['twice', 'once']).optional() })
    .optional(),
  rrule: text.optional().describe('An RFC 5545 rule, such as "FREQ=MONTHLY;BYDAY=-1FR", which begins at starts'),
  starts: textOrNumber.optional().describe('No tick is before this date or instant'),
  ends: textOrNumber.optional().describe('No tick is after this instant, or after the whole of this date'),
  calendar: z.union([text, calendarSchema]).optional().describe('A calendar, or the name of one of the workspace'),
  dayOff: oneOf('skip', 'earlier', 'later').optional().describe('What a tick does on a day that is not worked'),
});
export type Schedule = z.infer<typeof scheduleSchema>;

export interface TimeSettings {
  timezone?: string;
  dateOrder?: 'dmy' | 'mdy';
  synonyms?: Record<string, string>;
  calendars?: Record<string, CalendarValue>;
}
