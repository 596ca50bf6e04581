export const MASK = '***';

const HTML_NAMES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&apos;' };

const hex = (value: number, digits: number): string => value.toString(16).padStart(digits, '0');

function spellingsOf(character: string): string[] {
  const bytes = Buffer.from(character);
  const point = character.codePointAt(0) ?? 0;
  const inCase = (change: (digits: string) => string): string[] => [
    [...bytes].map((byte) => `%${change(hex(byte, 2))}`).join(''),
    [...bytes].map((byte) => `%25${change(hex(byte, 2))}`).join(''),
    character.replace(/[^]/g, (unit) => `\\u${change(hex(unit.charCodeAt(0), 4))}`),
    `&#x${change(hex(point, 2))};`,
  ];
  const spellings = [
    ...[character, bytes.toString('latin1'), JSON.stringify(character).slice(1, -1), `&#${point};`],
    ...inCase((digits) => digits),
    ...inCase((digits) => digits.toUpperCase()),
    ...(character === ' ' ? ['+'] : character === '/' ? ['\\/'] : [HTML_NAMES[character] ?? character]),
  ];
  // JSON inside a JSON string has its escapes escaped.
  return [...new Set(spellings.flatMap((spelling) => [spelling, JSON.stringify(spelling).slice(1, -1)]))];
}

/** A reading of the text from `start`, with which the values from `low` up to `high` agree for `depth` code units. */
interface Reading {
  low: number;
  high: number;
  depth: number;
  start: number;
}

/** Finds values in text, in any mixture of plain, JSON, URL and HTML escapes. Many values cost little more than one. */
export class Echoes {
  /** Sorted, so that those with one beginning lie together. */
  private readonly values: string[];
  /** The spellings of the values' characters, by their first code unit. */
  private readonly spellings = new Map<string, { spelling: string; character: string }[]>();

  constructor(values: Iterable<string>) {
    this.values = [...new Set(values)].filter((value) => value !== '').sort();
    const alphabet = new Set<string>();
    for (const value of this.values) for (const character of value) alphabet.add(character);
    for (const character of alphabet) {
      for (const spelling of spellingsOf(character)) {
        const first = spelling.charAt(0);
        if (!this.spellings.get(first)?.push({ spelling, character }))
          this.spellings.set(first, [{ spelling, character }]);
      }
    }
  }

  get isEmpty(): boolean {
    return this.values.length === 0;
  }

  /** In text that stops short, `cutAfter` code units of a value at its end count as the value. */
  mask(text: string, cutAfter = Infinity): string {
    let masked = '';
    let shownFrom = 0;
    for (const { start, end } of [...this.find(text, cutAfter)].sort((a, b) => a.start - b.start)) {
      if (start > shownFrom || masked === '') masked += text.slice(shownFrom, start) + MASK;
      shownFrom = Math.max(shownFrom, end);
    }
    return masked + text.slice(shownFrom);
  }

  valuesIn(text: string): string[] {
    return [...new Set([...this.find(text, Infinity)].flatMap(({ low }) => this.values.slice(low, low + 1)))];
  }

  /** One pass. Of the readings that reach one state at one place only the longest goes on, which bounds the work. */
  private *find(text: string, cutAfter: number): Generator<Reading & { end: number }> {
    const { length } = this.values;
    const byEnd = new Map<number, Map<number, Reading>>();
    for (let at = 0; at <= text.length && length > 0; at += 1) {
      const readings = [...(byEnd.get(at)?.values() ?? [])];
      byEnd.delete(at);
      for (const reading of readings) {
        const isWhole = this.values[reading.low]?.length === reading.depth;
        if (isWhole || (at === text.length && reading.depth >= cutAfter)) yield { ...reading, end: at };
      }
      readings.push({ low: 0, high: length, depth: 0, start: at });
      for (const { spelling, character } of this.spellings.get(text.charAt(at)) ?? []) {
        const end = Math.min(at + spelling.length, cutAfter < Infinity ? text.length : Infinity);
        if (!text.startsWith(spelling.slice(0, end - at), at)) continue;
        for (const reading of readings) {
          const depth = reading.depth + character.length;
          const low = this.firstWith(reading, depth, (other) => other >= character);
          const high = this.firstWith(reading, depth, (other) => other > character);
          if (low === high) continue;
          const states = byEnd.get(end) ?? new Map<number, Reading>();
          const state = depth * length + low;
          const start = Math.min(reading.start, states.get(state)?.start ?? at);
          byEnd.set(end, states.set(state, { low, high, depth, start }));
        }
      }
    }
  }

  private firstWith({ low, high, depth }: Reading, upTo: number, test: (character: string) => boolean): number {
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (test(this.values[middle]?.slice(depth, upTo) ?? '')) high = middle;
      else low = middle + 1;
    }
    return low;
  }
}
