import { readFileSync } from 'node:fs';
import { expect, it } from '@jest/globals';
import { DateTime } from 'luxon';
import { parse } from 'yaml';
import { readSchedule, scheduleSchema, timingSchema } from './index.js';
import { localTicks } from './schedule/schedule.fixture.js';
import { NEW_YORK, outcome } from './timing/timing.fixture.js';

const cellsOf = (row: string) =>
  row
    .split('|')
    .slice(1, -1)
    .map((cell) => cell.trim());

const AS_TIMING: Record<string, (text: string) => unknown> = {
  '`for`': (text) => ({ for: text }),
  '`until`': (text) => ({ until: text }),
  '`at`': (text) => ({ until: 'today', at: text }),
  Timing: (text) => parse(text),
};

/** Every code span in the first column of the tables with this second column: the first heading, the text, the answer. */
const examplesOf = (heading: string) =>
  (readFileSync('docs/timing.md', 'utf8').match(/(?:^\|.*\n)+/gm) ?? []).flatMap((table) => {
    const [[kind, second], , ...rows] = table.trim().split('\n').map(cellsOf);
    if (second !== heading) return [];
    return rows.flatMap(([texts, result]) => [...texts.matchAll(/`(.+?)`/g)].map(([, text]) => [kind, text, result]));
  });

const examples = examplesOf('Result').map(([kind, text, result]) => [AS_TIMING[kind](text), result]);
const schedules = examplesOf('Ticks').map(([, text, ticks]) => [text, ticks]);

it('finds the examples', () => {
  expect(examples.length).toBeGreaterThan(100);
  expect(schedules.length).toBeGreaterThan(20);
});

it.each(examples)('%j gives %s, as the manual says', (timing, result) => {
  const got = outcome(timingSchema.parse(timing));
  const local = DateTime.fromISO(got, { zone: NEW_YORK });
  expect(local.isValid ? local.toFormat('yyyy-MM-dd HH:mm') : got).toBe(result);
});

it.each(schedules)('%s gives %s, as the manual says', (text, ticks) => {
  const [schedule, settings] = [scheduleSchema.parse(parse(text)), { timezone: NEW_YORK }];
  const count = ticks.split(', ').length;
  const read = readSchedule(schedule, settings);
  const got = read.ok ? [...localTicks(schedule, count, '2027-03-01T12:00Z', settings), 'no more'] : [read.code];
  expect(got.slice(0, count).join(', ')).toBe(ticks);
});
