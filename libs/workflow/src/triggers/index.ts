import { durationSchema, scheduleSchema, type Schedule } from '@morrow/time';
import { z } from 'zod';
import type { CompiledTrigger, EventTrigger } from '../compiled.js';
import { condition, eventType } from '../document/fields.js';
import { durationText, listed, short } from '../document/words.js';
import { fixedDuration } from '../expressions/duration.js';
import type { Location } from '../expressions/location.js';

const events = z
  .array(z.strictObject({ event: eventType, if: condition }))
  .min(1)
  .max(30);

/** Stored documents have their keys in this order, so a new one goes last. */
export const triggerSchema = z.strictObject({
  event: eventType.optional(),
  if: condition,
  any: events.optional().describe('Any one of these events starts a run'),
  all: events.optional().describe('A run starts when one subject has done each of these, in any order'),
  within: durationSchema.optional().describe('With "all": the longest time from the first event to the last'),
  schedule: scheduleSchema.optional(),
});
export type TriggerDocument = z.infer<typeof triggerSchema>;

/** Every key is a kind of trigger, or else an option that is named here. */
export type TriggerKind = Exclude<keyof TriggerDocument, 'if' | 'within'>;

/** The compilers of what a trigger may hold. */
export interface TriggerParts {
  event(location: Location, entry: { event?: string; if?: string }): EventTrigger;
  schedule(location: Location, schedule: Schedule): void;
}

interface TriggerDefinition {
  /** Its name, where no `redirect` can answer what fired it. */
  unanswerable?: string;
  compile(location: Location, trigger: TriggerDocument, parts: TriggerParts): CompiledTrigger;
  sentence(trigger: TriggerDocument, describe: (schedule: Schedule) => string | undefined): string;
}

const named = (entries: readonly { event?: string; if?: string }[] = [], word: string): string =>
  listed(
    entries.map(({ event = '', if: holds }) => short(event) + (holds === undefined ? '' : ` (if ${short(holds)})`)),
    word,
  );

/** Where a document has several, the first of these is taken. */
export const TRIGGERS: Record<TriggerKind, TriggerDefinition> = {
  schedule: {
    unanswerable: 'a schedule',
    compile(location, { schedule = {} }, parts) {
      parts.schedule(location.at('schedule'), schedule);
      return { kind: 'schedule', schedule };
    },
    sentence: ({ schedule = {} }, describe) => describe(schedule) ?? 'On a schedule',
  },
  event: {
    compile: (location, trigger, parts) => ({ kind: 'any', events: [parts.event(location, trigger)] }),
    sentence: (trigger) => `When ${named([trigger], 'or')} arrives`,
  },
  all: {
    unanswerable: 'an "all"',
    compile: (location, { all = [], within }, parts) => ({
      kind: 'all',
      events: all.map((entry, index) => parts.event(location.at('all', index), entry)),
      within: fixedDuration(location.at('within'), within),
    }),
    sentence: ({ all, within }) =>
      `When one subject has done ${named(all, 'and')}${within === undefined ? '' : ` within ${durationText(within)}`}`,
  },
  any: {
    compile: (location, { any = [] }, parts) => ({
      kind: 'any',
      events: any.map((entry, index) => parts.event(location.at('any', index), entry)),
    }),
    sentence: ({ any }) => `When ${named(any, 'or')} arrives`,
  },
};

export const triggerKindsOf = (trigger: TriggerDocument): TriggerKind[] =>
  (Object.keys(TRIGGERS) as TriggerKind[]).filter((kind) => trigger[kind] !== undefined);

export const triggerOf = (trigger: TriggerDocument): TriggerDefinition => TRIGGERS[triggerKindsOf(trigger)[0] ?? 'any'];
