import { readFileSync } from 'node:fs';
import { describe, expect, it } from '@jest/globals';
import { simulate } from './simulate.js';

const cases = ['scenarios', 'reported/scenarios', 'language/scenarios']
  .flatMap((name) => readFileSync(`test/cases/${name}.jsonl`, 'utf8').trim().split('\n'))
  .map((line) => JSON.parse(line));

describe('the scenario cases', () => {
  it.each(cases.filter(({ want }) => !want.invalid))('$name', ({ scenario, want }) => {
    expect(simulate({ ...scenario, expect: want })).toMatchObject({ ok: true, simulation: { differences: [] } });
  });

  it.each(cases.filter(({ want }) => want.invalid))('refuses: $name', ({ scenario }) => {
    expect(simulate(scenario)).toMatchObject({
      ok: false,
      errors: [{ path: expect.stringContaining('workflows[0]') }],
    });
  });
});
