import { readWeekdays } from '../calendars/calendar.js';
import { quote, refuse, within } from '../refusal.js';
import { normalise } from '../text.normaliser.js';
import type { Schedule, TimeSettings } from '../timing.schema.js';
import { readTimeOfDay } from '../until/time.chooser.js';
import { DAY, HOUR, MINUTE, WEEKDAYS } from '../zones/wall.js';

export const PRESETS = ['hour', 'day', 'weekday', 'week', 'month'] as const;
export type Preset = (typeof PRESETS)[number];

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
export function presetAsCron(every: Preset, { at, on }: Schedule, settings: TimeSettings): string {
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
