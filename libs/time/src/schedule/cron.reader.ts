import { memo, once } from '../memo.js';
import { quote, refuse } from '../refusal.js';
import { tidy } from '../text.normaliser.js';
import { MONTH, monthNumber, WEEKDAY, weekdayIndex } from '../vocabulary.js';
import { firstOfMonth } from '../zones/wall.js';
import type { PlacedDay } from './cron.days.js';
import { describeCron } from './cron.describer.js';
import { dayFromOn, matchAfter, type Chosen } from './cron.matcher.js';
import type { Pattern } from './pattern.js';

interface Field {
  name: string;
  min: number;
  max: number;
  named?: (word: string) => number | undefined;
  readPlaced?: (text: string) => PlacedDay | undefined;
}

const IS_MONTH = new RegExp(`^${MONTH}$`);
const IS_WEEKDAY = new RegExp(`^${WEEKDAY}$`);

const MINUTE: Field = { name: 'minute', min: 0, max: 59 };
const HOUR: Field = { name: 'hour', min: 0, max: 23 };
const MONTH_OF_YEAR: Field = {
  name: 'month',
  min: 1,
  max: 12,
  named: (word) => (IS_MONTH.test(word) ? monthNumber(word) : undefined),
};
const DAY_OF_MONTH: Field = { name: 'day of month', min: 1, max: 31, readPlaced: readPlacedDate };
const DAY_OF_WEEK: Field = {
  name: 'day of week',
  min: 0,
  max: 7,
  named: (word) => (IS_WEEKDAY.test(word) ? (weekdayIndex(word) + 1) % 7 : undefined),
  readPlaced: readPlacedWeekday,
};

const NICKNAMES = new Map([
  ['@hourly', '0 * * * *'],
  ['@daily', '0 0 * * *'],
  ['@midnight', '0 0 * * *'],
  ['@weekly', '0 0 * * 0'],
  ['@monthly', '0 0 1 * *'],
  ['@yearly', '0 0 1 1 *'],
  ['@annually', '0 0 1 1 *'],
]);

const LONGEST_EXPRESSION = 500;

function refuseItem(text: string, field: Field, why: string): never {
  return refuse('bad_schedule', `The ${field.name} ${quote(text)} ${why}.`);
}

function readValue(word: string, item: string, field: Field): number {
  const value = /^\d+$/.test(word) ? Number(word) : field.named?.(word);
  return value !== undefined && value >= field.min && value <= field.max
    ? value
    : refuseItem(item, field, `is not from ${field.min} to ${field.max}${field.named ? ' or a name' : ''}`);
}

function readPlacedDate(text: string): PlacedDay | undefined {
  const [, day] = /^(\d+)w$/.exec(text) ?? [];
  if (day) return { kind: 'nearestWeekday', day: readValue(day, text, DAY_OF_MONTH) };
  if (!/[lw]/.test(text)) return undefined;
  const [, daysBefore = 0, weekday] =
    /^l(?:-([12]?\d|30))?(w)?$/.exec(text) ??
    refuseItem(text, DAY_OF_MONTH, 'is not one of the forms L, L-3, LW and 15W');
  return { kind: 'fromEnd', daysBefore: Number(daysBefore), nearestWeekday: weekday !== undefined };
}

function readPlacedWeekday(text: string): PlacedDay | undefined {
  if (!/#|l$/.test(text)) return undefined;
  const [, weekday = '', nth] =
    /^(\w+?)(?:#([1-5])|#?l|#-1)$/.exec(text) ??
    refuseItem(
      text,
      DAY_OF_WEEK,
      'needs one day and its place in the month, from MON#1 to MON#5, or MONL for the last',
    );
  return { kind: 'nth', weekday: readValue(weekday, text, DAY_OF_WEEK) % 7, nth: nth ? Number(nth) : 'last' };
}

/** The values of `*`, a value, a range or a step. */
function readValues(text: string, field: Field): number[] {
  const fault = (why: string): never => refuseItem(text, field, why);
  const valueOf = (word: string): number => readValue(word, text, field);
  const [, from, to, stepText] =
    /^(?:\*|(\w+)(?:-(\w+))?)(?:\/(\d+))?$/.exec(text) ??
    fault('is not *, a value, a range like 1-5 or a step like */15');

  const step = Number(stepText ?? 1);
  const count = field === DAY_OF_WEEK ? 7 : field.max - field.min + 1;
  if (step < 1 || step > count) fault(`needs a step from 1 to ${count}: a step starts afresh when its field does`);
  const first = from === undefined ? field.min : valueOf(from);
  const open = from === undefined || stepText !== undefined;
  let last = to === undefined ? (open ? Math.max(first, field.min + count - 1) : first) : valueOf(to);
  if (field === DAY_OF_WEEK && last === 0 && first > 0) last = 7;
  // In names, FRI-MON and NOV-FEB can mean only one thing. In numbers it is as likely a slip.
  if (last < first && step === 1 && !/\d/.test(text)) last += count;
  if (last < first) fault('runs backwards. Write two ranges with a comma between them');
  return Array.from(
    { length: Math.floor((last - first) / step) + 1 },
    (_, index) => field.min + ((first - field.min + index * step) % count),
  );
}

function readField(text: string, field: Field): Chosen {
  const items = (text === '?' && field.readPlaced ? '*' : text).split(',');
  const read = items.flatMap<PlacedDay | number>((item) => field.readPlaced?.(item) ?? readValues(item, field));
  return {
    free: items.some((item) => /^\*(?:\/0*1)?$/.test(item)),
    values: [...new Set(read.filter((one) => typeof one === 'number'))].sort((a, b) => a - b),
    placed: read.filter((one) => typeof one !== 'number'),
  };
}

function fieldsOf(expression: string): string[] {
  const text = expression.length > LONGEST_EXPRESSION ? '' : tidy(expression).toLowerCase().replace(/ ?, ?/g, ',');
  const fields = (NICKNAMES.get(text) ?? text).split(' ');
  if (fields.length === 5) return fields;
  const advice = text.startsWith('@')
    ? `The names are ${[...NICKNAMES.keys()].join(', ')}.`
    : 'It takes five fields, with no seconds or year: minute, hour, day of month, month and day of week. Sunday is 0 or 7, where Quartz and AWS have 1.';
  return refuse('bad_schedule', `${quote(expression)} is not a cron expression. ${advice}`);
}

/** In 28 years each month begins on every day of the week, a leap year's February too. */
export const EVERY_KIND_OF_YEAR = { first: 2001, last: 2028 };

export const readCron = memo(1024, (expression: string): Pattern => {
  const [minute = '', hour = '', day = '', month = '', weekday = ''] = fieldsOf(expression);
  const cron = {
    minutes: readField(minute, MINUTE),
    hours: readField(hour, HOUR),
    days: readField(day, DAY_OF_MONTH),
    months: readField(month, MONTH_OF_YEAR),
    weekdays: readField(weekday, DAY_OF_WEEK),
  };
  if (dayFromOn(cron, firstOfMonth(EVERY_KIND_OF_YEAR.first, 1), EVERY_KIND_OF_YEAR.last) === undefined) {
    refuse(
      'bad_schedule',
      `${quote(expression)} can never occur: none of its months has such a day. L is the last day.`,
    );
  }
  return {
    describe: once(() => describeCron(cron)),
    namesTimes: /^[\d,]+$/.test(minute + hour),
    after: (wall) => matchAfter(cron, wall),
  };
});
