import { NO_TIME } from '../durations/duration.js';
import { quote, refuse } from '../refusal.js';
import { FIXED_WORDS, MONTH, NUMBER_WORD, numberFrom } from '../vocabulary.js';
import { fractionMs, MINUTE, SECOND } from '../zones/wall.js';
import { rule, type ClockPart, type Parts, type Rule } from './parts.js';

// Times of day, in digits and in words.

export function stateClock(parts: Parts, clock: ClockPart, written: string, wellFormed = true): void {
  const { hour, ms, meridiem } = clock;
  const exists = meridiem ? hour <= 12 && (hour > 0 || meridiem === 'am') : hour < 24 || (hour === 24 && ms === 0);
  if (!exists || !wellFormed) {
    refuse('unreadable', `${quote(written)} is not a time of day. Write it like 14:30 or 2:30pm.`);
  }
  const { modifier } = parts.stated;
  if (modifier && modifier.ms !== 0) {
    refuse('ambiguous', `In ${quote(parts.text)} it is unclear what is added to what. Put the signed duration last.`);
  }
  parts.state('clock', clock, written);
}

const meridiemOf = (text: string | undefined): ClockPart['meridiem'] =>
  text ? (text.includes('a') ? 'am' : 'pm') : undefined;

export function inDigits(parts: Parts, groups: (string | undefined)[], written: string): void {
  const [hour, minute, second] = [Number(groups[0]), Number(groups[1] ?? 0), Number(groups[2] ?? 0)];
  const said = meridiemOf(groups[4]);
  // "14:30 PM" says the same thing twice.
  const meridiem = hour > 12 && said === 'pm' ? undefined : said;
  const clock = { hour, ms: minute * MINUTE + second * SECOND + fractionMs(groups[3]), meridiem };
  const leapSecond = minute === 59 && second === 60;
  stateClock(parts, clock, written, minute < 60 && (second < 60 || leapSecond));
}

/** A leading zero, or an hour past 12, shows a 24-hour clock. */
export function spokenHour(hour: string, meridiem?: string, ms = 0): ClockPart {
  return { hour: numberFrom(hour), ms, meridiem: meridiemOf(meridiem), spoken: !hour.startsWith('0') };
}

export const MERIDIEM = String.raw`( ?[ap]\.? ?m(?![a-z])\.?|[ap](?![a-z]))`;
const HOUR = String.raw`(\d\d?|${NUMBER_WORD})`;
const O_CLOCK = "(?: ?o'? ?clock)";
/** A zone may follow with no space. */
const DIGITS_END = String.raw`(?!\d|:\d)`;
const WORD = [...FIXED_WORDS.keys()].sort((a, b) => b.length - a.length).join('|');

const MINUTES = String.raw`(?:(?:a )?(half|quarter)(?: of an hour)?|(\d\d?|${NUMBER_WORD})( ?min(?:ute)?s?)?)`;

/** "Ten to 5pm". It begins as a duration does, so it is tried first. */
export const minutesRule: Rule = rule(
  `(?:at )?${MINUTES} (past|after|to|till?) (?:(noon|mid-?day)|(midnight)|${HOUR}(?::00)?(?![:./-]\\d)${O_CLOCK}?${MERIDIEM}?)`,
  (parts, [share, number = '', unit, direction = '', noon, midnight, hour = '12', meridiem], written) => {
    // With its unit this is a duration, which may be counted from any time.
    if (direction === 'after' && unit) return false;
    const minutes = share ? (share === 'half' ? 30 : 15) : numberFrom(number);
    if (minutes > 59) return false;
    const isBefore = direction.startsWith('t');
    const couldBeAnHour = /\d/.test(number) ? minutes <= 12 || numberFrom(hour) > 12 : minutes % 5 !== 0;
    if (isBefore && !share && !unit && couldBeAnHour) {
      refuse('ambiguous', `${quote(written)} could be a range or minutes before the hour. Give one time, like 16:50.`);
    }
    const half = noon ? 'pm' : midnight && isBefore ? 'am' : meridiem;
    stateClock(parts, spokenHour(hour, half, (isBefore ? -minutes : minutes) * MINUTE), written);
    if (midnight && !isBefore) parts.state('midnight', { ms: 0, half: 'midnight' }, written);
    return true;
  },
);

export const CLOCK_RULES: Rule[] = [
  // SQL Server puts a colon before the milliseconds, and Python's logs a comma.
  rule(
    String.raw`t?(\d\d?):(\d\d)(?::(\d\d)(?:(?:[.,]|:(?=\d{3}))(\d+))?)?(?:${MERIDIEM}| ?(?:hrs|h|uhr)\b|${O_CLOCK})?`,
    inDigits,
    DIGITS_END,
  ),
  // Alone, 10.11 could as well be a date.
  rule(
    String.raw`(?:at )?(\d\d?)\.(\d\d)(?:\.(\d\d)(?:[.,](\d+))?)?${MERIDIEM}?`,
    (parts, groups, written) => {
      const [, , seconds, , meridiem] = groups;
      const surelyTime =
        seconds ?? meridiem ?? parts.stated.day ?? parts.stated.weekday ?? parts.stated.year ?? /^at/i.exec(written);
      return surelyTime !== null && inDigits(parts, groups, written);
    },
    String.raw`(?!\.?\d)`,
  ),
  rule(String.raw`(?:t|(?<=^\d{8} )(?=\d{6}))(\d\d)(?:(\d\d)(?:(\d\d)(?:[.,](\d+))?)?)?`, inDigits, DIGITS_END),
  rule(String.raw`(\d\d?)(\d\d)()()${MERIDIEM}`, inDigits),
  rule(`${HOUR}(?:${O_CLOCK}?${MERIDIEM}|${O_CLOCK})`, (parts, [hour = '', meridiem], written) =>
    stateClock(parts, spokenHour(hour, meridiem), written),
  ),
  rule(
    String.raw`(?:at |@ ?)${HOUR}(?![:./-]\d| ?(?:[ap]\.? ?m\b|o'? ?clock)|[ -](?:of )?${MONTH}\b)`,
    (parts, [hour = ''], written) => stateClock(parts, spokenHour(hour), written),
  ),
  // After a month, the number is its day: "November 9 in the evening".
  rule(String.raw`(?<!\b${MONTH}\.?[ -]?)${HOUR}(?= in the (?:${WORD})\b| at night\b)`, (parts, [hour = ''], written) =>
    stateClock(parts, spokenHour(hour), written),
  ),
  rule(`(?:(this |last )|in the )?(${WORD})`, (parts, [which, name = ''], written) => {
    const word = FIXED_WORDS.get(name);
    if (!word || (which === 'last ' && name !== 'night')) return false;
    if (which) parts.state('day', { kind: 'fromToday', by: { ...NO_TIME, days: which === 'last ' ? -1 : 0 } }, written);
    return parts.state(word.half === 'midnight' ? 'midnight' : 'word', word, written);
  }),
];
