import { createRequire } from 'node:module';
import type Holidays from 'date-holidays';
import { memo } from './memo.js';
import { quote, refuse } from './refusal.js';
import { DAY, dateOf, dayOf, HOUR, type Day } from './wall.js';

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

/** Whether a day is one of a country's national public holidays, days off in lieu included. */
export const publicHolidays = memo(256, (country: string): ((day: Day) => boolean) => {
  const source = new (loadHolidays())();
  if (!Object.hasOwn(source.getCountries(), country)) {
    refuse(
      'unreadable',
      `No holidays are known for ${quote(country)}. Give a two-letter ISO code such as US, GB or DE.`,
    );
  }
  source.init(country, { types: ['public'] });
  source.setTimezone('UTC');

  const listedFor = memo(128, (year: number): Day[] =>
    source.getHolidays(year).flatMap(({ date, start, end }) => {
      const first = dayOf(Date.parse(`${date.slice(0, 10)}T00:00:00Z`));
      // An afternoon off leaves a working day; a holiday that starts at dusk counts from the next morning.
      const length = Math.floor((end.getTime() - start.getTime() + 11 * HOUR) / DAY);
      return Array.from({ length }, (_, index) => first + index);
    }),
  );
  // A holiday of several days can run on from December into the next year.
  const daysIn = memo(128, (year: number) => new Set([...listedFor(year - 1), ...listedFor(year)]));

  return (day) => {
    const { year } = dateOf(day);
    if (year > YEARS.last) refuse('too_far', `Public holidays are known only up to the year ${YEARS.last}.`);
    return year >= YEARS.first && daysIn(year).has(day);
  };
});
