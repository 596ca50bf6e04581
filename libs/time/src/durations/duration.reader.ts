import { memo } from '../memo.js';
import { answer, quote, refuse, type Refusal } from '../refusal.js';
import { normalise, tidy } from '../text.normaliser.js';
import type { DurationValue } from '../timing.schema.js';
import { BUSINESS_DAY, END, NUMBER_WORD, numberFrom, refuseRecurring } from '../vocabulary.js';
import { DAY, HOUR, MINUTE, SECOND } from '../zones/wall.js';
import { approximateMs, negate, NO_TIME, sum, type Duration } from './duration.js';

interface Unit {
  field: keyof Duration;
  size: number;
}

const UNITS: [string, Unit][] = [
  ['nanoseconds?|ns', { field: 'ms', size: 1e-6 }],
  ['microseconds?|[uµμ]s', { field: 'ms', size: 1e-3 }],
  ['milliseconds?|millis|msecs?|ms', { field: 'ms', size: 1 }],
  ['seconds?|secs?|s', { field: 'ms', size: SECOND }],
  ['minutes?|mins?|m', { field: 'ms', size: MINUTE }],
  ['hours?|hrs?|h', { field: 'ms', size: HOUR }],
  [`${BUSINESS_DAY}s?|bdays?|bd`, { field: 'businessDays', size: 1 }],
  ['(?:calendar )?days?|d', { field: 'days', size: 1 }],
  ['weeks?|wks?|w', { field: 'days', size: 7 }],
  ['fortnights?', { field: 'days', size: 14 }],
  ['months?|mths?|mons?|mos?', { field: 'months', size: 1 }],
  ['years?|yrs?|y', { field: 'months', size: 12 }],
];
const UNIT = `(?:${UNITS.map(([names]) => names).join('|')})(?![a-z=])`;

const readUnit = memo(256, (name: string): Unit => {
  const found = UNITS.find(([names]) => new RegExp(`^(?:${names})(?:\\(s\\))?$`).test(name));
  const known = 'milliseconds, seconds, minutes, hours, days, business days, weeks, months or years';
  return found?.[1] ?? refuse('unreadable', `${quote(name)} is not a unit of time. Write ${known}.`);
});

/** Beyond these, arithmetic would leave the calendar or take too long. */
const LONGEST = { ms: 1000 * 366 * DAY, businessDays: 7500 };

function bounded(duration: Duration, text: string): Duration {
  const longest = Math.max(Math.abs(duration.months) * 30 * DAY, Math.abs(duration.days) * DAY, Math.abs(duration.ms));
  if (longest <= LONGEST.ms && Math.abs(duration.businessDays) <= LONGEST.businessDays) return duration;
  return refuse('too_far', `${quote(text)} is longer than any wait can be. Check the amount and its unit.`);
}

function amountOf(amount: number, unitName: string, text: string): Duration {
  const { field, size } = readUnit(unitName);
  if (field === 'ms') return { ...NO_TIME, ms: Math.round(amount * size) };
  const whole = Math.trunc(amount);
  if (whole === amount) return { ...NO_TIME, [field]: amount * size };
  if (field === 'days' && size === 1) return { ...NO_TIME, days: whole, ms: Math.round((amount - whole) * DAY) };
  return refuse(
    'unreadable',
    `${quote(text)} has a fraction, and only days and smaller units can. Use a smaller unit.`,
  );
}

function readQuantity(text: string): number {
  if (/^an?$/.test(text)) return 1;
  if (/half|quarter/.test(text)) return text.includes('half') ? 0.5 : 0.25;
  const fraction = /^(?:(\d+) )?(\d+)\/(\d+)$/.exec(text);
  if (fraction) return Number(fraction[1] ?? 0) + Number(fraction[2]) / Number(fraction[3]);
  if (/^[1-9]\d{0,2},\d{3}$/.test(text)) {
    refuse(
      'ambiguous',
      `The comma in ${quote(text)} could mark thousands or a fraction. Leave it out, or use a point.`,
    );
  }
  return numberFrom(/,.*[,.]/.test(text) ? text.replaceAll(',', '') : text.replace(',', '.'));
}

