import { createRequire } from 'node:module';
import type Holidays from 'date-holidays';
import { memo } from '../memo.js';
import { quote, refuse } from '../refusal.js';
import { dateOf, DAY, dayOf, HOUR, isAmong, type Day } from '../zones/wall.js';
import { CORRECTIONS, type Correction } from './holiday.corrections.js';

/** The lunar calendars behind many holidays are tabulated only so far. */
const YEARS = { first: 1970, last: 2075 };

/** Loaded on first use: the data is megabytes, and most installations never name a country. */
function loadHolidays(): typeof Holidays {
  const load = createRequire(createRequire(import.meta.url).resolve('date-holidays'));
  // Its CommonJS build looks for the Earth's orbit on this module itself, not on the default export, and without it
  // throws for every country that has a lunar new year or an equinox holiday.
  const orbit = load('astronomia/data/vsop87Bearth') as { default: object };
  Object.assign(orbit, orbit.default);
  return load('date-holidays') as typeof Holidays;
}

/** The package's bare GB has only the days that all four nations share, which is nobody's calendar. */
const MEANS: Readonly<Record<string, string>> = { GB: 'GB-ENG', UK: 'GB-ENG', 'GB-EAW': 'GB-ENG' };

/** What the package's rules hold, which its types do not say. */
interface Rule {
  rule: string;
  type: string;
  substitute?: boolean;
}

function openPlace(code: string): { source: Holidays } & Pick<Correction, 'inLieu' | 'move'> {
  const [, country = '', region] = /^(.*?)(?: ?[-_/ ] ?(.+))?$/.exec(MEANS[code] ?? code) ?? [];
  const source = new (loadHolidays())();
  if (!Object.hasOwn(source.getCountries(), country)) {
    refuse('unreadable', `No holidays are known for ${quote(code)}. Give an ISO code such as US, GB, DE or DE-BY.`);
  }
  const regions = Object.keys(source.getStates(country) ?? {});
  if (region !== undefined && !regions.includes(region)) {
    const known = regions.length > 0 ? `Its regions are ${regions.join(', ')}.` : `Write ${country} alone.`;
    refuse('unreadable', `No holidays are known for the region ${quote(region)} of ${country}. ${known}`);
  }
  source.init({ country, state: region }, { types: ['public', 'bank'] });
  source.setTimezone('UTC');
  // Of the banks' own days only those in lieu of a public holiday count.
  for (const { rule, type, substitute } of source.getRules() as unknown as Rule[]) {
    if (type === 'bank' && substitute) source.setHoliday(rule, { name: rule, type: 'public' });
    else if (type === 'bank') source.unsetRule(rule);
  }
  for (const { remove = [], add = [] } of [CORRECTIONS[country] ?? {}, CORRECTIONS[`${country}-${region}`] ?? {}]) {
    for (const rule of remove) source.unsetRule(rule);
    for (const rule of add) source.setHoliday(rule, { name: rule, type: 'public' });
  }
  return { source, ...CORRECTIONS[country] };
}

/** Whether a day is a public holiday in a country (`DE`) or one of its regions (`DE-BY`), days off in lieu included. */
export const publicHolidays = memo(256, (code: string): ((day: Day) => boolean) => {
  const { source, inLieu, move } = openPlace(code);

  const listedFor = memo(128, (year: number): Day[] => {
    const listed = source.getHolidays(year).flatMap(({ date, start, end, rule }) => {
      const first = dayOf(Date.parse(`${move?.[date.slice(0, 10)] ?? date.slice(0, 10)}T00:00:00Z`));
      // An afternoon off leaves a working day; a holiday that starts at dusk counts from the next morning.
      const length = Math.floor((end.getTime() - start.getTime() + 11 * HOUR) / DAY);
      return Array.from({ length }, (_, index) => ({ day: first + index, rule }));
    });
    const days = new Set(listed.map(({ day }) => day));
    for (const { day, rule } of listed) {
      if (!inLieu || !isAmong(inLieu.weekend, day) || inLieu.except?.test(rule)) continue;
      let free = day;
      while (days.has(free) || isAmong(inLieu.weekend, free)) free++;
      days.add(free);
    }
    return [...days];
  });
  // A holiday of several days can run on from December into the next year.
  const daysIn = memo(128, (year: number) => new Set([...listedFor(year - 1), ...listedFor(year)]));

  return (day) => {
    const { year } = dateOf(day);
    if (year > YEARS.last) refuse('too_far', `Public holidays are known only up to the year ${YEARS.last}.`);
    return year >= YEARS.first && daysIn(year).has(day);
  };
});
