import { readFileSync } from 'node:fs';
import { expect, it } from '@jest/globals';
import { DateTime } from 'luxon';
import { parse } from 'yaml';
import { timingSchema } from './index.js';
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

/** Every code span in the first column of a table whose second column is the result. */
const examples = (readFileSync('docs/timing.md', 'utf8').match(/(?:^\|.*\n)+/gm) ?? []).flatMap((table) => {
  const [[kind, second], , ...rows] = table.trim().split('\n').map(cellsOf);
  if (second !== 'Result') return [];
  return rows.flatMap(([texts, result]) =>
    [...texts.matchAll(/`(.+?)`/g)].map(([, text]) => [AS_TIMING[kind](text), result]),
  );
});

it('finds the examples', () => expect(examples.length).toBeGreaterThan(100));

it.each(examples)('%j gives %s, as the manual says', (timing, result) => {
  const got = outcome(timingSchema.parse(timing));
  const local = DateTime.fromISO(got, { zone: NEW_YORK });
  expect(local.isValid ? local.toFormat('yyyy-MM-dd HH:mm') : got).toBe(result);
});
