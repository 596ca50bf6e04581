import { z } from 'zod';
import { readCalendar } from '../calendars/calendar.js';
import { answer, type Refusal } from '../refusal.js';
import { LONGEST_TEXT, tidy } from '../text.normaliser.js';
import { calendarSchema } from '../timing.schema.js';
import { checkZone } from '../zones/zone.js';

const MOST = { synonyms: 200, calendars: 100 };

function report(refusal: Refusal | undefined, context: z.RefinementCtx): void {
  if (refusal) context.addIssue({ code: 'custom', message: refusal.message });
}

const words = z
  .string()
  .max(LONGEST_TEXT)
  .refine((text) => tidy(text) !== '', 'Must not be blank.');

/** Settings hold no tokens, so unlike a timing they are checked in full when they are saved. */
export const timeSettingsSchema = z.strictObject({
  timezone: z
    .string()
    .superRefine((name, context) => report(checkZone(name), context))
    .optional(),
  dateOrder: z.enum(['dmy', 'mdy']).optional(),
  synonyms: z
    .record(words, words)
    .refine((all) => Object.keys(all).length <= MOST.synonyms, `A workspace has at most ${MOST.synonyms} synonyms.`)
    .optional(),
  calendars: z
    .record(
      words,
      calendarSchema.superRefine((calendar, context) =>
        report(
          answer(() => void readCalendar(calendar, {})),
          context,
        ),
      ),
    )
    .refine((all) => Object.keys(all).length <= MOST.calendars, `A workspace has at most ${MOST.calendars} calendars.`)
    .optional(),
});

/** The name among the others that would be read as this one is: capitals and spacing do not count. */
export function namesake(name: string, names: readonly string[]): string | undefined {
  const read = tidy(name).toLowerCase();
  return names.find((other) => other !== name && tidy(other).toLowerCase() === read);
}
