import type { Instant } from '../instant.js';
import { memo } from '../memo.js';
import { answer, quote, refuse, type Refusal } from '../refusal.js';
import { tidy } from '../text.normaliser.js';
import { DAY, formatWall, type Wall } from './wall.js';
import { ianaZone, type Zone } from './zone.database.js';
import { zoneCalled } from './zone.names.js';
import { fixedZone, readOffset, UTC } from './zone.offsets.js';

export { fixedZone, readOffset, UTC, type Zone };

/** The database lists some of these, such as EST and CET, but people mean other things by them. The exceptions are countries. */
const ABBREVIATION = /^(?!cuba|eire|iran)[a-z]{1,4}$/;

export const readZone = memo(1024, (written: string): Zone => {
  const name = written.length > 100 ? '' : tidy(written).toLowerCase();
  if (/^(?:utc|gmt|z|zulu)$/.test(name)) return UTC;
  const offset = readOffset(name);
  if (offset !== undefined) return fixedZone(offset);
  const advice = 'Give an IANA name such as Europe/London, UTC, or an offset such as +05:30.';
  if (ABBREVIATION.test(name)) refuse('bad_timezone', `${quote(written)} is an abbreviation, not a zone. ${advice}`);
  return (
    ianaZone(name.replaceAll(' ', '_')) ??
    zoneCalled(name, (why) => refuse('bad_timezone', `${quote(written)} ${why}. ${advice}`)) ??
    refuse('bad_timezone', `${quote(written)} is not a time zone. ${advice}`)
  );
});

export function findZone(name: string): { ok: true; zone: Zone } | Refusal {
  return answer(() => ({ ok: true as const, zone: readZone(name) }));
}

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
