import { createRequire } from 'node:module';
import { once } from '../memo.js';
import { zoneNames } from './zone.database.js';

// What zones are called outside the IANA database. Every key is in lower case.

/** From each zone to its other names, turned round. */
const byName = (names: Record<string, string>): [name: string, zone: string][] =>
  Object.entries(names).flatMap(([zone, list]) => list.split(', ').map((name): [string, string] => [name, zone]));

/** What comes before "Time", "Standard Time", "Daylight Time" or "Summer Time" in a long name. */
// prettier-ignore
export const LONG_NAMES: ReadonlyMap<string, string> = new Map(byName({
  'America/New_York': 'eastern, us eastern', 'America/Chicago': 'central, us central',
  'America/Denver': 'mountain, us mountain', 'America/Los_Angeles': 'pacific, us pacific',
  'America/Anchorage': 'alaska', 'Pacific/Honolulu': 'hawaii, hawaii-aleutian',
  'America/Phoenix': 'arizona', 'America/Halifax': 'atlantic', 'America/St_Johns': 'newfoundland',
  'America/Whitehorse': 'yukon', 'America/Mazatlan': 'mexican pacific', 'America/Havana': 'cuba',
  'America/Sao_Paulo': 'brasilia', 'America/Manaus': 'amazon', 'America/Argentina/Buenos_Aires': 'argentina',
  'America/Santiago': 'chile', 'America/Bogota': 'colombia', 'America/Lima': 'peru', 'America/Guayaquil': 'ecuador',
  'America/Caracas': 'venezuela', 'America/La_Paz': 'bolivia', 'America/Asuncion': 'paraguay',
  'America/Montevideo': 'uruguay', 'America/Nuuk': 'greenland', 'Atlantic/Azores': 'azores',

  'Europe/London': 'british, uk, united kingdom', 'Europe/Dublin': 'irish, ireland',
  'Europe/Lisbon': 'western european, western europe', 'Europe/Paris': 'central european',
  'Europe/Athens': 'eastern european, eastern europe', 'Europe/Moscow': 'moscow', 'Europe/Istanbul': 'turkey, turkiye',

  'Africa/Lagos': 'west africa', 'Africa/Maputo': 'central africa', 'Africa/Nairobi': 'east africa',
  'Africa/Johannesburg': 'south africa, south african',

  'Asia/Jerusalem': 'israel', 'Asia/Riyadh': 'arabia, arabian', 'Asia/Dubai': 'gulf', 'Asia/Tehran': 'iran',
  'Asia/Yerevan': 'armenia', 'Asia/Baku': 'azerbaijan', 'Asia/Kabul': 'afghanistan', 'Asia/Karachi': 'pakistan',
  'Asia/Tashkent': 'uzbekistan', 'Asia/Almaty': 'kazakhstan', 'Asia/Kolkata': 'india, indian',
  'Asia/Kathmandu': 'nepal', 'Asia/Dhaka': 'bangladesh', 'Asia/Yangon': 'myanmar', 'Asia/Bangkok': 'indochina',
  'Asia/Jakarta': 'western indonesia', 'Asia/Makassar': 'central indonesia', 'Asia/Jayapura': 'eastern indonesia',
  'Asia/Kuala_Lumpur': 'malaysia', 'Asia/Singapore': 'singapore', 'Asia/Manila': 'philippine, philippines',
  'Asia/Shanghai': 'china', 'Asia/Hong_Kong': 'hong kong', 'Asia/Taipei': 'taipei, taiwan',
  'Asia/Seoul': 'korea, korean', 'Asia/Tokyo': 'japan',

  'Australia/Perth': 'australian western', 'Australia/Adelaide': 'australian central',
  'Australia/Sydney': 'australian eastern', 'Australia/Lord_Howe': 'lord howe', 'Pacific/Auckland': 'new zealand',
  'Pacific/Chatham': 'chatham', 'Pacific/Fiji': 'fiji', 'Pacific/Guam': 'chamorro',
  'Pacific/Port_Moresby': 'papua new guinea', 'Pacific/Pago_Pago': 'samoa, american samoa',
}));

