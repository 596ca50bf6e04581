import { negate, NO_TIME, sum, type Duration } from '../durations/duration.js';
import { scanDuration } from '../durations/duration.reader.js';
import { quote, refuse } from '../refusal.js';
import { BUSINESS_DAY, END, WEEKDAY, weekdayIndex } from '../vocabulary.js';
import { rule, type Parts, type Rule, type Stated } from './parts.js';

// Days and distances in words.

const NEXT = '(?:this )?(?:next|coming|upcoming|following)';
const WHICH = `(${NEXT}|this|current|last|previous)`;
const PERIOD = '(week|month|quarter|year)';
const ORDINALS = ['first|1st', 'second|2nd', 'third|3rd', 'fourth|4th', 'fifth|5th'];
const SATURDAY = 5;

function whichOf(word: string): 'this' | 'next' | 'last' {
  if (word === 'this' || word === 'current') return 'this';
  return word === 'last' || word === 'previous' ? 'last' : 'next';
}

const STEPS = { this: 0, next: 1, last: -1 };

function fromToday(parts: Parts, by: Partial<Duration>, written: string): void {
  parts.state('day', { kind: 'fromToday', by: { ...NO_TIME, ...by } }, written);
}

const BEFORE_DURATION = /(?:in|after) /y;
const AFTER_DURATION = new RegExp(
  `(?:'s?)? (?:(from now|later|hence|time)|(ago|earlier)|(after|from)|(before|prior to))${END}`,
  'y',
);
const THEN_STOPWATCH = /,? \d+:\d\d:\d\d/y;

function matchAt(pattern: RegExp, lower: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(lower);
}

/** Whether the words after a duration say what it is counted from. */
export const isCounted = (lower: string, end: number): boolean => matchAt(AFTER_DURATION, lower, end) !== null;

/** A duration, in the role that its sign or the words around it give it. */
export const durationRule: Rule = (parts, lower, at) => {
  const found = scanDuration(lower, at + (matchAt(BEFORE_DURATION, lower, at)?.[0].length ?? 0));
  if (!found) return undefined;
  const { duration } = found;
  if (matchAt(THEN_STOPWATCH, lower, found.end)) {
    const advice = 'Put "at" before a time of day, or write the duration with units.';
    refuse('ambiguous', `In ${quote(parts.text)} the time could be a time of day or part of the duration. ${advice}`);
  }
  if (found.signed) {
    parts.stated.modifier = sum(parts.stated.modifier ?? NO_TIME, duration);
    return found.end;
  }
  const [suffix = '', , ago, after, before] = matchAt(AFTER_DURATION, lower, found.end) ?? [];
  const end = found.end + suffix.length;
  const role = (after ?? before) ? 'lead' : 'span';
  parts.state(role, (ago ?? before) ? negate(duration) : duration, parts.text.slice(at, end));
  return end;
};

const nthOf = (ordinal: string): number => ORDINALS.findIndex((names) => names.includes(ordinal)) + 1;

export const PHRASE_RULES: Rule[] = [
  rule(
    `(?:(${ORDINALS.join('|')})|${NEXT}|(last|previous))? ?(?:${BUSINESS_DAY}|(${WEEKDAY})) (on or )?(?:after|following|(before|preceding|prior to))`,
    (parts, [ordinal, last, weekday, orOn, before], written) => {
      if ((last && !before) || (orOn && !weekday)) return false;
      const nth = (ordinal ? nthOf(ordinal) : 1) * (before ? -1 : 1);
      if (!weekday) return parts.state('lead', { ...NO_TIME, businessDays: nth }, written);
      return parts.state('seek', { weekday: weekdayIndex(weekday), nth, orOn: orOn !== undefined }, written);
    },
  ),
  rule('(?:right )?now', (parts, _, written) => parts.state('day', { kind: 'now' }, written)),
  rule('today', (parts, _, written) => fromToday(parts, {}, written)),
  rule('(day after )?(?:tomorrow|tmrw)', (parts, [further], written) =>
    fromToday(parts, { days: further ? 2 : 1 }, written),
  ),
  rule('(day before )?yesterday', (parts, [further], written) =>
    fromToday(parts, { days: further ? -2 : -1 }, written),
  ),
  rule('day (?:after|(before))', (parts, [before], written) =>
    parts.state('lead', { ...NO_TIME, days: before ? -1 : 1 }, written),
  ),
  rule(
    `(${ORDINALS.join('|')}|last) (?:(day)|${BUSINESS_DAY}|(${WEEKDAY}))(?: of| in|(?= ${WHICH} month))`,
    (parts, [ordinal = '', day, weekday], written) => {
      const nth = nthOf(ordinal) || -1;
      parts.state(
        'day',
        { kind: 'nth', nth, of: weekday ? weekdayIndex(weekday) : day ? 'day' : 'businessDay' },
        written,
      );
    },
  ),
  rule(`(?:start|beginning|(end)) of|first of(?= (?:the )?(?:${WHICH} )?month)`, (parts, [end], written) =>
    parts.state('day', { kind: 'nth', nth: end ? -1 : 1, of: 'day', atEnd: end !== undefined }, written),
  ),
  rule(`${NEXT} (?:(day)|${BUSINESS_DAY})`, (parts, [day], written) =>
    fromToday(parts, day ? { days: 1 } : { businessDays: 1 }, written),
  ),
  rule(`previous ${BUSINESS_DAY}`, (parts, _, written) => fromToday(parts, { businessDays: -1 }, written)),
  rule(`(?:${WHICH} )?(?:weekend|(${WEEKDAY}))`, (parts, [word, name], written) => {
    const which = word === undefined ? undefined : whichOf(word);
    const weekday = name ? { index: weekdayIndex(name), which } : { index: SATURDAY, which: which ?? 'next' };
    parts.state('weekday', weekday, written);
  }),
  rule(`(?:of )?(?:the )?(?:${WHICH} )?${PERIOD}`, (parts, [word, unit], written) => {
    const by = word === undefined ? undefined : STEPS[whichOf(word)];
    parts.state('period', { unit: unit as Stated['period']['unit'], by }, written);
  }),
];
