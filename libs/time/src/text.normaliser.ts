import { memoByObject } from './memo.js';
import { quote, refuse } from './refusal.js';
import { FIXED_WORDS } from './vocabulary.js';

export const LONGEST_TEXT = 200;
/** Padding does not count towards the limit above, but it is not worth reading without end either. */
const LONGEST_PADDED_TEXT = 10_000;

const NEEDS_CLEANING = /[^!-~ ]|^[ "']|[ "']$| {2}/;
const FRACTIONS: Record<string, string> = { '¼': ' 1/4', '½': ' 1/2', '¾': ' 3/4' };

/** Removes differences that never matter: spacing, invisible marks, typographic signs, and quotes around the whole. */
export function tidy(text: string): string {
  if (!NEEDS_CLEANING.test(text)) return text;
  return text
    .replace(/\p{Cf}/gu, '')
    .replace(/[\u2010-\u2015\u2212]/g, '-')
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/[¼½¾]/g, (sign) => FRACTIONS[sign] ?? sign)
    .replace(/[！-～]/g, (wide) => wide.normalize('NFKC'))
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/^(["']) ?(.*?) ?\1$/, '$2');
}

/** The tidy form of a value, which must be neither empty nor longer than any time needs. */
export function normalise(value: string | number): string {
  const raw = String(value);
  const text = raw.length > LONGEST_PADDED_TEXT ? raw : tidy(raw);
  if (text === '')
    refuse('empty', 'There is nothing to read: the value is empty. If it is a token, give it a default.');
  if (text.length > LONGEST_TEXT) {
    refuse('unreadable', `${quote(text)} is longer than ${LONGEST_TEXT} characters. Give only the date or duration.`);
  }
  return text;
}

/** For a key that takes one of a few words. */
export function readChoice<Word extends string>(value: string, words: readonly Word[]): Word {
  const word = tidy(value.slice(0, LONGEST_TEXT)).toLowerCase();
  return (
    words.find((known) => known === word) ??
    refuse('unreadable', `${quote(value)} is not understood. Write one of: ${words.join(', ')}.`)
  );
}

const synonymReplacer = memoByObject((synonyms: Record<string, string>) => {
  const meanings = new Map(Object.entries(synonyms).map(([word, meaning]) => [tidy(word).toLowerCase(), meaning]));
  meanings.delete('');
  if (meanings.size === 0) return (text: string) => text;
  // Fixed words take part in the longest match, so that redefining "morning" leaves "early morning" whole.
  const words = [...meanings.keys(), ...FIXED_WORDS.keys()]
    .sort((a, b) => b.length - a.length)
    .map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
  const edge = String.raw`[\p{L}\p{N}_/]`;
  const pattern = new RegExp(`(?<!${edge})(?:${words.join('|')})(?!${edge})`, 'giu');
  return (text: string, keepFixedWords: boolean) =>
    text.replace(pattern, (word) => {
      const lower = word.toLowerCase();
      return keepFixedWords && FIXED_WORDS.has(lower) ? word : (meanings.get(lower) ?? word);
    });
});

/** One pass, so a synonym's meaning is never replaced in its turn. */
export function replaceSynonyms(
  text: string,
  synonyms: Record<string, string> | undefined,
  { keepFixedWords = false } = {},
): string {
  if (!synonyms) return text;
  const replaced = synonymReplacer(synonyms)(text, keepFixedWords);
  return replaced === text ? text : normalise(replaced);
}