/** The places that no zone is named after, most of them from Windows's display names. */
// prettier-ignore
const OTHER_PLACES = byName({
  'Etc/GMT+12': 'international date line west', 'America/Adak': 'aleutian islands', 'Pacific/Honolulu': 'hawaii',
  'America/Anchorage': 'alaska', 'America/Tijuana': 'baja california', 'America/Phoenix': 'arizona',
  'America/Whitehorse': 'yukon', 'America/Vancouver': 'british columbia', 'America/Edmonton': 'alberta',
  'America/Winnipeg': 'manitoba', 'America/Regina': 'saskatchewan', 'America/St_Johns': 'newfoundland',
  'America/Indiana/Indianapolis': 'indiana (east)', 'America/Guatemala': 'central america',
  'America/Mexico_City': 'guadalajara', 'America/Mazatlan': 'la paz', 'America/Cancun': 'chetumal',
  'America/Port-au-Prince': 'haiti', 'America/Grand_Turk': 'turks and caicos', 'America/Puerto_Rico': 'san juan',
  'America/Guyana': 'georgetown', 'America/Guayaquil': 'quito', 'America/Sao_Paulo': 'brasilia',
  'America/Bahia': 'salvador', 'America/Argentina/Buenos_Aires': 'city of buenos aires', 'America/Nuuk': 'greenland',
  'America/Miquelon': 'saint pierre and miquelon', 'Atlantic/Cape_Verde': 'cabo verde is., cape verde is.',
  'Europe/London': 'edinburgh', 'Europe/Zurich': 'bern', 'Europe/Kyiv': 'kiev', 'Europe/Moscow': 'st. petersburg',
  'Europe/Samara': 'izhevsk', 'Africa/Lagos': 'west central africa', 'Africa/Johannesburg': 'pretoria',
  'Indian/Mauritius': 'port louis', 'Asia/Dubai': 'abu dhabi', 'Asia/Yekaterinburg': 'ekaterinburg',
  'Asia/Almaty': 'astana, nur-sultan', 'Asia/Karachi': 'islamabad', 'Asia/Kolkata': 'chennai, mumbai, new delhi',
  'Asia/Colombo': 'sri jayawardenepura', 'Asia/Yangon': 'yangon (rangoon)', 'Asia/Ho_Chi_Minh': 'hanoi',
  'Asia/Barnaul': 'gorno-altaysk', 'Asia/Shanghai': 'beijing, chongqing', 'Asia/Tokyo': 'osaka, sapporo',
  'Asia/Srednekolymsk': 'chokurdakh', 'Asia/Kamchatka': 'petropavlovsk-kamchatsky', 'Australia/Sydney': 'canberra',
  'Australia/Lord_Howe': 'lord howe island', 'Pacific/Bougainville': 'bougainville island',
  'Pacific/Norfolk': 'norfolk island', 'Pacific/Guadalcanal': 'solomon is.', 'Pacific/Noumea': 'new caledonia',
  'Pacific/Auckland': 'wellington', 'Pacific/Chatham': 'chatham islands', 'Pacific/Tongatapu': "nuku'alofa",
  'Pacific/Apia': 'samoa', 'Pacific/Kiritimati': 'kiritimati island', 'Pacific/Marquesas': 'marquesas islands',
  'Pacific/Easter': 'easter island', 'Europe/Paris': 'central europe', 'Africa/Cairo': 'egypt',
});

/** Each place with its zones: Mexico and Bolivia both have a La Paz. */
export const places = once((): ReadonlyMap<string, string[]> => {
  const own = zoneNames().map((zone) => [zone.replace(/.*\//, '').replaceAll('_', ' ').toLowerCase(), zone] as const);
  const zones = new Map<string, string[]>();
  for (const [place, zone] of [...own, ...OTHER_PLACES]) zones.set(place, [...(zones.get(place) ?? []), zone]);
  return zones;
});

/** CLDR never renames a zone, and a user would not recognise these. */
// prettier-ignore
const RENAMED: Record<string, string> = {
  'America/Buenos_Aires': 'America/Argentina/Buenos_Aires', 'America/Godthab': 'America/Nuuk',
  'America/Indianapolis': 'America/Indiana/Indianapolis', 'Asia/Calcutta': 'Asia/Kolkata',
  'Asia/Katmandu': 'Asia/Kathmandu', 'Asia/Rangoon': 'Asia/Yangon', 'Europe/Kiev': 'Europe/Kyiv',
};

interface WindowsZones {
  supplemental: { windowsZones: { mapTimezones: { mapZone: Record<'_other' | '_type' | '_territory', string> }[] } };
}

const WORLD = '001';

/** Windows's names, such as `w. europe standard time`, from the Unicode CLDR. */
export const windowsNames = once((): ReadonlyMap<string, string> => {
  const { supplemental } = createRequire(import.meta.url)('cldr-core/supplemental/windowsZones.json') as WindowsZones;
  return new Map(
    supplemental.windowsZones.mapTimezones
      .filter(({ mapZone }) => mapZone._territory === WORLD)
      .map(({ mapZone: { _other: name, _type: zone } }) => [name.toLowerCase(), RENAMED[zone] ?? zone]),
  );
});
