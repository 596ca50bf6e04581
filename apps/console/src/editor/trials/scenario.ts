import type { Scenario, WorkspaceSettings } from '@morrow/client';
import { flatten, lineOf, outlineOf, type Step } from '../draft/outline.js';
import { type Mapping, mappingOf, textOf, valueAt, withMembers, withValue } from '../draft/value.js';
import { type Sample, triggerTypes } from './sample.js';

const HORIZON_MS = 11 * 366 * 86_400_000;

export interface Rehearsal {
  workflow: Mapping;
  sample: Sample;
  settings: WorkspaceSettings;
  start: number;
  disabledSteps?: readonly string[];
  /** For a schedule: the one tick to play. */
  tick?: string;
}

/** A scenario that plays one start of the workflow to its end. */
export function scenarioOf({ workflow, sample, settings, start, disabledSteps = [], tick }: Rehearsal): Scenario {
  const { timezone, dateOrder, synonyms, calendars, vars } = settings;
  const { subject, data, attributes } = sample;
  const name = textOf(workflow.name);
  const at = new Date(start).toISOString();
  const ids = new Set(flatten(outlineOf(workflow)).map(({ id }) => id));
  const types = triggerTypes(workflow);
  const starting = valueAt(workflow, ['trigger', 'all'])
    ? types
    : types.filter((type, index) => (types.includes(sample.type ?? '') ? type === sample.type : index === 0));
  // A run stays on its version, so a version with no schedule ends the ticks and nothing else.
  const idle = { name, trigger: { event: 'preview.ended' }, steps: [{ id: 'end', stop: true }] };
  return {
    workspace: { timezone, dateOrder, synonyms, calendars, vars },
    workflows: [workflow],
    start: at,
    end: new Date(start + HORIZON_MS).toISOString(),
    responses: sample.responses as Scenario['responses'],
    timeline: [
      ...disabledSteps.filter((id) => ids.has(id)).map((step) => ({ at, disable: { workflow: name, step } })),
      ...(subject ? [{ at, subject: { id: subject, attributes } }] : []),
      ...starting.map((type) => ({ at, event: { type, subject: subject || undefined, data } })),
      ...(tick ? [{ at: new Date(Date.parse(tick) + 1000).toISOString(), publish: idle }] : []),
    ],
  };
}

/** Which of a step's waits: its `delay` or `later`, or the time-out of its `waitFor`. */
export type WaitKey = 'delay' | 'later' | 'timeout';

/** The step with that wait and no more, so that a body which is still being typed does not stand in the way. */
function waitOnly({ value }: Step, key: WaitKey): Mapping {
  const { id, needs, notAfter, delay, later, waitFor } = value;
  if (key === 'delay') return withMembers({ id }, { needs, notAfter, delay, log: 'ended' });
  if (key === 'later')
    return withMembers({ id }, { needs, notAfter, later, steps: [{ id: 'wait-ended', log: 'ended' }] });
  const listening = { event: 'preview.never', match: 'type', timeout: mappingOf(waitFor).timeout };
  return withMembers({ id }, { needs, notAfter, delay, waitFor: listening });
}

/**
 * Two workflows that begin on the sample, and show when a wait ends. `inPlace` is the draft, without the conditions that
 * could keep a run from the step. `alone` has only the step, for a draft that cannot be played that far.
 */
export function waitProbes(
  workflow: unknown,
  step: Step,
  key: WaitKey,
  type = '',
): Record<'inPlace' | 'alone', Mapping> {
  const trigger = { event: type && !type.startsWith('morrow.') ? type : 'preview' };
  const probe = waitOnly(step, key);
  const opened = lineOf(step.parent).reduce(
    (draft, { path }) => withValue(draft, [...path, 'if'], undefined),
    workflow,
  );
  const { timezone, dateOrder, limits } = mappingOf(workflow);
  return {
    inPlace: withMembers(withValue(opened, step.path, probe), { trigger, forEach: undefined }),
    alone: withMembers(
      { name: 'preview', trigger },
      { timezone, dateOrder, limits, steps: [withMembers(probe, { needs: undefined })] },
    ),
  };
}
