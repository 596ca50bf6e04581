import { memo } from '../memo.js';
import { quote, refuse } from '../refusal.js';
import { normalise, replaceSynonyms } from '../text.normaliser.js';
import type { TimeSettings } from '../timing.schema.js';
import { DAY, HOUR, modulo } from '../zones/wall.js';
import type { Parts } from './parts.js';
import { readParts } from './until.reader.js';

/** Up to this hour, a time "at night" is in the small hours that follow the evening. */
const NIGHT_ENDS = 6;

/** The time that the parts state, in milliseconds from the start of their day; a night can take it past 24 hours. */
export function chooseTime(parts: Parts): number | undefined {
  const { clock, word, midnight } = parts.stated;
  if (midnight && word) {
    if (word.half === 'am') parts.forbid('midnight', 'word');
    parts.forbid('midnight', 'clock');
    return DAY;
  }
  if (!clock) return (word ?? midnight)?.ms;

  const { hour, ms, meridiem, spoken } = clock;
  const half = (word ?? midnight)?.half;
  const am = (hour % 12) * HOUR + ms;
  if (meridiem === 'pm') return am + 12 * HOUR;
  if (hour > 12) return hour * HOUR + ms;
  if (half === 'night' && hour % 12 < NIGHT_ENDS) return am + DAY;
  // A day's "quarter to midnight" is in its evening.
  if (meridiem === 'am' || hour === 0) return modulo(am, DAY);
  if (half === 'midnight') return hour === 12 || hour < NIGHT_ENDS ? am : am + 12 * HOUR;
  if (word && half !== 'am') {
    // The nearest reading settles the edges: 11:45 beside "midday", 12 beside "evening".
    if (word.ms === 12 * HOUR && hour > 6 && hour < 12) return am;
    return hour === 12 && word.ms >= 18 * HOUR ? am + DAY : am + 12 * HOUR;
  }
  if (half === 'am' ? hour < 12 : !spoken) return hour * HOUR + ms;
  const advice = 'Add am or pm, or write it on the 24-hour clock, like 09:00.';
  return refuse('ambiguous', `${quote(parts.written.clock ?? '')} could be before or after noon. ${advice}`);
}

const readTime = memo(1024, (text: string): number => {
  const parts = readParts(/^\d{1,4}(?: ?h[a-z]*\d*)?$/i.test(text) ? `at ${text}` : text);
  const ms = chooseTime(parts);
  const onlyTime = Object.keys(parts.stated).every((key) => key === 'clock' || key === 'word' || key === 'midnight');
  if (ms !== undefined && onlyTime) return ms === DAY ? ms : (ms + DAY) % DAY;
  return refuse('unreadable', `${quote(text)} is not a time of day alone. Write it like "09:00" or "2:30pm".`);
});

/** A key that holds only a time of day, as milliseconds from 00:00 to 24:00. */
export function readTimeOfDay(value: string | number, { synonyms }: TimeSettings): number {
  return readTime(replaceSynonyms(normalise(value), synonyms));
}
