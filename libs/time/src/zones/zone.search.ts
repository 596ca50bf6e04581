import { once } from '../memo.js';
import { ianaZone, zoneNames } from './zone.database.js';
import { findZone, type Zone } from './zone.js';
import { LONG_NAMES, places } from './zone.tables.js';

/** Each word after a space, so that a search can ask for the start of one. */
const wordsOf = (text: string): string =>
  ` ${text
    .normalize('NFD')
    .replace(/[\p{M}.']/gu, '')
    .toLowerCase()
    .replace(/[\s_/-]+/g, ' ')
    .trim()}`;

const spellings = once((): [words: string, zone: string][] =>
  [
    ...[...LONG_NAMES].map(([name, zone]) => [`${name} time`, zone] as const),
    ...zoneNames().map((zone) => [zone, zone] as const),
    ...[...places()].flatMap(([place, zones]) => zones.map((zone) => [place, zone] as const)),
  ].map(([name, zone]) => [wordsOf(name), zone]),
);

/** The zones that somebody who has typed this much may mean. The one that a `timezone` would take it for comes first. */
export function searchZones(typed: string, most: number): Zone[] {
  const words = wordsOf(typed);
  const exact = findZone(words === ' ' || ' utc'.startsWith(words) ? 'UTC' : typed);
  const found = new Map(exact.ok ? [[exact.zone.name, exact.zone]] : []);
  for (const [spelling, name] of spellings()) {
    if (found.size >= most) break;
    const zone = spelling.includes(words) && ianaZone(name);
    if (zone) found.set(zone.name, zone);
  }
  return [...found.values()];
}
