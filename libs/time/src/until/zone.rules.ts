import { scanDuration } from '../duration.reader.js';
import { quote, refuse } from '../refusal.js';
import { HOUR } from '../wall.js';
import { fixedZone, readOffset, readZone } from '../zone.js';
import { FULL_NAMES, OFFSETS, REGIONS, SHARED } from './abbreviations.js';
import { rule, type Parts, type Rule } from './parts.js';

// Zones and offsets written in the text.

function stateOffset(parts: Parts, written: string): void {
  const offset =
    readOffset(written.toLowerCase()) ??
    refuse('unreadable', `${quote(written)} is not an offset from UTC. If it is a duration, add its unit.`);
  // Go prints the offset twice for a zone that has no abbreviation.
  if (parts.stated.offset !== offset) parts.state('offset', offset, written);
}

const afterUtc = rule(String.raw`(?:utc|gmt|ut) ?[+-] ?\d\d?(?::?\d\d(?::\d\d)?)?(?![.:]\d)`, (parts, _, written) =>
  stateOffset(parts, written),
);

const alone = rule(
  String.raw`[+-](?:(\d\d?:\d\d(?::\d\d)?)|\d\d(?:\d\d)?)(?![.:]\d)`,
  (parts, [withColon], written) => {
    const { clock, word, midnight, year } = parts.stated;
    if (!withColon && !(clock ?? word ?? midnight)) return false;
    const range = `${parts.written.clock}${written}`;
    if (clock && year === undefined && /^\d+(?::\d\d)?-/.test(range) && parts.text.includes(range)) {
      refuse(
        'ambiguous',
        `${quote(range)} could be a range or a time and its offset. Give one time, or write UTC${written}.`,
      );
    }
    return stateOffset(parts, written);
  },
);

const anyOf = (...tables: ReadonlyMap<string, unknown>[]): string =>
  tables.flatMap((table) => [...table.keys()]).join('|');

export const ZONE_RULES: Rule[] = [
  // In "UTC +1 day" the number is a duration's.
  (parts, lower, at) => {
    if (!/^(?:ut|gm)/.test(lower.slice(at, at + 2))) return undefined;
    const sign = at + lower.slice(at).search(/[+-]/);
    return sign > at && !scanDuration(lower, sign) ? afterUtc(parts, lower, at) : undefined;
  },
  alone,
  // Beside an offset these only repeat it or add nothing: JavaScript's and mail's name for it, Go's monotonic reading.
  rule(String.raw`\([^()]*\)|m=[+-][\d.]+|\[!?[+-]\d\d:\d\d\]`, (parts) => parts.stated.offset !== undefined, ''),
  rule(String.raw`\[!?u-ca=(?:iso8601|gregory)\]`, () => true, ''),
  rule(
    String.raw`\[!?([a-z][\w/+-]*)\]|(?:in )?(etc/gmt[+-]\d\d?|[a-z]{2,}(?:/[a-z_]+(?:-[a-z][a-z_]+)*){1,2})`,
    (parts, [bracketed, plain = ''], written) =>
      written !== parts.text && parts.state('zone', readZone(bracketed ?? plain), written),
    '(?![a-z0-9_])',
  ),
  rule(`(${anyOf(FULL_NAMES)}) time`, (parts, [name = ''], written) =>
    parts.state('zone', fixedZone((FULL_NAMES.get(name) ?? 0) * HOUR), written),
  ),
  rule(`(?:in )?(${anyOf(REGIONS)})(?: time)?`, (parts, [name = ''], written) =>
    parts.state('zone', readZone(REGIONS.get(name) ?? name), written),
  ),
  rule(`(?:in )?(${anyOf(OFFSETS, SHARED)})`, (parts, [name = ''], written) =>
    parts.state('abbreviation', name, written),
  ),
];
