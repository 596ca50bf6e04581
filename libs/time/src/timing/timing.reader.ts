import { PLAIN_CALENDAR, readCalendar } from '../calendars/calendar.js';
import { approximateMs, type Duration, type Locale } from '../durations/duration.js';
import { readPositive, readSigned, refuseNotPositive } from '../durations/duration.reader.js';
import { parseHttpDate, parseInstant, type Instant } from '../instant.js';
import { answer, optional, quote, refuse, within } from '../refusal.js';
import { normalise, readChoice, replaceSynonyms } from '../text.normaliser.js';
import type { DurationValue, TimeSettings, Timing } from '../timing.schema.js';
import type { Parts } from '../until/parts.js';
import { readTimeOfDay } from '../until/time.chooser.js';
import { readParts } from '../until/until.reader.js';
import { DAY, firstOfMonth } from '../zones/wall.js';
import { readZone, UTC } from '../zones/zone.js';
import { readWindow, type Window } from './window.js';

export type Target =
  | { kind: 'duration'; duration: Duration }
  | { kind: 'instant'; at: Instant; text: string }
  /** `asWritten` is the text before the workspace's synonyms, where they changed it. */
  | { kind: 'parts'; parts: Parts; asWritten?: string };

/** The keys that still apply when a wait ends late. */
export interface Surroundings extends Locale {
  window?: Window;
  jitter?: Duration;
}

/** A timing with every value read. It does not depend on the present. */
export interface Plan extends Surroundings {
  target: Target;
  offset?: Duration;
  at?: number;
  ifPast: 'run' | 'skip' | 'fail' | 'next';
}

function readJitter(value: DurationValue): Duration {
  const jitter = readSigned(value);
  return approximateMs(jitter) < 0 ? refuseNotPositive(value) : jitter;
}

export function readSurroundings(timing: Timing, settings: TimeSettings): Surroundings {
  return {
    zone: optional('timezone', timing.timezone ?? settings.timezone, readZone) ?? UTC,
    calendar: optional('calendar', timing.calendar, (value) => readCalendar(value, settings)) ?? PLAIN_CALENDAR,
    window: optional('window', timing.window, (value) => readWindow(value, settings)),
    jitter: optional('jitter', timing.jitter, readJitter),
  };
}

/** Go, .NET and several databases write the year 1 for a time that was never set. */
const FIRST_YEAR = 1000;
const FIRST_INSTANT = firstOfMonth(FIRST_YEAR, 1) * DAY;

/** A clock time beside a fixed word wins, also when the workspace has given that word another time. */
function readWithSynonyms(written: string, { synonyms, dateOrder }: TimeSettings): Parts {
  const text = replaceSynonyms(written, synonyms);
  if (text === written) return readParts(text, dateOrder);
  const replaced = answer(() => readParts(text, dateOrder));
  if ('stated' in replaced) return replaced;
  const kept = answer(() => readParts(replaceSynonyms(written, synonyms, { keepFixedWords: true }), dateOrder));
  return replaced.code === 'ambiguous' && 'stated' in kept && kept.stated.clock
    ? kept
    : refuse(replaced.code, replaced.message);
}

export function readUntil(
  value: string | number,
  strict: boolean,
  settings: TimeSettings,
): Exclude<Target, { kind: 'duration' }> {
  const written = normalise(value);
  const at = parseInstant(written) ?? (strict ? undefined : parseHttpDate(written));
  if (at !== undefined && at >= FIRST_INSTANT) return { kind: 'instant', at, text: written };
  if (strict && at === undefined) {
    const advice = 'Write it like 2027-03-15T14:30:00+01:00, with the offset.';
    refuse('unreadable', `${quote(written)} is not an RFC 3339 instant, which strict requires. ${advice}`);
  }
  const parts = readWithSynonyms(written, settings);
  if (at !== undefined || (parts.stated.year ?? FIRST_YEAR) < FIRST_YEAR) {
    refuse(
      'unreadable',
      `${quote(written)} is before the year ${FIRST_YEAR}, which usually means that no date was set.`,
    );
  }
  return { kind: 'parts', parts, asWritten: parts.text === written ? undefined : written };
}

function readTarget(timing: Timing, settings: TimeSettings): Target {
  const dateOrder = optional('dateOrder', timing.dateOrder, (value) => readChoice(value, ['dmy', 'mdy'] as const));
  const strict = optional('strict', timing.strict, (value) => readChoice(String(value), ['true', 'false'])) === 'true';
  if (timing.for !== undefined) {
    if (timing.until !== undefined) refuse('ambiguous', 'The timing has both "for" and "until". Keep one of them.');
    return { kind: 'duration', duration: within('for', timing.for, readPositive) };
  }
  if (timing.until === undefined) refuse('empty', 'The timing has neither "for" nor "until". Give one of them.');
  return within('until', timing.until, (value) =>
    readUntil(value, strict, dateOrder ? { ...settings, dateOrder } : settings),
  );
}

export function readTiming(timing: Timing, settings: TimeSettings): Plan {
  const { zone, calendar, window, jitter } = readSurroundings(timing, settings);
  return {
    zone,
    calendar,
    window,
    jitter,
    target: readTarget(timing, settings),
    offset: optional('offset', timing.offset, readSigned),
    at: optional('at', timing.at, (value) => readTimeOfDay(value, settings)),
    ifPast: optional('ifPast', timing.ifPast, (value) => readChoice(value, ['run', 'skip', 'fail', 'next'])) ?? 'run',
  };
}
