import { readWeekdays } from '../calendars/calendar.js';
import { approximateMs } from '../durations/duration.js';
import { readPositive } from '../durations/duration.reader.js';
import { answer, quote, refuse, within, type Refusal } from '../refusal.js';
import { normalise, readChoice } from '../text.normaliser.js';
import type { Schedule, TimeSettings } from '../timing.schema.js';
import { readTimeOfDay } from '../until/time.chooser.js';
import { DAY, HOUR, MINUTE, WEEKDAYS } from '../zones/wall.js';
import { readZone } from '../zones/zone.js';
import { readCron, type Pattern } from './cron.reader.js';
import { Recurrence } from './recurrence.js';

function minuteField(at: string | number): string {
  const match = /^(?:00:|:)?([0-5]?\d)$/.exec(normalise(at));
  return match?.[1] ?? refuse('bad_schedule', `For every hour, "at" is the minute, such as ":30", not ${quote(at)}.`);
}

function clockFields(at: string | number, settings: TimeSettings): string {
  const ms = readTimeOfDay(at, settings);
  if (ms % MINUTE !== 0 || ms === DAY)
    refuse('bad_schedule', `${quote(at)} is not a whole minute from 00:00 to 23:59.`);
  return `${(ms % HOUR) / MINUTE} ${Math.floor(ms / HOUR)}`;
}

function weekdayField(on: string[]): string {
  const weekdays = readWeekdays(on);
  return WEEKDAYS.filter((_, index) => weekdays & (1 << index)).join();
}

function dayOfMonthField(on: string[]): string {
  const days = on.flatMap((item) => normalise(item).toLowerCase().split(/ ?, ?/));
  return days
    .map((day) => {
      if (/^last(?: day)?$/.test(day)) return 'L';
      const match = /^(0?[1-9]|[12]\d|3[01])(?:st|nd|rd|th)?$/.exec(day);
      return match?.[1] ?? refuse('bad_schedule', `For every month, "on" is 1 to 31 or last, not ${quote(day)}.`);
    })
    .join();
}

/** A preset is another way to write a cron expression. */
function presetAsCron(preset: string, { at, on }: Schedule, settings: TimeSettings): string {
  const every = within('every', preset, (value) => readChoice(value, ['hour', 'day', 'weekday', 'week', 'month']));
  const time = within('at', at, (value) =>
    every === 'hour' ? `${minuteField(value ?? 0)} *` : clockFields(value ?? '00:00', settings),
  );
  const days = within('on', [on ?? []].flat().map(String), (list) => {
    if (every !== 'week' && every !== 'month') {
      if (on !== undefined)
        refuse('bad_schedule', `"on" goes with every week or every month, not with every ${every}.`);
      return every === 'weekday' ? '* * 1-5' : '* * *';
    }
    if (list.length === 0)
      refuse('bad_schedule', `Every ${every} needs "on", such as ${every === 'week' ? 'fri' : '1 or last'}.`);
    return every === 'week' ? `* * ${weekdayField(list)}` : `${dayOfMonthField(list)} * *`;
  });
  return `${time} ${days}`;
}

function readPattern(schedule: Schedule, settings: TimeSettings): Pattern {
  const { cron, every, at, on } = schedule;
  if (cron === undefined) {
    return readCron(
      presetAsCron(every ?? refuse('bad_schedule', 'A schedule needs "every" or "cron".'), schedule, settings),
    );
  }
  if ((every ?? at ?? on) !== undefined)
    refuse('bad_schedule', '"cron" says it all, so leave out "every", "at" and "on".');
  return within('cron', cron, readCron);
}

export function readSchedule(schedule: Schedule, settings: TimeSettings): { ok: true; schedule: Recurrence } | Refusal {
  const read = answer(() => ({
    ok: true as const,
    schedule: new Recurrence(
      readPattern(schedule, settings),
      within('timezone', schedule.timezone ?? settings.timezone ?? 'UTC', readZone),
      schedule.dst ?? {},
      schedule.missed ?? 'skip',
      approximateMs(within('grace', schedule.grace ?? '1 hour', readPositive)),
    ),
  }));
  return read.ok || read.code === 'bad_timezone' ? read : { ...read, code: 'bad_schedule' };
}
