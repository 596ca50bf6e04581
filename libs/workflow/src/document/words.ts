import { describeDuration, readDuration, type DurationValue } from '@morrow/time';

const LONGEST_PART = 120;

/** Sentences are stored with every run, so each part is short, on one line and fit for a text column. */
export function short(text: string): string {
  const line = text.replace(/[\s\p{Cc}]+/gu, ' ').trim();
  return (line.length > LONGEST_PART ? `${line.slice(0, LONGEST_PART - 3)}...` : line).replace(/\p{Surrogate}/gu, '');
}

export const listed = (items: readonly string[], word: string): string =>
  items.length < 2 ? items.join('') : `${items.slice(0, -1).join(', ')} ${word} ${items.at(-1)}`;

export function durationText(value: DurationValue): string {
  const read = readDuration(value);
  if (read.ok) return describeDuration(read.duration);
  return short(typeof value === 'object' ? `${value.amount ?? 1} ${value.unit ?? 'minutes'}` : String(value));
}

/** Without credentials and query, which may hold what the log should not show. */
export const urlText = (url: string): string =>
  short(url.replace(/^(\s*https?:\/\/)[^/]*@/i, '$1').replace(/\?.*/s, ''));
