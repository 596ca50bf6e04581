import { memo } from '../memo.js';
import { quote, refuse } from '../refusal.js';
import { tidy } from '../text.normaliser.js';

export const FREQUENCIES = ['MINUTELY', 'HOURLY', 'DAILY', 'WEEKLY', 'MONTHLY', 'YEARLY'] as const;
export type Frequency = (typeof FREQUENCIES)[number];

/** Indexed by `weekdayOf`. */
export const DAY_CODES = ['MO', 'TU', 'WE', 'TH', 'FR', 'SA', 'SU'];

/** The least and the most of each list of numbers. Where the least is negative, places count from either end. */
const RANGES = {
  BYSECOND: [0, 59],
  BYMINUTE: [0, 59],
  BYHOUR: [0, 23],
  BYMONTHDAY: [-31, 31],
  BYYEARDAY: [-366, 366],
  BYWEEKNO: [-53, 53],
  BYMONTH: [1, 12],
  BYSETPOS: [-366, 366],
} as const;
type ListName = keyof typeof RANGES;

export interface RuleDay {
  weekday: number;
  nth?: number;
}

/** An RFC 5545 rule, under that standard's names. Lists of numbers rise. */
export interface Rule extends Partial<Record<ListName, number[]>> {
  FREQ: Frequency;
  INTERVAL: number;
  WKST: number;
  BYDAY?: RuleDay[];
  COUNT?: number;
  UNTIL?: string;
}

const NAMES = ['FREQ', 'INTERVAL', 'COUNT', 'UNTIL', 'WKST', 'BYDAY', ...Object.keys(RANGES)];
const LONGEST_RULE = 2000;
const MOST = { INTERVAL: 1_000_000, COUNT: 10_000 };

/** The other lines of a calendar file, and where what they say belongs. */
const OTHER_LINES: [RegExp, string][] = [
  [/\bDTSTART\b/, 'Leave out DTSTART: put its date and time in "starts", and its TZID in "timezone".'],
  [
    /\bEX(?:DATE|RULE)\b/,
    'Leave out EXDATE and EXRULE: list those dates as the holidays of a "calendar", with "dayOff: skip".',
  ],
  [/\bRDATE\b/, 'Leave out RDATE: a schedule has no single dates beside its rule.'],
  [/\bFREQ=.*\bFREQ=/, 'Give one rule: a schedule cannot have several.'],
];

const fault = (message: string): never => refuse('bad_schedule', message);

function partsOf(written: string): Map<string, string> {
  if (written.length > LONGEST_RULE) fault(`The rule is longer than ${LONGEST_RULE} characters.`);
  const text = tidy(written).toUpperCase();
  const advice = OTHER_LINES.filter(([line]) => line.test(text)).map(([, words]) => words);
  if (advice.length > 0) fault(`"rrule" takes the RRULE line alone. ${advice.join(' ')}`);
  const parts = new Map<string, string>();
  for (const part of text
    .replace(/^RRULE ?:/, '')
    .replace(/ ?([;,=]) ?/g, '$1')
    .trim()
    .split(';')
    .filter(Boolean)) {
    const [, name = '', value = ''] = /^(\w+)=(.+)$/.exec(part) ?? [];
    if (!NAMES.includes(name)) {
      fault(`${quote(part)} is not a part of a rule such as "FREQ=WEEKLY;BYDAY=MO". They are ${NAMES.join(', ')}.`);
    }
    if (parts.has(name)) fault(`The rule has ${name} twice. Keep one.`);
    parts.set(name, value);
  }
  return parts;
}

function readNumber(name: string, text: string, [least, most]: readonly [number, number]): number {
  const value = /^[+-]?\d+$/.test(text) ? Number(text) : NaN;
  if (value >= least && value <= most && (value !== 0 || least === 0)) return value;
  const range = least < 0 ? `1 to ${most}, or -1 to ${least} from the end` : `${least} to ${most}`;
  return fault(`${name} takes ${range}, not ${quote(text)}.`);
}

function readWeekday(name: string, code: string): number {
  const weekday = DAY_CODES.indexOf(code);
  return weekday >= 0 ? weekday : fault(`${name} takes the days ${DAY_CODES.join(', ')}, not ${quote(code)}.`);
}

function readDay(text: string): RuleDay {
  const [, nth, code = ''] = /^([+-]?\d+)?(.*)$/.exec(text) ?? [];
  const weekday = readWeekday('BYDAY', code);
  return nth === undefined ? { weekday } : { weekday, nth: readNumber('A place in BYDAY', nth, RANGES.BYWEEKNO) };
}

function readFrequency(text: string | undefined): Frequency {
  if (text === 'SECONDLY') fault('FREQ=SECONDLY takes too long to search. Write "every" with a number of seconds.');
  return (
    FREQUENCIES.find((known) => known === text) ?? fault(`The rule needs FREQ, as one of ${FREQUENCIES.join(', ')}.`)
  );
}

/** What RFC 5545 forbids has no agreed meaning. */
function checkTogether({ FREQ, COUNT, UNTIL, BYDAY, BYSECOND, BYMONTHDAY, BYYEARDAY, BYWEEKNO }: Rule): void {
  if (COUNT && UNTIL) fault('The rule has both COUNT and UNTIL. Keep one, or put the date in "ends".');
  if (BYSECOND && BYSECOND.length > 1) fault('BYSECOND takes one value. Write "every" with a number of seconds.');
  if (BYWEEKNO && FREQ !== 'YEARLY') fault('BYWEEKNO goes only with FREQ=YEARLY.');
  if (BYYEARDAY && ['DAILY', 'WEEKLY', 'MONTHLY'].includes(FREQ)) fault(`BYYEARDAY does not go with FREQ=${FREQ}.`);
  if (BYMONTHDAY && FREQ === 'WEEKLY') fault('BYMONTHDAY does not go with FREQ=WEEKLY.');
  if (BYDAY?.some(({ nth }) => nth) && (BYWEEKNO || (FREQ !== 'MONTHLY' && FREQ !== 'YEARLY'))) {
    fault('A place in BYDAY, as in 1MO, goes only with FREQ=MONTHLY, or with FREQ=YEARLY and no BYWEEKNO.');
  }
}

/** Stricter than the library, which passes over what it does not understand. */
export const readRule = memo(1024, (written: string): Rule => {
  const parts = partsOf(written);
  const [count, days, until] = [parts.get('COUNT'), parts.get('BYDAY'), parts.get('UNTIL')];
  const rule: Rule = {
    FREQ: readFrequency(parts.get('FREQ')),
    INTERVAL: readNumber('INTERVAL', parts.get('INTERVAL') ?? '1', [1, MOST.INTERVAL]),
    WKST: readWeekday('WKST', parts.get('WKST') ?? 'MO'),
    BYDAY: days === undefined ? undefined : [...new Set(days.split(','))].map(readDay),
    COUNT: count === undefined ? undefined : readNumber('COUNT', count, [1, MOST.COUNT]),
    UNTIL: until,
  };
  for (const name of Object.keys(RANGES) as ListName[]) {
    const values = parts
      .get(name)
      ?.split(',')
      .map((text) => readNumber(name, text, RANGES[name]));
    rule[name] = values && [...new Set(values)].sort((a, b) => a - b);
  }
  checkTogether(rule);
  return rule;
});
