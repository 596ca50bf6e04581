import { NO_TIME, sum } from '../durations/duration.js';
import { quote, refuse } from '../refusal.js';
import { DAY, dayFrom, formatWall, fractionMs, HOUR, MINUTE, SECOND, type Wall } from '../zones/wall.js';
import { inDigits } from './clock.rules.js';
import { stateDate } from './date.rules.js';
import { rule, type Parts, type Rule } from './parts.js';

// Timestamps with no colon: those of file names, and Unix time.

/** From `202703251430` or `20270325143000`; undefined if that is no date and time. */
function wallOf(digits: string): Wall | undefined {
  const [, year, month, day, hour, minute, second = 0] =
    /^(\d{4})(\d\d)(\d\d)([01]\d|2[0-3])([0-5]\d)([0-5]\d)?$/.exec(digits)?.map((part) => Number(part ?? 0)) ?? [];
  const date = year === undefined ? undefined : dayFrom(year, Number(month), Number(day));
  return date === undefined ? undefined : date * DAY + Number(hour) * HOUR + Number(minute) * MINUTE + second * SECOND;
}

const UNIX_UNITS = ['seconds', 'milliseconds', 'microseconds', 'nanoseconds'] as const;
/** Swift and Core Data count from here. */
const APPLE_EPOCH = Date.UTC(2001, 0, 1);

/** What else such digits are written for: a date and an hour, a date with the year short or last, Apple's time. */
function otherReadings(digits: string, at: number): (Wall | undefined)[] {
  if (digits.length === 9) return [APPLE_EPOCH + at];
  if (digits.length === 10) return [wallOf(`${digits}00`), wallOf(`20${digits}`)];
  if (digits.length === 16) return [wallOf(digits.slice(0, 14))];
  if (digits.length !== 12) return [];
  const yearLast = /^(\d\d)(\d\d)(\d{4})/;
  const dates = [`20${digits}`, digits.replace(yearLast, '$3$2$1'), digits.replace(yearLast, '$3$1$2')];
  return [...dates.map(wallOf), APPLE_EPOCH + at];
}

function stateUnix(parts: Parts, [digits = '', fraction]: (string | undefined)[], written: string): void {
  const step = Math.ceil((digits.length - 10) / 3);
  const at = step > 0 ? Number(digits.slice(0, 13)) : Number(digits) * SECOND + fractionMs(fraction);
  parts.state('day', { kind: 'unix', at, unit: UNIX_UNITS[step] ?? 'seconds' }, written);
  for (const wall of otherReadings(digits, at)) {
    if (wall !== undefined) parts.rivals.push({ reading: formatWall(wall), wall });
  }
}

function addBareSeconds(parts: Parts, [sign, digits = '']: (string | undefined)[], written: string): boolean {
  const { day, modifier = NO_TIME } = parts.stated;
  if (day?.kind !== 'unix') return false;
  if (day.unit !== 'seconds') {
    refuse('ambiguous', `${quote(written)} after ${day.unit} could be seconds or ${day.unit}. Add a unit: s or ms.`);
  }
  if (/^[+-]0\d{3}$/.test(written) && Number(digits) > 0) {
    refuse('ambiguous', `${quote(written)} could be seconds or a zone's offset. Add the unit s, or leave it out.`);
  }
  parts.stated.modifier = sum(modifier, { ...NO_TIME, ms: Math.round(Number(digits) * SECOND) }, sign === '-' ? -1 : 1);
  return true;
}

const DATE = String.raw`((?:19|20)\d\d)([-_.]?)(\d\d)\2(\d\d)`;
/** Three digits after a dash are milliseconds, and four are an offset. */
const TIME = String.raw`(\d\d)([-_.]?)(\d\d)(?:\7(\d\d)(?:[._,](\d+)|-?(\d{3}))?)?`;

export const STAMP_RULES: Rule[] = [
  rule(
    `${DATE}(t|--?|__?|[. ]|)${TIME}`,
    (parts, [year, dash, month, day, join, hour, within, minute, second, fraction, ms], written) => {
      // After a space, 09-10 is a range, and the other forms have rules of their own.
      if (join === ' ' && (!second || within === '.')) return false;
      if (join === '' && (dash || within || wallOf(written.slice(0, second ? 14 : 12)) === undefined)) return false;
      stateDate(parts, Number(year), Number(month), Number(day), written);
      return inDigits(parts, [hour, minute, second, fraction ?? ms], written);
    },
    String.raw`(?![\d:]|\.\d| ?[ap]\.?m\b)`,
  ),
  // Fewer digits of micro- and nanoseconds would be before 2001, and are more often Windows's or .NET's ticks.
  rule(String.raw`(\d{9,10}|\d{12,13}|\d{16}|\d{19})(?:\.(\d+))?`, stateUnix),
  rule(String.raw`\\?/date\((\d{12,13})(?:[+-]\d{4})?\)\\?/`, stateUnix),
  rule(String.raw`([+-]) ?(\d{1,13}(?:\.\d+)?)(?!:)`, addBareSeconds),
];
