import { describeShift, NO_TIME, shift, shiftDay, type Duration, type Locale } from '../durations/duration.js';
import type { Instant } from '../instant.js';
import { quote, refuse } from '../refusal.js';
import {
  DAY,
  dayOf,
  formatClock,
  HOUR,
  MINUTE,
  modulo,
  weekdayOf,
  WEEKDAYS,
  type Day,
  type Wall,
} from '../zones/wall.js';
import { fixedZone, formatLocal, place, placeAndExplain, wallAt, type Zone } from '../zones/zone.js';
import { goesBy, OFFSETS } from './abbreviations.js';
import { chooseDay, periodAsDuration } from './day.chooser.js';
import type { Parts, Stated } from './parts.js';
import { chooseTime } from './time.chooser.js';
import { refuseUnread } from './until.reader.js';

const END_OF_DAY = 23 * HOUR + 59 * MINUTE;

export function shiftAndExplain(
  from: Instant,
  by: Duration,
  locale: Locale,
  explanation: string[],
  label = 'Then',
): Instant {
  const at = shift(from, by, locale, explanation);
  explanation.push(`${label} ${describeShift(by)}: ${formatLocal(at, locale.zone)}.`);
  return at;
}

/** The clock that the text is read by: its offset, else its zone, else the timing's own. */
function zoneOfText(parts: Parts, own: Zone): Zone {
  const { offset, zone, abbreviation = '' } = parts.stated;
  const hours = OFFSETS.get(abbreviation);
  if (hours === undefined) return offset === undefined ? (zone?.zone ?? own) : fixedZone(offset);
  if (offset !== undefined && offset !== hours * HOUR) parts.forbid('abbreviation', 'offset');
  return fixedZone(hours * HOUR);
}

/** Places the wall clock, and holds it to every other thing that the text says about its zone. */
function placeWall(parts: Parts, wall: Wall, zone: Zone, explanation: string[]): Instant {
  const { offset, abbreviation } = parts.stated;
  const { zone: named, standard } = parts.stated.zone ?? {};
  if (abbreviation && offset === undefined && !OFFSETS.has(abbreviation)) {
    const { at, again = at } = place(wall, zone);
    const meant = [at, again].find((candidate) => goesBy(zone, abbreviation, candidate));
    if (meant !== undefined) return meant;
    const fact = `${quote(parts.written.abbreviation ?? '')} has several meanings, and ${zone.name} does not go by it on that date`;
    refuse('ambiguous', `${fact}. Write an IANA name such as Asia/Kolkata, or an offset such as +05:30.`);
  }
  if (standard && named === zone) {
    const { at, again = at } = place(wall, zone);
    if (zone.offsetAt(again) <= standard.offset) return again;
    const fact = `${quote(parts.written.zone ?? '')} could mean the clock of ${zone.name}, which is on summer time then, or its winter offset`;
    refuse('ambiguous', `${fact}. Write ${zone.name} or UTC${fixedZone(standard.offset).name.replace('UTC', '')}.`);
  }
  const at = placeAndExplain(wall, zone, explanation);
  // RFC 9557: "Z[Europe/Paris]" gives the instant in UTC and says nothing of the local offset.
  if (named && named !== zone && abbreviation !== 'z' && named.offsetAt(at) !== zone.offsetAt(at)) {
    parts.forbid('zone', 'offset', 'abbreviation');
  }
  return at;
}

/** Refuses what is understood word by word and still names no instant. */
function checkWhole(parts: Parts, hasTime: boolean): void {
  const { day, weekday, period, year, span, lead, seek, modifier } = parts.stated;
  if (seek && !day && !weekday) {
    refuse('unreadable', `${quote(parts.text)} needs a day to count from, as in "Monday after March 25".`);
  }
  if (year !== undefined && day?.kind !== 'date' && day?.kind !== 'nth') refuseUnread(parts, parts.written.year ?? '');
  if (period && !period.by && !day && !weekday) {
    refuse('unreadable', `${quote(parts.text)} does not say which day. Name one, as in "end of the month".`);
  }
  const counted = span ?? (lead ? undefined : modifier);
  if (!(day ?? weekday ?? period ?? counted) && !hasTime) refuseUnread(parts, parts.text);
  if (span) parts.forbid('span', 'day', 'weekday', 'period');
  if (span?.ms) parts.forbid('span', 'clock', 'word', 'midnight');
  if (day?.kind === 'unix') parts.forbid('day', 'clock', 'word', 'midnight', 'weekday', 'period');
  if (day?.kind === 'now') parts.forbid('day', 'weekday', 'period');
}

/** A time with no day is today's, but midnight and the small hours of tonight are the coming ones. */
function wallWithoutDay(parts: Parts, time: number, today: Day, nowInDay: number): Wall {
  const { midnight, lead } = parts.stated;
  const coming = midnight || (time === 0 && (lead?.ms ?? 0) < 0) ? time % DAY : time - DAY;
  if (coming < 0) return today * DAY + time;
  return (coming > nowInDay ? today : today + 1) * DAY + coming;
}

