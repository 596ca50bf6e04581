import { isDeepStrictEqual } from 'node:util';
import { isJsonObject, stringifyJson } from '@morrow/json';
import { formatInstant } from '@morrow/time';
import type { Simulation } from './history.js';
import type { Expectation } from './scenario.schema.js';

/** Keys that are not asked for may be anything, except inside a body, where an extra one would be sent. */
function covers(got: unknown, wanted: unknown): boolean {
  if (!isJsonObject(wanted)) return wanted === undefined || isDeepStrictEqual(got, wanted);
  if (!isJsonObject(got)) return false;
  return Object.entries(wanted as object).every(([key, value]) => {
    const member = (got as Record<string, unknown>)[key];
    return key === 'body' ? isDeepStrictEqual(member, value) : covers(member, value);
  });
}

function* actionDifferences(
  actions: Simulation['actions'],
  expected: NonNullable<Expectation['actions']>,
): Generator<void, string[]> {
  const left = [...actions];
  const differences: string[] = [];
  for (const { at, ...rest } of expected) {
    const wanted = { at: at === undefined ? at : formatInstant(at), ...rest };
    const index = left.findIndex((action) => covers(action, wanted));
    if (index < 0) differences.push(`Missing action: ${stringifyJson(wanted)}`);
    else left.splice(index, 1);
    yield;
  }
  const unexpected = left.map(({ at, workflow, step, subject, request }) => ({ at, workflow, step, subject, request }));
  return [...differences, ...unexpected.map((action) => `Unexpected action: ${stringifyJson(action)}`)];
}

function runDifferences(runs: Simulation['runs'], expected: NonNullable<Expectation['runs']>): string[] {
  if (runs.length !== expected.length) return [`Expected ${expected.length} runs, and there are ${runs.length}.`];
  return runs.flatMap((run, number) => {
    const { steps = {}, ...fields } = expected[number] ?? {};
    const differences = (['workflow', 'subject', 'status'] as const)
      .filter((field) => !covers(run[field], fields[field]))
      .map((field) => `runs[${number}].${field}: expected ${fields[field]}, got ${run[field]}`);
    const byName = new Map(
      run.steps.map((step) => [step.id + (step.index === undefined ? '' : `#${step.index}`), step]),
    );
    for (const [name, wanted] of Object.entries(steps)) {
      const step = byName.get(name);
      const got = step ? [step.status, ...step.notes.map(({ code }) => code)] : ['no such step'];
      const [status, ...codes] = wanted.trim().split(/\s+/);
      if (got[0] === status && codes.every((code) => got.includes(code, 1))) continue;
      differences.push(`runs[${number}].steps.${name}: expected ${wanted}, got ${got.join(' ')}`);
    }
    return differences;
  });
}

export function* differencesFrom({ actions, runs }: Simulation, expected: Expectation): Generator<void, string[]> {
  return [
    ...(expected.actions ? yield* actionDifferences(actions, expected.actions) : []),
    ...(expected.runs ? runDifferences(runs, expected.runs) : []),
  ];
}
