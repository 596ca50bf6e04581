import { IANAZone } from 'luxon';
import type { Instant } from './instant.js';
import { memo } from './memo.js';
import { answer, quote, refuse, type Refusal } from './refusal.js';
import { tidy } from './text.normaliser.js';
import { DAY, formatClock, formatWall, HOUR, MINUTE, SECOND, type Wall } from './wall.js';

export interface Zone {
  readonly name: string;
  /** Whether it is a bare offset, with no rules of its own. */
  readonly fixed: boolean;
  /** Milliseconds ahead of UTC. */
  offsetAt(instant: Instant): number;
}

export function fixedZone(offset: number): Zone {
  const name = offset === 0 ? 'UTC' : `${offset < 0 ? '-' : '+'}${formatClock(Math.abs(offset))}`;
  return { name, fixed: true, offsetAt: () => offset };
}

export const UTC = fixedZone(0);

/** Short enough that no zone changes its clocks twice within one. */
const SPAN = 4 * DAY;

/** Asking Intl costs microseconds, so it is asked once for each span of days. */
function ianaZone(name: string): Zone {
  const rules = new IANAZone(name);
  const ask = (instant: Instant): number => Math.round(rules.offset(instant) * MINUTE);
  const spanAt = memo(2048, (index: number) => {
    let [low, high] = [index * SPAN, (index + 1) * SPAN];
    const [before, after] = [ask(low), ask(high)];
    while (before !== after && high - low > SECOND) {
      const middle = low + Math.floor((high - low) / 2 / SECOND) * SECOND;
      if (ask(middle) === before) low = middle;
      else high = middle;
    }
    return { before, after, changesAt: high };
  });
  return {
    name,
    fixed: false,
    offsetAt(instant) {
      const span = spanAt(Math.floor(instant / SPAN));
      return instant < span.changesAt ? span.before : span.after;
    },
  };
}

const OFFSET = /^(?:utc|gmt|ut)? ?([+-]) ?(\d{1,2}?)(?::?([0-5]\d)(?::([0-5]\d))?)?$/;

/** `+05:30`, `-0800`, `UTC+2` as milliseconds; undefined unless a clock somewhere could be that far from UTC. */
export function readOffset(text: string): number | undefined {
  const match = OFFSET.exec(text);
  if (!match) return undefined;
  const size = Number(match[2]) * HOUR + Number(match[3] ?? 0) * MINUTE + Number(match[4] ?? 0) * SECOND;
  if (size > 14 * HOUR) return undefined;
  return match[1] === '-' ? 0 - size : size;
}

/** Intl takes these too, and gives BST to Bangladesh. The exceptions are countries. */
const ABBREVIATION = /^(?!cuba|eire|iran)[a-z]{1,4}$/;

function intlName(name: string): string | undefined {
  try {
    return new Intl.DateTimeFormat('en', { timeZone: name }).resolvedOptions().timeZone;
  } catch {
    return undefined;
  }
}

/** Keyed by lower-case name, so that spellings share one cache of offsets. */
const namedZone = memo(1024, (name: string): Zone | null => {
  const known = intlName(name);
  if (known === undefined) return null;
  // Intl answers a current name with an older one (Asia/Calcutta), which a user would not recognise.
  return ianaZone(known.toLowerCase() === name ? known : name.replace(/(?<![a-z])[a-z]/g, (c) => c.toUpperCase()));
});

export const readZone = memo(1024, (written: string): Zone => {
  const name = written.length > 100 ? '' : tidy(written).toLowerCase();
  if (/^(?:utc|gmt|z|zulu)$/.test(name)) return UTC;
  const offset = readOffset(name);
  if (offset !== undefined) return fixedZone(offset);
  const advice = 'Give an IANA name such as Europe/London, UTC, or an offset such as +05:30.';
  if (ABBREVIATION.test(name)) refuse('bad_timezone', `${quote(written)} is an abbreviation, not a zone. ${advice}`);
  const zone = /^[a-z]/.test(name) ? namedZone(name.replaceAll(' ', '_')) : null;
  return zone ?? refuse('bad_timezone', `${quote(written)} is not a time zone. ${advice}`);
});

export function checkZone(name: string): Refusal | undefined {
  return answer(() => void readZone(name));
}

export const wallAt = (instant: Instant, zone: Zone): Wall => instant + zone.offsetAt(instant);

export interface Placement {
  /** The first time that the clock shows the wall time; for a skipped one, that time moved forward by the gap. */
  at: Instant;
  skipped: boolean;
  /** The second time, where a clock change repeats it. */
  again?: Instant;
}

/** The one way from a wall clock to an instant. It depends on nothing but the zone's rules around that day. */
export function place(wall: Wall, zone: Zone): Placement {
  const before = zone.offsetAt(wall - DAY);
  const after = zone.offsetAt(wall + DAY);
  const at = wall - before;
  if (before === after) return { at, skipped: false };
  const showsBefore = zone.offsetAt(at) === before;
  const showsAfter = zone.offsetAt(wall - after) === after;
  if (!showsAfter) return { at, skipped: !showsBefore };
  return showsBefore ? { at, skipped: false, again: wall - after } : { at: wall - after, skipped: false };
}

/** `place`, adding a line to the explanation when a clock change had a say. */
export function placeAndExplain(wall: Wall, zone: Zone, explanation?: string[]): Instant {
  const { at, skipped, again } = place(wall, zone);
  if (skipped) explanation?.push(`A clock change skips ${formatWall(wall)}, so it moves forward by the gap.`);
  if (again !== undefined) explanation?.push(`A clock change repeats ${formatWall(wall)}; the first one counts.`);
  return at;
}

export function formatLocal(instant: Instant, zone: Zone): string {
  return `${formatWall(wallAt(instant, zone))} in ${zone.name}`;
}