/** One way of writing a term of a duration. `read` gets the match, whose first group is the sign, and ignores that. */
interface Notation {
  pattern: RegExp;
  read(match: RegExpExecArray): Duration;
}

const notation = (source: string, read: Notation['read']): Notation => ({
  pattern: new RegExp(`(?:([+-]|plus |minus ) ?)?${source}`, 'y'),
  read,
});

const QUANTITY = [
  String.raw`(?:\d+ )?\d+/[1-9]\d?|\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+(?:[.,]\d+)?|\.\d+`,
  '(?:(?:an? )?(?:half|quarter)(?: of)?(?: an?)?|an?)(?=[ -])',
  NUMBER_WORD,
].join('|');

/** `90 min`, `two weeks`, `half an hour`, `a day and a half`; but 2027-W12 is a week of the year. */
const WORDS = notation(
  `(?!\\d{4}-?w\\d\\d)(${QUANTITY})( and a half)?[ -]?(${UNIT})(?:\\(s\\))?( and a half${END}(?! ${UNIT}))?`,
  ([text, , quantity = '', halfBefore, unit = '', halfAfter]) =>
    amountOf(readQuantity(quantity) + ((halfBefore ?? halfAfter) ? 0.5 : 0), unit, text),
);

const iso = (letter: string): string => String.raw`(?:(-?\d+(?:[.,]\d+)?)${letter})?`;
const ISO_UNITS = ['y', 'mo', 'w', 'd', 'h', 'm', 's'];

/** ISO 8601, with the signed components that Java and Postgres print. */
const ISO = notation(
  `p(?=t?-?\\d)${[...'ymwd'].map(iso).join('')}(?:t(?=-?\\d)${[...'hms'].map(iso).join('')})?${END}`,
  ([text, , ...amounts]) =>
    ISO_UNITS.reduce(
      (total, unit, index) => sum(total, amountOf(Number(amounts[index]?.replace(',', '.') ?? 0), unit, text)),
      NO_TIME,
    ),
);

/** `01:30:00`, after the days of .NET (`1.01:30:00`) or of SQL (`1 01:30:00`) if there are any. */
const STOPWATCH = notation(
  String.raw`(?:(\d+)([.: ])(?=\d+:\d\d:))?(\d+):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?(?![\d:])`,
  ([text, sign, days = '0', separator, hours, minutes, seconds]) => {
    if (seconds === undefined) {
      refuse(
        'ambiguous',
        `${quote(text)} could be hours and minutes, or minutes and seconds. Write units, as in 1h30m.`,
      );
    }
    if (sign === '-' && separator === ' ' && Number(days) > 0) refuseHalfSigned(text);
    const ms = Number(hours) * HOUR + Number(minutes) * MINUTE + Math.round(Number(seconds) * SECOND);
    return { ...NO_TIME, days: Number(days), ms };
  },
);

/** As Go prints one, down to the seconds: its sign covers all of `-1h30m0s`. */
const GO = notation(String.raw`(?:(\d+)h)?(\d\d?)m(\d\d?(?:\.\d+)?)s${END}`, ([, , hours = '0', minutes, seconds]) => ({
  ...NO_TIME,
  ms: Number(hours) * HOUR + Number(minutes) * MINUTE + Math.round(Number(seconds) * SECOND),
}));

function refuseHalfSigned(text: string): never {
  const advice = 'Give each term its own sign, as in "-1 hour -30 minutes", or use one unit, as in "-90 minutes".';
  return refuse('ambiguous', `In ${quote(text)} the minus could cover the first term or all of them. ${advice}`);
}

const BETWEEN_TERMS = /\.?,? ?(?:(?:and|&) )?/y;

export interface ScannedDuration {
  duration: Duration;
  signed: boolean;
  end: number;
}

function termAt(text: string, start: number, notations: readonly Notation[]): ScannedDuration | undefined {
  for (const known of notations) {
    known.pattern.lastIndex = start;
    const match = known.pattern.exec(text);
    if (match) return { duration: known.read(match), signed: match[1] !== undefined, end: start + match[0].length };
  }
  return undefined;
}

