import { scanDuration } from '../durations/duration.reader.js';
import { quote, refuse } from '../refusal.js';
import { HOUR, MINUTE } from '../zones/wall.js';
import { readOffset, readZone } from '../zones/zone.js';
import { clockCalled } from '../zones/zone.names.js';
import { OFFSETS, REGIONS, SHARED } from './abbreviations.js';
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

/** Whether any place keeps its clock there. Others, such as -10:45, are times or durations. */
const isInUse = (written: string): boolean =>
  /^(?:[+-](?:0?\d|1[0-2])(?::?00)?|\+1[34](?::?00)?|-0?[239]:?30|\+(?:0?[34569]|10):?30|\+(?:0?[58]|1[23]):?45)$/.test(
    written,
  );

/** Whether a dash and digits after a time of day could be the end of a range, as in 9am-11:00. */
function couldEndRange({ stated, text, fourDigits }: Parts, written: string, before: string): boolean {
  const [, hour = '', minute = '0', second] = /^-(\d\d?):?(\d\d)?(:\d\d)?$/.exec(written) ?? [];
  if (!hour) return false;
  if (second) return true;
  if (isPrinted(before)) return false;
  const { clock, year } = stated;
  const isLater = !clock || Number(hour) * HOUR + Number(minute) * MINUTE > clock.hour * HOUR + clock.ms;
  // A space on one side alone is how programs print an offset, and they print the year too.
  const hasYear = year !== undefined || fourDigits.length > (clock ? 0 : 1);
  if (before.endsWith(' ')) return isLater && !(hasYear && /^-(?:0\d|\d{4})/.test(written));
  return isLater || !/^\d{4}-\d\d-\d\d \d\d:\d\d-0\d/.test(text);
}

/** A time as programs print it: after ISO's T, or with its seconds. */
const isPrinted = (before: string): boolean =>
  /(?:\dt\d[\d:.,_-]*|\d\d[:.]\d\d[:.]\d\d[\d.,]*(?: [ap]m)?) ?$/.test(before);

const alone = rule(
  String.raw`[+-](?:(\d\d?:\d\d(?::\d\d)?)|\d\d(?:\d\d)?)(?![.:]\d)`,
  (parts, [withColon], written, before) => {
    const { clock, word, midnight, year } = parts.stated;
    const hasTime =
      (clock ?? word ?? midnight ?? parts.fourDigits.find(({ digits }) => !/^20/.test(digits))) !== undefined;
    if (!withColon && !hasTime) return false;
    const refuseAs = (other: string): never =>
      refuse(
        'ambiguous',
        `In ${quote(parts.text)}, ${quote(written)} could be ${other} or an offset. For an offset, write UTC${written}.`,
      );
    if (hasTime && couldEndRange(parts, written, before)) refuseAs('the end of a range');
    if (!hasTime && (year === undefined || !isInUse(written) || written.startsWith('-1')))
      refuseAs(written.startsWith('-') ? 'a time of day' : 'a duration');
    if (withColon && !isPrinted(before) && !isInUse(written)) refuseAs('a duration');
    return stateOffset(parts, written);
  },
);

/** The dash between a date and its time. XML Schema puts an offset in that place, after an ISO date. */
const beforeTime = rule(
  String.raw`(?<=[a-z\d])-(?=(\d\d?:\d\d(?::\d\d)?))`,
  (parts, [time], _, before) => {
    const { clock, word, midnight, day } = parts.stated;
    if ((clock ?? word ?? midnight) || day?.kind === 'unix' || /(?:^| )(?![12]0)\d{4}$/.test(before)) return false;
    if (/^\d{4}-\d\d-\d\d$/.test(before) && parts.text === `${before}-${time}` && isInUse(`-${time}`)) {
      refuse(
        'ambiguous',
        `In ${quote(parts.text)}, ${time} could be a time of day or an offset. Put a space or T before a time.`,
      );
    }
    return true;
  },
  '',
);

function stateName(parts: Parts, [name = '']: (string | undefined)[], written: string): boolean {
  const advice = 'Write an IANA name such as Europe/London, or an offset such as +05:30.';
  const clock = clockCalled(name, (why) => refuse('ambiguous', `${quote(written)} ${why}. ${advice}`));
  if (clock) parts.state('zone', clock, written);
  return clock !== undefined;
}

const NAME_END = String.raw`time(?:[+-]\d\d|(?: ?zone| - us (?:&|and) canada))?`;
const NAME = String.raw`(?:(?:[a-z\u00c0-\u017f.'-]+ ){1,5}?${NAME_END}|russia time zone \d+)`;

const anyOf = (...tables: ReadonlyMap<string, unknown>[]): string =>
  tables.flatMap((table) => [...table.keys()]).join('|');

export const ZONE_RULES: Rule[] = [
  // In "UTC +1 day" the number is a duration's.
  (parts, lower, at) => {
    if (!/^(?:ut|gm)/.test(lower.slice(at, at + 2))) return undefined;
    const sign = at + lower.slice(at).search(/[+-]/);
    return sign > at && !scanDuration(lower, sign) ? afterUtc(parts, lower, at) : undefined;
  },
  beforeTime,
  alone,
  // Beside an offset these only repeat it or add nothing: JavaScript's and mail's name for it, Go's monotonic reading.
  rule(String.raw`\([^()]*\)|m=[+-][\d.]+|\[!?[+-]\d\d:\d\d\]`, (parts) => parts.stated.offset !== undefined, ''),
  // iCalendar's DTSTART;TZID=Europe/Paris:20270325T143000.
  rule(
    '(?:dtstart|dtend|due)(?=[;:])|;?value=date(?:-time)?(?=[;:])|(?<=dtstart|dtend|due|=date|-time):',
    () => true,
    '',
  ),
  rule(
    String.raw`;?tzid=(?:"([^"]+)"|([^;]+?))(?::(?=\d{8})|(?=;))`,
    (parts, [quoted, plain = ''], written) => parts.state('zone', { zone: readZone(quoted ?? plain) }, written),
    '',
  ),
  rule(String.raw`\[!?u-ca=(?:iso8601|gregory)\]`, () => true, ''),
  rule(
    String.raw`\[!?([a-z][\w/+-]*)\]|(?:in )?(etc/gmt[+-]\d\d?|[a-z]{2,}(?:/[a-z_]+(?:-[a-z][a-z_]+)*){1,2})`,
    (parts, [bracketed, plain = ''], written) =>
      written !== parts.text && parts.state('zone', { zone: readZone(bracketed ?? plain) }, written),
    '(?![a-z0-9_])',
  ),
  rule(String.raw`(\((?:utc|gmt)[^)]*\) ?[a-z].*)`, stateName, ''),
  rule(String.raw`(?:in )?(${NAME} \([a-z&; ]+\))`, stateName, ''),
  rule(`(?:in )?(${NAME})`, stateName),
  rule(String.raw`(?:in )?(${anyOf(REGIONS)}|[ecmp]\.t)(?: time)?`, (parts, [name = ''], written) =>
    parts.state('zone', { zone: readZone(REGIONS.get(name.replace('.', '')) ?? name) }, written),
  ),
  rule(String.raw`([a-z](?:\.[a-z]){2,3})`, (parts, [dotted = ''], written) => {
    const name = dotted.replaceAll('.', '');
    return (OFFSETS.has(name) || SHARED.has(name)) && parts.state('abbreviation', name, written);
  }),
  rule(`(?:in )?(${anyOf(OFFSETS, SHARED)})(?: time)?`, (parts, [name = ''], written) =>
    parts.state('abbreviation', name, written),
  ),
];
