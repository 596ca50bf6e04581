import { EFFECT_CODES, LISTED_EFFECTS, UNROUTED } from '@morrow/contracts';
import { keyText, pageOf, pageQuery } from '@morrow/service';
import { instantSchema } from '@morrow/time';
import { z } from 'zod';
import { eventSchema } from './event.shape.js';

const instantText = z.iso.datetime();

export const eventLogQuery = pageQuery.extend({
  id: keyText.optional(),
  type: keyText.optional(),
  subject: keyText.optional(),
  source: keyText.optional(),
  from: instantSchema.optional().describe('Only events that were accepted at this instant or later.'),
  to: instantSchema.optional().describe('Only events that were accepted before this instant.'),
});

export const placeSchema = z.object({ position: z.int().min(0), line: z.int() });

const effectSchema = z
  .object({
    workflow: z.string().optional(),
    run: z.string().optional(),
    code: z.enum(EFFECT_CODES),
    detail: z.string(),
    more: z
      .int()
      .optional()
      .describe(
        `It stands for this many effects of its code and workflow, beyond the ${LISTED_EFFECTS} that are listed.`,
      ),
  })
  .meta({ id: 'EventEffect' });

const loggedEventSchema = z
  .object({
    event: eventSchema
      .extend({ data: z.unknown().optional().describe('Absent from a duplicate, and wherever else it is not kept.') })
      .meta({ id: 'LoggedEventBody' }),
    acceptedAt: instantText,
    effects: z.array(effectSchema),
    later: z
      .boolean()
      .optional()
      .describe('Only in the tail: the event has come before, and these are further effects.'),
  })
  .meta({ id: 'LoggedEvent' });

export const eventLogPageSchema = pageOf(loggedEventSchema).meta({ id: 'EventLogPage' });

export const eventTailSchema = z
  .object({
    items: z.array(loggedEventSchema),
    cursor: z.string().describe('Ask again with this, for what has been recorded since.'),
    more: z.boolean().describe('More is waiting already.'),
  })
  .meta({ id: 'EventLogTail' });

export const unroutedSchema = z
  .object({
    items: z
      .array(z.object({ type: z.string(), count: z.int(), lastAt: instantText }))
      .describe('The commonest first.'),
    others: z.int().describe(`How many were of types beyond the ${UNROUTED.types} that are counted by name.`),
    completeFrom: instantText
      .nullable()
      .describe('From this instant on, the log has all such events whole. Null if none has had to make room.'),
  })
  .meta({ id: 'UnroutedEvents' });

export const tailQuery = eventLogQuery.extend({
  cursor: pageQuery.shape.cursor.describe('The `cursor` of the answer before. Without it, the newest events.'),
});

export type EventLogQuery = z.output<typeof eventLogQuery>;
export type EventView = z.output<typeof loggedEventSchema>;
export type EventTail = z.output<typeof eventTailSchema>;
export type UnroutedView = z.output<typeof unroutedSchema>;
