import type { Simulation } from '@morrow/client';
import { flatten, outlineOf } from '../draft/outline.js';
import { listOf, type Mapping, mappingOf, valueAt, withValue } from '../draft/value.js';

type Run = Simulation['runs'][number];

export const MOST_ROUNDS = 100;
const GUARD = 'preview-ends-';

/**
 * A repeat may never end, so a preview stops its run when a round too many begins. Ending only the repeat would show
 * the steps after it at times that are not theirs.
 */
export function withRoundsBounded(workflow: Mapping): Mapping {
  const long = flatten(outlineOf(workflow)).filter(
    ({ kind, value }) => kind === 'repeat' && !(Number(valueAt(value, ['repeat', 'times'])) <= MOST_ROUNDS),
  );
  return long.reduce((bounded, { path }, number) => {
    const guard = { id: GUARD + number, needs: [], if: `index >= ${MOST_ROUNDS}`, stop: true };
    const steps = listOf(valueAt(bounded, [...path, 'steps']));
    return mappingOf(withValue(bounded, [...path, 'steps'], [...steps, guard]));
  }, workflow);
}

/** A simulated run without the traces of that: if it was stopped, what had not ended by then is still waiting. */
export function asPlayed(run: Run): Run & { isCut: boolean } {
  const steps = run.steps.filter(({ id }) => !id.startsWith(GUARD));
  const guard = run.steps.find(({ id, status }) => id.startsWith(GUARD) && status === 'completed');
  if (!guard) return { ...run, steps, isCut: false };
  const around = new Set<string>();
  for (let id = guard.parent; id !== undefined; id = steps.find((step) => step.id === id)?.parent) around.add(id);
  const unfinished = steps
    .filter(({ index = 0, parent }) => index < MOST_ROUNDS || parent !== guard.parent)
    .map((step): Run['steps'][number] => {
      const isDone = !around.has(step.id) && (step.status === 'completed' || step.status === 'failed');
      if (isDone || step.endedAt !== run.endedAt) return step;
      const status = around.has(step.id) ? 'in_progress' : step.dueAt ? 'delayed' : 'pending';
      return { ...step, status, endedAt: undefined, notes: [] };
    });
  return { ...run, status: 'waiting', endedAt: null, notes: [], steps: unfinished, isCut: true };
}
