import { ianaZone, periodsOf, ZONE_RULES_VERSION, type Period, type Zone } from './zone.database.js';
import { fixedZone, readOffset, UTC } from './zone.offsets.js';
import { LONG_NAMES, places, windowsNames } from './zone.tables.js';

// Windows's names, long names and display names. All text here is tidy and in lower case.

/** Refuses a name that is known and still names no one zone. `why` goes on from the name: "could be…". */
type Doubt = (why: string) => never;

/** What a name beside a time says of the clock. */
export interface NamedClock {
  zone: Zone;
  /** The zone's winter time, if the name can mean that too: Windows says "Eastern Standard Time" all year. */
  standard?: Period;
}

/** A name says what a zone's clock does nowadays, and the rules' release is the one present that is the same for all. */
const RELEASE_YEAR = parseInt(ZONE_RULES_VERSION, 10);

const periodsSince = (year: number, zone: Zone): Period[] =>
  periodsOf(zone, Date.UTC(year, 0, 1), Date.UTC(RELEASE_YEAR + 2, 0, 1));

/** Both are the same in a zone with no summer time. */
function seasonsOf(zone: Zone): { winter: Period; summer: Period } {
  const periods = periodsSince(RELEASE_YEAR + 1, zone).sort((a, b) => a.offset - b.offset);
  return { winter: periods[0]!, summer: periods.at(-1)! };
}

const hasSummerTime = (zone: Zone): boolean => seasonsOf(zone).summer.offset > seasonsOf(zone).winter.offset;
const zoneOf = (name: string | undefined): Zone | undefined => (name && ianaZone(name)) || undefined;
const withoutAccents = (text: string): string => text.normalize('NFD').replace(/\p{M}/gu, '');

/** "Eastern Time (ET)" says one thing twice. */
function withoutInitials(text: string): string {
  const [, name = '', initials] = /^(.+) \(([a-z]+)\)$/.exec(text) ?? [];
  return name.replace(/(.)\S* ?/g, '$1') === initials ? name : text;
}

const UNIVERSAL = /^(?:(?:coordinated )?universal|greenwich mean) time([+-]\d\d)?$/;
const LONG_NAME = /^(.+?)(?: (standard|daylight|summer)(?: savings?)?)? time( \(mexico\))?$/;
/** What may follow a long name and add nothing to it. */
const GLOSS =
  /(?<=time)(?: ?zone| \(us (?:&|&amp;|and) canada\)| - us (?:&|and) canada|(?<=^atlantic time) \(canada\))$/;
/** Islands and outposts are left out, or "Easter time" and "Christmas time" would be zones. */
const MAINLAND = /^(?:Africa|America|Asia|Australia|Europe(?!\/Jersey))\/[^/]+$|Auckland|Honolulu|Buenos_Aires/;

/** The zone of "London time". */
function cityZone(city: string): Zone | undefined {
  const [zone, other] = places().get(city) ?? [];
  return zone && !other && MAINLAND.test(zone) ? zoneOf(zone) : undefined;
}

/** A name in both of its senses. Most have only one. */
interface Senses {
  windows?: Zone;
  common?: Zone;
  season?: 'winter' | 'summer';
  /** Why the two are not the same clock, where they are not. */
  conflict?: string;
}

function sensesOf(written: string): Senses {
  const name = withoutInitials(withoutAccents(written)).replace(GLOSS, '');
  const universal = UNIVERSAL.exec(name);
  if (universal) return { common: universal[1] ? zoneAhead(universal[1]) : UTC };
  const [, region, kind, mexico = ''] = LONG_NAME.exec(name) ?? [];
  const windows = zoneOf(windowsNames().get(region ? `${region} standard time${mexico}` : name));
  if (!region || (mexico && !kind)) return { windows };
  const common = mexico ? undefined : (zoneOf(LONG_NAMES.get(region)) ?? (kind ? undefined : cityZone(region)));
  const differ = windows && common && seasonsOf(windows).winter.offset !== seasonsOf(common).winter.offset;
  const conflict = differ ? `could be ${windows.name}, as Windows means it, or ${common.name}` : undefined;
  if (!kind) return { common, conflict };
  // In Irish law, standard time is the summer's.
  if (kind === 'standard' && region !== 'irish') return { windows, common, conflict, season: 'winter' };
  const zone = common ?? windows;
  return zone && hasSummerTime(zone) ? { common: zone, season: 'summer' } : {};
}

function zoneAhead(written: string): Zone | undefined {
  const offset = readOffset(written);
  return offset === undefined ? undefined : fixedZone(offset);
}

const DISPLAY_NAME = /^\(((?:utc|gmt) ?(?:[+-] ?[\d:]+)?)\) ?(?:[a-z ]+ time ?[-:] (?!us ))?(.+?)(?:…|\.{3})?$/;

/** `(UTC+01:00) Amsterdam, Berlin`: the zone of the places, which follows summer time although the offset does not. */
function displayedZone(name: string, doubt: Doubt): Zone | undefined {
  const [, label = '', list] = DISPLAY_NAME.exec(withoutAccents(name)) ?? [];
  const listed = list?.split(/ ?[,;] ?/).map((place) => {
    const { windows, common } = sensesOf(place);
    const zones = places().get(place)?.map(zoneOf) ?? [windows ?? common ?? (place.includes('/') && zoneOf(place))];
    return zones.filter((zone) => !!zone);
  });
  if (!listed?.every((zones) => zones.length > 0)) return undefined;

  const offset = label.length > 4 ? readOffset(label) : 0;
  const zones = listed.flat().filter((zone) => periodsSince(RELEASE_YEAR, zone).some((one) => one.offset === offset));
  const [first] = zones;
  if (!first) return doubt(`gives an offset that ${listed[0]?.[0]?.name} does not have nowadays`);
  const clockOf = (zone: Zone): string =>
    Object.values(seasonsOf(zone))
      .map((season) => season.offset)
      .join();
  const other = zones.find((zone) => clockOf(zone) !== clockOf(first));
  if (other) doubt(`could be ${first.name} or ${other.name}, whose clocks differ`);
  const ofWindows = [...windowsNames().values()];
  return zones.find((zone) => ofWindows.includes(zone.name)) ?? first;
}

/** Where part of a region keeps standard time all year, and Windows does not settle which part the name means. */
const WITHOUT_SUMMER_TIME: Record<string, string> = {
  'Australia/Sydney': 'Australia/Brisbane',
  'Australia/Adelaide': 'Australia/Darwin',
};

/** The zone that a `timezone` means. It holds all year, whichever season its name is of. */
export function zoneCalled(name: string, doubt: Doubt): Zone | undefined {
  if (name.startsWith('(')) return displayedZone(name, doubt);
  const { windows, common, season, conflict } = sensesOf(name);
  if (windows) return windows;
  if (conflict) doubt(conflict);
  const other = common && season === 'winter' && WITHOUT_SUMMER_TIME[common.name];
  return other ? doubt(`could be ${common.name}, which has summer time, or ${other}, which has none`) : common;
}

/** The clock that a name beside a time means. */
export function clockCalled(name: string, doubt: Doubt): NamedClock | undefined {
  const { windows, common, season, conflict } = sensesOf(name);
  if (conflict) doubt(conflict);
  const zone = name.startsWith('(') ? displayedZone(name, doubt) : (windows ?? common);
  if (!zone || !season || !common || !hasSummerTime(zone)) return zone && { zone };
  const period = seasonsOf(zone)[season];
  return windows ? { zone, standard: period } : { zone: fixedZone(period.offset) };
}
