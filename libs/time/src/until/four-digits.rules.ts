import { scanDuration } from '../durations/duration.reader.js';
import { quote, refuse } from '../refusal.js';
import { inDigits, MERIDIEM } from './clock.rules.js';
import { rule, type FourDigits, type Parts, type Rule } from './parts.js';
import { isCounted } from './phrase.rules.js';

// A time of day with no colon, which looks like a year or a number of hours.

const HOURS = ' ?(?:hours|hrs?|h|uhr)';
/** A zone may follow with no space. */
const DIGITS_END = String.raw`(?![.:/]\d|-\d+[-/]|-\d{3}\b|-w|年|${MERIDIEM})(?:(?=(?:z|utc|gmt)\b)|(?![a-z0-9]))`;

const isClock = (digits: string): boolean => /^(?:(?:[01]\d|2[0-3])[0-5]\d|2400)$/.test(digits);
/** Nobody means 1500 or 2130 as the year of a wait, while 2030 could be either. */
const isLikelyYear = ({ digits, written }: FourDigits): boolean => digits === written && /^(?:19|20)/.test(digits);

function stateTime(parts: Parts, { digits, written }: FourDigits): void {
  inDigits(parts, [digits.slice(0, -2), digits.slice(-2)], written);
}

const withHours = rule(String.raw`(\d{4})${HOURS}`, (parts, [digits = ''], written) =>
  isClock(digits) ? parts.defer({ digits, written }) : false,
);

/** These begin as a duration does, so they are tried first. */
export const HOURS_RULES: Rule[] = [
  rule(String.raw`(?:at |@ ?)?\d{3,4} ?(?:-|to) ?\d{3,4}${HOURS}`, (_, __, written) =>
    refuse('ambiguous', `${quote(written)} is a range. Give one time.`),
  ),
  rule(
    String.raw`(?:at |@ ?)(\d{3,4})(?:${HOURS})?`,
    (parts, [digits = ''], written) => stateTime(parts, { digits, written }),
    DIGITS_END,
  ),
  // French, and file names: 14h30, 14h30m00s.
  rule(String.raw`(at )?(\d\d?)h(?:(\d\d)(?:m(\d\d)s)?)?`, (parts, [at, ...groups], written) => {
    const { day, weekday } = parts.stated;
    const followsDay = (day && day.kind !== 'now' && day.kind !== 'unix') || weekday || parts.rest.length > 0;
    return at || (followsDay && groups[1]) ? inDigits(parts, groups, written) : false;
  }),
  (parts, lower, at) => {
    const duration = /\d/.test(lower.charAt(at)) ? scanDuration(lower, at) : undefined;
    const isAlone = duration && !isCounted(lower, duration.end) && !/\d/.test(lower.slice(at + 4, duration.end));
    return isAlone ? withHours(parts, lower, at) : undefined;
  },
];

export const fourDigitsRule: Rule = rule(
  String.raw`(\d{4})(?![.:/-]\d)`,
  (parts, [digits = ''], written) => parts.defer({ digits, written }),
  DIGITS_END,
);

/** After a comma, or where programs put a year to mean "never" or "not set". */
function standsAsYear({ text, stated: { day } }: Parts, { digits }: FourDigits): boolean {
  const endsOrBeginsYear = day?.kind === 'date' && ['1/1', '12/31'].includes(`${day.month}/${day.day}`);
  return text.includes(`, ${digits}`) || digits === '0001' || (endsOrBeginsYear && /^2[1-4]00$/.test(digits));
}

/** The one that is the year, if the text has a date that lacks it. */
function yearAmong(parts: Parts): FourDigits | undefined {
  const { day, year, period, clock } = parts.stated;
  if (year !== undefined || period || (day?.kind !== 'date' && day?.kind !== 'nth')) return undefined;
  const [first, second] = parts.fourDigits.filter(({ digits, written }) => digits === written);
  if (!first || !second)
    return first &&
      (clock ||
        parts.fourDigits.length > 1 ||
        isLikelyYear(first) ||
        !isClock(first.digits) ||
        standsAsYear(parts, first))
      ? first
      : undefined;
  if (isLikelyYear(first) !== isLikelyYear(second)) return isLikelyYear(first) ? first : second;
  // A year follows its date at once, and the time follows the year.
  if (new RegExp(`[a-z\\d],? ${first.digits},? ${second.digits}`, 'i').test(parts.text)) return first;
  const advice = 'Write the time with a colon, like 20:30.';
  return refuse('ambiguous', `In ${quote(parts.text)} it is unclear which number is the year. ${advice}`);
}

/** Once all else is read. */
export function settleFourDigits(parts: Parts): void {
  const year = yearAmong(parts);
  const { day, weekday, period, span, clock, offset, zone, abbreviation } = parts.stated;
  const isPlaced = (day ?? weekday ?? period ?? span ?? offset ?? zone ?? abbreviation) !== undefined;
  for (const number of parts.fourDigits) {
    const { digits, written } = number;
    const asTime = `${digits.slice(0, 2)}:${digits.slice(2)}`;
    if (number !== year && !clock && isClock(digits) && (isPlaced || digits.startsWith('0'))) stateTime(parts, number);
    else if (digits !== written) {
      refuse(
        'ambiguous',
        `${quote(written)} could be a time of day or a duration. Write ${asTime}, or "in ${written}".`,
      );
    } else parts.state('year', Number(digits), written);
    if (number === year && !clock && parts.fourDigits.length === 1 && isClock(digits)) {
      parts.rivals.push({ reading: `at ${asTime}` });
    }
  }
}