/** Inside a phrase `09:30:00` is a time of day. */
const IN_A_PHRASE = [GO, WORDS, ISO];
const ALONE = [STOPWATCH, GO, WORDS, ISO];

/** The longest run of terms that starts at `start` of a lower-case text. */
export function scanDuration(text: string, start: number, notations = IN_A_PHRASE): ScannedDuration | undefined {
  let found: ScannedDuration | undefined;
  let negative = false;
  for (let at = start; ;) {
    const term = termAt(text, at, notations);
    // In a phrase, a sign after unsigned terms starts a modifier: "in 2 days -1h".
    if (!term || (notations === IN_A_PHRASE && term.signed && found?.signed === false)) return found;
    if (term.signed) negative = text[at] === '-' || text.startsWith('minus', at);
    else if (negative && approximateMs(term.duration) !== 0) refuseHalfSigned(text.slice(start, term.end));
    const total = sum(found?.duration ?? NO_TIME, term.duration, negative ? -1 : 1);
    found = { duration: bounded(total, text.slice(start, term.end)), signed: (found ?? term).signed, end: term.end };
    BETWEEN_TERMS.lastIndex = term.end;
    at = term.end + (BETWEEN_TERMS.exec(text)?.[0].length ?? 0);
    // The point of "1h.5m" belongs to the number.
    if (text[term.end] === '.' && /\d/.test(text[term.end + 1] ?? '')) at = term.end;
  }
}

const WRAPPED = /^(?:(?:in|for|after|@) )?(.*?)(?: (?:from now|later|after)| (ago|before|earlier))?\.?$/;

const readText = memo(2048, (written: string): Duration => {
  const text = normalise(written);
  refuseRecurring(text);
  const [, body = '', backwards] = WRAPPED.exec(text.toLowerCase()) ?? [];
  const found = scanDuration(body, 0, ALONE);
  if (found?.end === body.length) {
    if (backwards && found.signed) refuse('ambiguous', `${quote(text)} has both a sign and "${backwards}". Keep one.`);
    return backwards ? negate(found.duration) : found.duration;
  }
  const left = body.slice(found?.end).trim();
  if (/^[+-]? ?[\d.]+$/.test(left))
    refuse('unreadable', `${quote(left)} has no unit. Add one, as in "${left} minutes".`);
  const part = found ? `${quote(left)} in ${quote(text)}` : quote(text);
  return refuse('unreadable', `${part} is not a duration. Write it like "7 days", "1h30m" or "2 business days".`);
});

const NUMBER = /^[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?$/i;

/** A duration of any sign. */
export function readSigned(value: DurationValue): Duration {
  if (typeof value !== 'object') return readText(String(value));
  const { amount = 1, unit = 'minutes' } = value;
  const digits = tidy(String(amount).slice(0, 400));
  if (!NUMBER.test(digits))
    refuse('amount_not_positive', `The amount ${quote(amount)} is not a number. Give one, such as 3.`);
  const name = normalise(unit).toLowerCase();
  const text = `${digits} ${name}`;
  return bounded(sum(NO_TIME, amountOf(Number(digits), name, text)), text);
}

export function refuseNotPositive(value: DurationValue): never {
  const text = typeof value === 'object' ? `${value.amount ?? 1} ${value.unit ?? 'minutes'}` : value;
  return refuse('amount_not_positive', `${quote(text)} is not more than zero. Give a positive duration.`);
}

export function readPositive(value: DurationValue): Duration {
  // However its later terms are meant, a duration that opens with a minus is no wait.
  if (typeof value === 'string' && /^\s*[-\u2010-\u2015\u2212][^+a-z]*[a-z][^+]*$/i.test(value.slice(0, 200))) {
    refuseNotPositive(value);
  }
  const duration = readSigned(value);
  return approximateMs(duration) > 0 ? duration : refuseNotPositive(value);
}

export function readDuration(value: DurationValue): { ok: true; duration: Duration } | Refusal {
  return answer(() => ({ ok: true, duration: readPositive(value) }));
}
