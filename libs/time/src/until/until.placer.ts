import { describeShift, shift, shiftDay, type Duration, type Locale } from '../duration.js';
import type { Instant } from '../instant.js';
import { quote, refuse } from '../refusal.js';
import { DAY, dayOf, formatClock, HOUR, MINUTE, type Day, type Wall } from '../wall.js';
import { fixedZone, formatLocal, place, placeAndExplain, wallAt, type Zone } from '../zone.js';
import { goesBy, OFFSETS } from './abbreviations.js';
import { chooseDay, periodAsDuration } from './day.chooser.js';
import type { Parts } from './parts.js';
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
  if (hours === undefined) return offset === undefined ? (zone ?? own) : fixedZone(offset);
  if (offset !== undefined && offset !== hours * HOUR) parts.forbid('abbreviation', 'offset');
  return fixedZone(hours * HOUR);
}

/** Places the wall clock, and holds it to every other thing that the text says about its zone. */
function placeWall(parts: Parts, wall: Wall, zone: Zone, explanation: string[]): Instant {
  const { offset, zone: named, abbreviation } = parts.stated;
  if (abbreviation && offset === undefined && !OFFSETS.has(abbreviation)) {
    const { at, again = at } = place(wall, zone);
    const meant = [at, again].find((candidate) => goesBy(zone, abbreviation, candidate));
    if (meant !== undefined) return meant;
    const fact = `${quote(parts.written.abbreviation ?? '')} has several meanings, and ${zone.name} does not go by it on that date`;
    refuse('ambiguous', `${fact}. Write an IANA name such as Asia/Kolkata, or an offset such as +05:30.`);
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
  const { day, weekday, period, year, span, lead, modifier } = parts.stated;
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
  const coming = parts.stated.midnight ? time % DAY : time - DAY;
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
  const subject = (parts.stated.lead ?? parts.stated.modifier) ? 'That gives' : `${quote(parts.text)} is`;
  explanation.push(`${subject} ${formatLocal(at, textZone)}${local}.`);
  return at;
}

/** The instant that the parts name when read at `from`, or read as many days later. */
export function placeParts(parts: Parts, from: Instant, own: Locale, explanation: string[], daysLater = 0): Instant {
  const { zone, lead, modifier } = parts.stated;
  // An offset in the text has no clock changes to follow, so only a named zone takes over the counting of days.
  const locale = zone && !zone.fixed ? { zone, calendar: own.calendar } : own;
  let at = baseOf(parts, from, locale, daysLater, explanation);
  if (lead) at = shiftAndExplain(at, lead, locale, explanation);
  return modifier ? shiftAndExplain(at, modifier, locale, explanation) : at;
}