function baseOf(parts: Parts, from: Instant, locale: Locale, daysLater: number, explanation: string[]): Instant {
  const { day, weekday, period, span } = parts.stated;
  const { zone, calendar } = locale;
  const time = chooseTime(parts);
  checkWhole(parts, time !== undefined);
  if (day?.kind === 'unix') {
    explanation.push(`${parts.written.day} is Unix time in ${day.unit}: ${formatLocal(day.at, zone)}.`);
    return day.at;
  }

  const distance = span ?? (period && !day && !weekday ? periodAsDuration(period) : undefined);
  if (time === undefined && !weekday && (!day || day.kind === 'now')) {
    explanation.push(`Counting from ${formatLocal(from, zone)}.`);
    return distance ? shiftAndExplain(from, distance, locale, explanation) : from;
  }

  const textZone = zoneOfText(parts, zone);
  const now = wallAt(from, textZone);
  const today = dayOf(now) + daysLater;
  const chosen = distance ? shiftDay(today, distance, calendar) : chooseDay(parts, today, calendar);
  if (chosen !== undefined && chosen !== today && /tonight/i.test(parts.written.word ?? '')) {
    parts.forbid('word', 'day', 'weekday', 'span', 'period');
  }
  const clock = time ?? (day?.kind === 'nth' && day.atEnd ? END_OF_DAY : 0);
  const wall =
    chosen === undefined ? wallWithoutDay(parts, clock, today, now - dayOf(now) * DAY) : chosen * DAY + clock;
  if (parts.stated.year === undefined) explanation.push(`Counting from ${formatLocal(from, textZone)}.`);
  if (time === undefined) explanation.push(`No time of day is given, so it is ${formatClock(clock)}.`);
  const at = placeWall(parts, wall, textZone, explanation);
  const local = textZone.name === zone.name ? '' : `, which is ${formatLocal(at, zone)}`;
  const subject =
    (parts.stated.lead ?? parts.stated.seek ?? parts.stated.modifier) ? 'That gives' : `${quote(parts.text)} is`;
  explanation.push(`${subject} ${formatLocal(at, textZone)}${local}.`);
  return at;
}

/** "Monday after": moves by whole days on the clock of `zone`. */
function sought({ weekday, nth, orOn }: Stated['seek'], from: Instant, locale: Locale, explanation: string[]): Instant {
  const step = Math.sign(nth);
  const gap = modulo(step * (weekday - weekdayOf(dayOf(wallAt(from, locale.zone)))), 7) || (orOn ? 0 : 7);
  const at = shift(from, { ...NO_TIME, days: step * gap + 7 * (nth - step) }, locale, explanation);
  explanation.push(`Then ${step > 0 ? 'on' : 'back'} to a ${WEEKDAYS[weekday]}: ${formatLocal(at, locale.zone)}.`);
  return at;
}

/** The instant that the parts name when read at `from`, or read as many days later. */
export function placeParts(parts: Parts, from: Instant, own: Locale, explanation: string[], daysLater = 0): Instant {
  const { zone: named, day, year, lead, seek, modifier } = parts.stated;
  // An offset in the text has no clock changes to follow, so only a named zone takes over the counting of days.
  const locale = named && !named.zone.fixed ? { zone: named.zone, calendar: own.calendar } : own;
  const isForward = seek && seek.nth > 0 && year === undefined && day?.kind === 'date';
  // Until that Monday has gone by, "Monday after March 25" counts from this year's 25th, although that has passed.
  const today = dayOf(wallAt(from, locale.zone)) + daysLater;
  const back = isForward ? modulo(weekdayOf(today) - seek.weekday - 1, 7) + 7 * seek.nth - (seek.orOn ? 7 : 6) : 0;
  let at = baseOf(parts, from, locale, daysLater - back, explanation);
  // A whole date with an offset is most often a program's instant, whose weekday is that of the timing's zone.
  const zone = year === undefined ? zoneOfText(parts, locale.zone) : locale.zone;
  if (seek) at = sought(seek, at, { ...locale, zone }, explanation);
  if (lead) at = shiftAndExplain(at, lead, locale, explanation);
  return modifier ? shiftAndExplain(at, modifier, locale, explanation) : at;
}

const YEAR = 365.25 * DAY;

/** Refuses an instant that is far away when the text has another reading that lands near. */
export function refuseIfRivalled(parts: Parts, at: Instant, { zone }: Locale, reference: Instant): void {
  for (const { reading, wall } of parts.rivals) {
    const near = wall === undefined ? 20 * YEAR : 3 * YEAR;
    if (Math.abs(at - reference) < near || Math.abs((wall ?? reference) - reference) > near) continue;
    const advice = 'Write it like 2027-03-15 14:30.';
    refuse('ambiguous', `${quote(parts.text)} could be ${formatLocal(at, zone)}, or ${reading}. ${advice}`);
  }
}
