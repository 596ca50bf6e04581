import { createRequire } from 'node:module';
import type * as Library from 'rrule-temporal';
import { memo, once } from '../memo.js';
import { dateOf, dayOf, firstOfMonth, weekdayOf, type Day } from '../zones/wall.js';
import { EVERY_KIND_OF_YEAR } from './cron.reader.js';
import { LAST_YEAR } from './pattern.js';
import { DAY_CODES, type Rule } from './rrule.reader.js';

// The library says which days a rule's BY parts take. It is asked in UTC, so its zone rules, which are the host's, have
// no say; and once for each kind of year, so its cost is shared by every schedule with those parts, whatever its start.

/** Loaded on first use, since most installations have no rule. */
const library = once(() => createRequire(import.meta.url)('rrule-temporal') as typeof Library);

/** Years of one kind have the same weekdays and week numbers. Those at a year's edge depend on its neighbours. */
function kindOf(year: number): string {
  const first = firstOfMonth(year, 1);
  return [weekdayOf(first), ...[-1, 1, 2].map((by) => firstOfMonth(year + by, 1) - first)].join();
}

const MODEL_YEARS = Array.from({ length: 28 }, (_, index) => EVERY_KIND_OF_YEAR.first + index);
const modelOf = memo(LAST_YEAR, (year: number) => {
  const kind = kindOf(year);
  return MODEL_YEARS.find((model) => kindOf(model) === kind) ?? year;
});

/** As days since the first of January. */
function expand(parts: string, year: number): number[] {
  const [first, next] = [firstOfMonth(year, 1), firstOfMonth(year + 1, 1)];
  // A numbered week can reach into the years on both sides.
  const reach = parts.includes('BYWEEKNO') ? 1 : 0;
  const rruleString = `DTSTART:${year - reach}0101T000000Z\nRRULE:${parts};UNTIL=${year + reach}1231T000000Z`;
  const days = new (library().RRuleTemporal)({ rruleString }).all().map((at) => dayOf(at.epochMilliseconds));
  return [...new Set(days)]
    .filter((day) => day >= first && day < next)
    .map((day) => day - first)
    .sort((a, b) => a - b);
}

export interface RuleDays {
  /** The first from a day on. */
  from(day: Day): Day | undefined;
  between(first: Day, before: Day): Day[];
}

const daysOfParts = memo(1024, (parts: string): RuleDays => {
  const inModel = memo(MODEL_YEARS.length, (model: number) => expand(parts, model));
  const isEmpty = once(() => MODEL_YEARS.every((model) => inModel(model).length === 0));
  return {
    from(day) {
      for (let { year } = dateOf(day); year <= LAST_YEAR; year++) {
        const [first, days] = [firstOfMonth(year, 1), inModel(modelOf(year))];
        const found = days.find((index) => first + index >= day);
        if (found !== undefined) return first + found;
        if (days.length === 0 && isEmpty()) break;
      }
      return undefined;
    },
    between(from, before) {
      const days: Day[] = [];
      for (let { year } = dateOf(from); firstOfMonth(year, 1) < before; year++) {
        const first = firstOfMonth(year, 1);
        for (const index of inModel(modelOf(year))) {
          if (first + index >= from && first + index < before) days.push(first + index);
        }
      }
      return days;
    },
  };
});

/** The days that a rule takes if INTERVAL and BYSETPOS leave them. */
export function daysOf({ FREQ, WKST, BYDAY, BYMONTH, BYMONTHDAY, BYYEARDAY, BYWEEKNO }: Rule): RuleDays {
  const weekdays = BYDAY?.map(({ nth = '', weekday }) => `${nth}${DAY_CODES[weekday]}`);
  let parts = `FREQ=${FREQ === 'MONTHLY' ? FREQ : 'YEARLY'};WKST=${DAY_CODES[WKST]}`;
  const lists = { BYDAY: weekdays ?? DAY_CODES, BYMONTH, BYMONTHDAY, BYYEARDAY, BYWEEKNO };
  for (const [name, values] of Object.entries(lists)) if (values) parts += `;${name}=${values.join()}`;
  return daysOfParts(parts);
}
