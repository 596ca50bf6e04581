import { formatClock, HOUR, MINUTE, WEEKDAYS } from '../zones/wall.js';
import type { WholeRule } from './rrule.matcher.js';
import { andList, everyWords, listed, monthName, ordinal } from './words.js';

const UNITS = { MINUTELY: 'minute', HOURLY: 'hour', DAILY: 'day', WEEKLY: 'week', MONTHLY: 'month', YEARLY: 'year' };
const MOST_TIMES_LISTED = 6;

const weekdayName = (weekday: number): string => WEEKDAYS[weekday] ?? '';

/** `day 1 and 15 and the last day of the month`. */
function placeWords(places: number[], unit: string, whole: string): string {
  const fromStart = places.filter((place) => place > 0);
  const fromEnd = places.filter((place) => place < 0).map((place) => `the ${ordinal(place)} ${unit}`);
  return `${andList([...(fromStart.length > 0 ? [`${unit} ${listed(fromStart)}`] : []), ...fromEnd])} of the ${whole}`;
}

function weekdayWords({ FREQ, BYDAY = [], BYMONTH }: WholeRule): string {
  const plain = listed(BYDAY.flatMap(({ nth, weekday }) => (nth ? [] : [weekday])).sort(), weekdayName);
  const placed = BYDAY.flatMap(({ nth, weekday }) => (nth ? [`the ${ordinal(nth)} ${weekdayName(weekday)}`] : []));
  const whole = FREQ === 'MONTHLY' || BYMONTH ? 'month' : 'year';
  return andList([placed.length > 0 ? `${andList(placed)} of the ${whole}` : '', plain].filter(Boolean));
}

function dayWords(rule: WholeRule): string {
  const { BYMONTHDAY, BYYEARDAY } = rule;
  const [first, ...others] = [
    BYMONTHDAY && placeWords(BYMONTHDAY, 'day', 'month'),
    BYYEARDAY && placeWords(BYYEARDAY, 'day', 'year'),
    weekdayWords(rule),
  ].filter((words): words is string => Boolean(words));
  const conditions = others.map((words) => words.replaceAll(' and ', ' or ')).join(' and ');
  return first ? `on ${first}${conditions && ` if that is ${conditions}`}` : '';
}

function timeWords({ FREQ, BYHOUR, BYMINUTE, hours, minutes, rest }: WholeRule): string {
  const isWithinDay = FREQ === 'MINUTELY' || FREQ === 'HOURLY';
  if (!isWithinDay && hours.length * minutes.length <= MOST_TIMES_LISTED) {
    const times = hours.flatMap((hour) => minutes.map((minute) => hour * HOUR + minute * MINUTE + rest));
    return `at ${andList(times.map((time) => formatClock(time)))}`;
  }
  return [
    (FREQ !== 'MINUTELY' || BYMINUTE) && `at minute ${listed(minutes)}`,
    (!isWithinDay || BYHOUR) && `in hour ${listed(hours)}`,
    rest > 0 && `at second ${rest / 1000}`,
  ]
    .filter(Boolean)
    .join(', ');
}

/** Without its COUNT and UNTIL. */
export function describeRule(rule: WholeRule): string {
  const { FREQ, INTERVAL, WKST, BYMONTH, BYWEEKNO, BYSETPOS } = rule;
  const weeksMatter = BYWEEKNO ?? (FREQ === 'WEEKLY' && (INTERVAL > 1 || BYSETPOS));
  const positions = BYSETPOS && [...BYSETPOS.filter((at) => at > 0), ...BYSETPOS.filter((at) => at < 0)];
  return [
    everyWords(INTERVAL, UNITS[FREQ]),
    BYMONTH && `in ${listed(BYMONTH, monthName)}`,
    BYWEEKNO && `in ${placeWords(BYWEEKNO, 'week', 'year')}`,
    dayWords(rule),
    timeWords(rule),
    positions && `but only the ${andList(positions.map(ordinal))} of these in the ${UNITS[FREQ]}`,
    weeksMatter && WKST !== 0 && `with weeks that start on ${weekdayName(WKST)}`,
  ]
    .filter(Boolean)
    .join(', ');
}
