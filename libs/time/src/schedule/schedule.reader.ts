import { findCalendar, PLAIN_CALENDAR, readCalendar } from '../calendars/calendar.js';
import { approximateMs } from '../durations/duration.js';
import { readPositive } from '../durations/duration.reader.js';
import { memo, memoByObject } from '../memo.js';
import { answer, optional, refuse, within, type Refusal } from '../refusal.js';
import { normalise, readChoice, replaceSynonyms } from '../text.normaliser.js';
import type { Schedule, TimeSettings } from '../timing.schema.js';
import { readZone } from '../zones/zone.js';
import { readBounds } from './bounds.reader.js';
import { readCron } from './cron.reader.js';
import { DAY_OFF_RULES } from './days-off.js';
import { everyPattern, readEvery } from './every.reader.js';
import type { Pattern } from './pattern.js';
import { Recurrence, type RecurrenceParts } from './recurrence.js';
import { rulePattern } from './rrule.js';

function checkKeys({ every, cron, rrule, at, on }: Schedule): void {
  if (cron !== undefined && (every ?? rrule ?? at ?? on) !== undefined) {
    refuse('bad_schedule', '"cron" says it all, so leave out "every", "rrule", "at" and "on".');
  }
  if (rrule !== undefined && (every ?? at ?? on) !== undefined) {
    refuse(
      'bad_schedule',
      '"rrule" says it all, so leave out "every", "at" and "on". The time of day goes in "starts".',
    );
  }
}

function readParts(schedule: Schedule, settings: TimeSettings): RecurrenceParts {
  checkKeys(schedule);
  const { dst = {}, missed } = schedule;
  const zone = within('timezone', schedule.timezone ?? settings.timezone ?? 'UTC', readZone);
  const { starts, ends } = readBounds(schedule, zone, settings);
  const every = optional('every', schedule.every, readEvery);
  const rule = optional('dayOff', schedule.dayOff, (value) => readChoice(value, DAY_OFF_RULES));
  const calendar =
    optional('calendar', schedule.calendar, (value) => {
      if (rule || (typeof every === 'object' && every.businessDays > 0)) return readCalendar(value, settings);
      return refuse('bad_schedule', 'Say what a tick does on a day off: add "dayOff", as skip, earlier or later.');
    }) ?? PLAIN_CALENDAR;
  const pattern: Pattern =
    (every && everyPattern(every, schedule, starts, { zone, calendar }, settings)) ??
    optional('cron', schedule.cron, readCron) ??
    optional('rrule', schedule.rrule, (text) => rulePattern(text, starts, zone, dst)) ??
    refuse('bad_schedule', 'A schedule needs "every", "cron" or "rrule".');
  const graceMs = optional('grace', schedule.grace, (value) => approximateMs(readPositive(value)));
  return { pattern, zone, dst, starts, ends, daysOff: rule && { rule, calendar }, missed, graceMs };
}

/** Where a schedule with no start is tried from. It is fixed, so that a schedule is valid or not whenever one asks. */
const TRIED_FROM = Date.UTC(2027, 0, 1);

function occurs(parts: RecurrenceParts): boolean {
  const { starts } = parts;
  // With no start, an end that has passed leaves a schedule that is over, not one that is wrong.
  const recurrence = new Recurrence(starts ? parts : { ...parts, ends: undefined });
  return recurrence.next(starts ? starts.at - 1 : TRIED_FROM) !== undefined;
}

/** Names the cause by trying the schedule without each thing that takes ticks away. */
function refuseNever(parts: RecurrenceParts): never {
  const never = (field: string, why: string): never =>
    within(field, why, () => refuse('bad_schedule', `The schedule can never occur: ${why}.`));
  if (parts.ends && occurs({ ...parts, ends: undefined })) never('ends', 'it has no tick from "starts" to "ends"');
  const bare = { ...parts, ends: undefined, daysOff: undefined };
  if (parts.daysOff && occurs(bare))
    never('dayOff', 'none of its ticks is on a day that its calendar is known to work');
  if (occurs({ ...bare, dst: { skipped: 'shift' } })) never('dst', 'a clock change skips every one of its times');
  return refuse('bad_schedule', 'The schedule can never occur, or too rarely to search for: no time fits all of it.');
}

type Reading = { ok: true; schedule: Recurrence } | Refusal;

function readAfresh(schedule: Schedule, settings: TimeSettings): Reading {
  const read = answer(() => {
    const parts = readParts(schedule, settings);
    return occurs(parts) ? { ok: true as const, schedule: new Recurrence(parts) } : refuseNever(parts);
  });
  return read.ok || read.code === 'bad_timezone' ? read : { ...read, code: 'bad_schedule' };
}

/** Every round of a repeat reads its schedule, and many runs have the same one. */
const readerFor = memoByObject((settings: TimeSettings) =>
  memo(500, (text: string) => readAfresh(JSON.parse(text) as Schedule, settings)),
);

export const readSchedule = (schedule: Schedule, settings: TimeSettings): Reading =>
  readerFor(settings)(JSON.stringify(schedule));

/** What a valid schedule takes from the settings besides its zone. Its ticks can change only when this does. */
export function settingsReadBy({ at, starts, ends, calendar }: Schedule, settings: TimeSettings): unknown[] {
  const texts = [at, starts, ends].flatMap((value) => (value === undefined ? [] : [normalise(value)]));
  return [
    ...texts.map((text) => replaceSynonyms(text, settings.synonyms)).filter((text) => !texts.includes(text)),
    ...((starts ?? ends) === undefined ? [] : [settings.dateOrder]),
    ...(typeof calendar === 'string' ? [findCalendar(calendar, settings)] : []),
  ];
}
