import type { Duration } from '../durations/duration.js';
import type { Instant } from '../instant.js';
import { quote, refuse } from '../refusal.js';
import { END, type FixedWord } from '../vocabulary.js';
import type { Wall } from '../zones/wall.js';
import type { NamedClock } from '../zones/zone.names.js';

export type DateOrder = 'dmy' | 'mdy';

export type DayPart =
  | { kind: 'date'; month: number; day: number; notToday?: boolean }
  | { kind: 'dayOfMonth'; day: number }
  | { kind: 'fromToday'; by: Duration }
  /** Within a period or a named month. `nth` is -1 for the last; `of` a number is a day of the week. */
  | { kind: 'nth'; nth: number; of: 'day' | 'businessDay' | number; atEnd?: boolean }
  | { kind: 'unix'; at: Instant; unit: string }
  | { kind: 'now' };

export interface ClockPart {
  hour: number;
  /** Past the hour; negative for "quarter to". */
  ms: number;
  meridiem?: 'am' | 'pm';
  /** Written as people speak, so that 7 is not known to be 07:00. */
  spoken?: boolean;
}

/** What a text states. Nothing here is inferred, and nothing depends on the present. */
export interface Stated {
  day: DayPart;
  weekday: { index: number; which?: 'this' | 'next' | 'last' };
  /** "next week". `by` is absent in "the month", which comes round again. */
  period: { unit: 'week' | 'month' | 'quarter' | 'year'; by?: number };
  month: number;
  year: number;
  clock: ClockPart;
  word: FixedWord;
  midnight: FixedWord;
  offset: number;
  zone: NamedClock;
  abbreviation: string;
  /** "in 2 days", "3 days ago": counted from the reference. */
  span: Duration;
  /** "2 days before": counted from what the rest of the text names. */
  lead: Duration;
  /** "Monday after": the `nth` such day from what the rest of the text names, backwards if negative. */
  seek: { weekday: number; nth: number; orOn: boolean };
  /** "+1h": added last. */
  modifier: Duration;
}

/** Another way to read the text, which is likelier than the usual one when that lands very far away. */
export interface Rival {
  /** Goes on from "could be". */
  reading: string;
  /** Absent if it always lands near the reference. */
  wall?: Wall;
}

/** Four digits, which only the rest of the text shows to be a year or a time of day. */
export interface FourDigits {
  digits: string;
  written: string;
}

/** The parts of one text, each stated at most once and remembered with the words that stated it. */
export class Parts {
  readonly stated: Partial<Stated> = {};
  readonly written: Partial<Record<keyof Stated, string>> = {};
  /** The words that no rule took. An ellipsis stands for any part between them, so that they are not read as one. */
  readonly rest: string[] = [];
  readonly fourDigits: FourDigits[] = [];
  readonly rivals: Rival[] = [];
  private interrupted = false;

  constructor(
    readonly text: string,
    readonly dateOrder?: DateOrder,
  ) {}

  state<Key extends keyof Stated>(key: Key, value: Stated[Key], written: string): void {
    const earlier = this.written[key];
    if (earlier !== undefined) {
      refuse('ambiguous', `${quote(this.text)} names both ${quote(earlier)} and ${quote(written)}. Keep one of them.`);
    }
    this.stated[key] = value;
    this.written[key] = written;
    this.interrupted = this.rest.length > 0;
  }

  defer(number: FourDigits): void {
    this.fourDigits.push(number);
    this.interrupted = this.rest.length > 0;
  }

  leave(word: string): void {
    if (this.interrupted) this.rest.push('…');
    this.rest.push(word);
    this.interrupted = false;
  }

  /** Refuses the text if it states any of `keys`, which make no sense beside `key`. */
  forbid(key: keyof Stated, ...keys: (keyof Stated)[]): void {
    const other = keys.find((candidate) => this.written[candidate] !== undefined);
    if (other === undefined) return;
    const pair = `${quote(this.written[key] ?? '')} and ${quote(this.written[other] ?? '')}`;
    refuse('ambiguous', `In ${quote(this.text)}, ${pair} do not name one instant together. Keep one of them.`);
  }
}

/** Reads one part at a position of the lower-case text. Gives the position after it, or undefined if it is not there. */
export type Rule = (parts: Parts, lower: string, at: number) => number | undefined;

type Groups = (string | undefined)[];

/** A rule from a pattern. `read` gets its groups, the words as typed and all before them, and may decline with false. */
export function rule(
  source: string,
  read: (parts: Parts, groups: Groups, written: string, before: string) => boolean | void,
  end = END,
): Rule {
  const pattern = new RegExp(`(?:${source})${end}`, 'y');
  return (parts, lower, at) => {
    pattern.lastIndex = at;
    const match = pattern.exec(lower);
    if (!match) return undefined;
    const after = at + match[0].length;
    return read(parts, match.slice(1), parts.text.slice(at, after), lower.slice(0, at)) === false ? undefined : after;
  };
}
