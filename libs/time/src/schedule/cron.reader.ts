import { Cron } from 'croner';
import cronstrue from 'cronstrue';
import { memo } from '../memo.js';
import { quote, refuse } from '../refusal.js';
import { tidy } from '../text.normaliser.js';
import { MONTH, monthNumber, WEEKDAY, weekdayIndex } from '../vocabulary.js';
import { dayFrom, type Wall } from '../wall.js';

/** A cron expression as wall-clock times. Zones and clock changes are the recurrence's business. */
export interface Pattern {
  description: string;
  /** The first match strictly after a wall time. */
  after(wall: Wall): Wall | undefined;
}

interface Field {
  name: string;
  min: number;
  max: number;
  named?: (word: string) => number | undefined;
}

const IS_MONTH = new RegExp(`^${MONTH}$`);
const IS_WEEKDAY = new RegExp(`^${WEEKDAY}$`);

const DAY_OF_MONTH: Field = { name: 'day of month', min: 1, max: 31 };
const DAY_OF_WEEK: Field = {
  name: 'day of week',
  min: 0,
  max: 7,
  named: (word) => (IS_WEEKDAY.test(word) ? (weekdayIndex(word) + 1) % 7 : undefined),
};
const FIELDS: Field[] = [
  { name: 'minute', min: 0, max: 59 },
  { name: 'hour', min: 0, max: 23 },
  DAY_OF_MONTH,
  { name: 'month', min: 1, max: 12, named: (word) => (IS_MONTH.test(word) ? monthNumber(word) : undefined) },
  DAY_OF_WEEK,
];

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

/** One entry of a field's list: the values that it stands for, and itself in plain digits. */
interface Item {
  values: (number | 'L')[];
  plain: string;
}

function readItem(text: string, field: Field): Item {
  const fault = (why: string): never => refuse('bad_schedule', `The ${field.name} ${quote(text)} ${why}.`);
  const valueOf = (word: string): number => {
    const value = /^\d+$/.test(word) ? Number(word) : field.named?.(word);
    return value !== undefined && value >= field.min && value <= field.max
      ? value
      : fault(`is not from ${field.min} to ${field.max}${field.named ? ' or a name' : ''}`);
  };
  if (text === 'l' && field === DAY_OF_MONTH) return { values: ['L'], plain: 'L' };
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
  if (last < first && step === 1 && !/\d/.test(text)) {
    const around = Array.from(
      { length: last + count - first + 1 },
      (_, index) => field.min + ((first - field.min + index) % count),
    );
    return { values: around, plain: around.join() };
  }
  if (last < first) fault('runs backwards. Write two ranges with a comma between them');

  const values = Array.from({ length: Math.floor((last - first) / step) + 1 }, (_, index) => first + index * step);
  const range = from === undefined ? '*' : first === last ? `${first}` : `${first}-${last}`;
  return {
    values: field === DAY_OF_WEEK ? values.map((value) => value % 7) : values,
    plain: step === 1 || first === last ? range : `${range}/${step}`,
  };
}

function fieldsOf(expression: string): string[] {
  const text = expression.length > LONGEST_EXPRESSION ? '' : tidy(expression).toLowerCase().replace(/ ?, ?/g, ',');
  const fields = (NICKNAMES.get(text) ?? text).split(' ');
  if (fields.length === FIELDS.length) return fields;
  const advice = text.startsWith('@')
    ? `The names are ${[...NICKNAMES.keys()].join(', ')}.`
    : 'It takes five fields, with no seconds or year: minute, hour, day of month, month and day of week.';
  return refuse('bad_schedule', `${quote(expression)} is not a cron expression. ${advice}`);
}

/** croner's own grammar is both wider and narrower than ours, so it is handed nothing but lists of checked values. */
export const readCron = memo(1024, (expression: string): Pattern => {
  const texts = fieldsOf(expression);
  const fields = FIELDS.map((field, index) => {
    const text = texts[index] === '?' && field.name.startsWith('day') ? '*' : (texts[index] ?? '');
    const items = text.split(',').map((item) => readItem(item, field));
    const values = [...new Set(items.flatMap((item) => item.values))];
    const free = items.some((item) => item.plain === '*');
    return {
      free,
      values,
      list: free ? '*' : values.join(),
      plain: free ? '*' : items.map((item) => item.plain).join(),
    };
  });

  const [, , days, months, weekdays] = fields;
  const exists = (day: number | 'L'): boolean =>
    day === 'L' || (months?.values.some((month) => dayFrom(2028, Number(month), day) !== undefined) ?? false);
  if (weekdays?.free && !days?.values.some(exists)) {
    refuse(
      'bad_schedule',
      `${quote(expression)} can never occur: none of its months has such a day. L is the last day.`,
    );
  }

  const cron = new Cron(fields.map((field) => field.list).join(' '), { utcOffset: 0 });
  const plain = fields.map((field) => field.plain).join(' ');
  const words = cronstrue.toString(plain, { use24HourTimeFormat: true });
  return {
    description: /^At \d\d:/.test(words) && plain.endsWith(' * * *') ? `${words}, every day` : words,
    after: (wall) => cron.nextRun(new Date(wall))?.getTime(),
  };
});
