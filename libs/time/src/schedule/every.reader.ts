import { approximateMs, describeDuration, type Duration, type Locale } from '../durations/duration.js';
import { readDuration, readPositive } from '../durations/duration.reader.js';
import { quote, refuse, within } from '../refusal.js';
import { normalise } from '../text.normaliser.js';
import type { DurationValue, Schedule, TimeSettings } from '../timing.schema.js';
import { readTimeOfDay } from '../until/time.chooser.js';
import { DAY, dayOf, HOUR, MINUTE, SECOND } from '../zones/wall.js';
import { place } from '../zones/zone.js';
import type { Bound } from './bounds.reader.js';
import { readCron } from './cron.reader.js';
import { intervalPattern } from './interval.js';
import type { Pattern } from './pattern.js';
import { presetAsCron, PRESETS, type Preset } from './preset.reader.js';

const SHORTEST_INTERVAL = SECOND;

const AS_PRESET: Readonly<Record<string, Preset>> = {
  '1 hour': 'hour',
  '1 day': 'day',
  '7 days': 'week',
  '1 month': 'month',
};

function checked(interval: Duration): Duration {
  const { months, days, businessDays, ms } = interval;
  const fault = (why: string): never => refuse('bad_schedule', `${quote(describeDuration(interval))} ${why}.`);
  if (Math.min(months, days, businessDays, ms) < 0) fault('has a negative term, which an interval cannot have');
  if (businessDays > 0 && months + days + ms > 0) fault('mixes business days with other units. Give them alone');
  if (approximateMs(interval) < SHORTEST_INTERVAL) fault('is shorter than 1 second, the shortest interval');
  return interval;
}

export function readEvery(value: DurationValue): Preset | Duration {
  if (typeof value === 'object') return checked(readPositive(value));
  const text = normalise(value)
    .toLowerCase()
    .replace(/^every /, '');
  const preset = PRESETS.find((known) => known === text);
  if (preset) return preset;
  if (/\d/.test(text)) return checked(readPositive(text));
  // A unit alone, as in "every: year", is one of it.
  const read = [`1 ${text}`, text].map(readDuration).find((reading) => reading.ok);
  if (read) return checked(read.duration);
  const advice = `Write one of ${PRESETS.join(', ')}, or a duration such as "90 minutes". Days go in "on".`;
  return refuse('bad_schedule', `${quote(value)} is not understood. ${advice}`);
}

/** The cron expression of an interval that needs no start, because the clock or `on` says where it falls. */
function intervalAsCron(interval: Duration, schedule: Schedule, settings: TimeSettings): string | undefined {
  const { starts, at, on } = schedule;
  const preset = AS_PRESET[describeDuration(interval)];
  if (preset && (starts === undefined || on !== undefined || (preset === 'hour' && at !== undefined))) {
    return presetAsCron(preset, schedule, settings);
  }
  const step = approximateMs(interval);
  const fitsTheHour = step % MINUTE === 0 && HOUR % step === 0;
  return fitsTheHour && (starts ?? at ?? on) === undefined ? `*/${step / MINUTE} * * * *` : undefined;
}

export function everyPattern(
  every: Preset | Duration,
  schedule: Schedule,
  starts: Bound | undefined,
  locale: Locale,
  settings: TimeSettings,
): Pattern {
  if (typeof every === 'string') return readCron(presetAsCron(every, schedule, settings));
  const cron = intervalAsCron(every, schedule, settings);
  if (cron !== undefined) return readCron(cron);

  const fault = (field: string, why: string): never =>
    within(field, why, () => refuse('bad_schedule', `This interval is counted from "starts", ${why}.`));
  if (schedule.on !== undefined) fault('on', 'which gives its day. Leave out "on", or write an "rrule"');
  if (!starts) return fault('every', 'so give the first tick there, such as "2027-03-15 09:00"');
  if (schedule.at === undefined) return intervalPattern(every, starts, locale);
  if (every.ms !== 0) fault('at', 'and does not keep one time of day. Leave out "at", and give the time in "starts"');
  const wall = dayOf(starts.wall) * DAY + within('at', schedule.at, (at) => readTimeOfDay(at, settings));
  return intervalPattern(every, { at: place(wall, locale.zone).at, wall, isDate: false }, locale);
}
