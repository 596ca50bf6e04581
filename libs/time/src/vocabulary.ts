import { quote, refuse } from './refusal.js';
import { HOUR, MINUTE } from './zones/wall.js';

// The English that the readers share. The upper-case texts are regular-expression sources over lower-case input.

/** A part ends where its word does. */
export const END = '(?![a-z0-9])';

export const WEEKDAY =
  '(?:mon(?:day)?|tue(?:s|sday)?|wed(?:s|nesday)?|thu(?:r|rs|rsday)?|fri(?:day)?|sat(?:urday)?|sun(?:day)?)';
export const weekdayIndex = (name: string): number => 'montuewedthufrisatsun'.indexOf(name.slice(0, 3)) / 3;

export const MONTH =
  '(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)';
export const monthNumber = (name: string): number =>
  'janfebmaraprmayjunjulaugsepoctnovdec'.indexOf(name.slice(0, 3)) / 3 + 1;

export const BUSINESS_DAY = '(?:(?:business|working|work)[ _-]?day|weekday)';

const SMALL =
  'zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen'.split(
    ' ',
  );
const TENS = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ');

export const NUMBER_WORD = `(?:(?:${TENS.join('|')})(?:[ -](?:${SMALL.slice(1, 10).join('|')}))?|${SMALL.join('|')})(?![a-z])`;

/** Digits, or what NUMBER_WORD matched. */
export function numberFrom(text: string): number {
  if (/^[\d.]/.test(text)) return Number(text);
  return text
    .split(/[ -]/)
    .reduce((sum, word) => sum + (TENS.includes(word) ? (TENS.indexOf(word) + 2) * 10 : SMALL.indexOf(word)), 0);
}

export interface FixedWord {
  ms: number;
  /** Where an hour beside the word lies when it says neither am nor pm. A night runs on past midnight. */
  half: 'am' | 'pm' | 'night' | 'midnight';
}

const fixedWords: [string[], FixedWord][] = [
  [['midnight'], { ms: 0, half: 'midnight' }],
  [['start of the day', 'start of day', 'beginning of the day', 'sod'], { ms: 0, half: 'am' }],
  [['early morning'], { ms: 5 * HOUR, half: 'am' }],
  [['morning'], { ms: 8 * HOUR, half: 'am' }],
  [['mid-morning'], { ms: 10 * HOUR, half: 'am' }],
  [['late morning', 'pre-noon'], { ms: 11 * HOUR, half: 'am' }],
  [['noon', 'mid-day'], { ms: 12 * HOUR, half: 'pm' }],
  [['afternoon'], { ms: 14 * HOUR, half: 'pm' }],
  [['early evening'], { ms: 17 * HOUR, half: 'pm' }],
  [['evening'], { ms: 18 * HOUR, half: 'pm' }],
  [['night', 'tonight'], { ms: 20 * HOUR, half: 'night' }],
  [['late night', 'late tonight'], { ms: 22 * HOUR, half: 'night' }],
  [['pre-midnight'], { ms: 23 * HOUR, half: 'night' }],
  [['end of the day', 'end of day', 'eod'], { ms: 23 * HOUR + 59 * MINUTE, half: 'pm' }],
];

const spellings = (name: string): string[] => [
  name,
  name.replaceAll(' ', '-'),
  name.replace('-', ' '),
  name.replace('-', ''),
];

export const FIXED_WORDS: ReadonlyMap<string, FixedWord> = new Map(
  fixedWords.flatMap(([names, word]) => names.flatMap(spellings).map((name) => [name, word] as const)),
);

const RECURRING = new RegExp(
  String.raw`\b(?:every(?:day)?|each|(?:bi-?)?(?:dai|hour|night|week|fortnight|month|quarter|year|annual)ly|` +
    String.raw`(?:mon|tues|wednes|thurs|fri|satur|sun)days|(?:weekend|morning|afternoon|evening)s|` +
    String.raw`(?<!(?:\d|${NUMBER_WORD}) ?)(?:weekdays|nights)|(?:once|twice) (?:an?|per))\b`,
  'i',
);

export function refuseRecurring(text: string): void {
  if (!RECURRING.test(text)) return;
  refuse('recurring', `${quote(text)} repeats, and a wait ends once. To repeat, give the workflow a schedule trigger.`);
}
