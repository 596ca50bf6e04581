import type { Scenario, WorkspaceSettings } from '@morrow/client';
import { flatten, lineOf, outlineOf, type Step } from '../draft/outline.js';
import { type Mapping, mappingOf, textOf, valueAt, withMembers, withValue } from '../draft/value.js';
import { withRoundsBounded } from './rounds.js';
import { type Sample, triggerTypes } from './sample.js';

const HORIZON_MS = 11 * 366 * 86_400_000;
const MOST_COPIES = 100;

export interface Rehearsal {
  workflow: Mapping;
  sample: Sample;
  settings: WorkspaceSettings;
  start: number;
  disabledSteps?: readonly string[];
  /** For a schedule: the one tick to play. */
  tick?: string;
}

/** A collection that only its number can close gets that many events. */
function copiesFor({ collect }: Mapping): number {
  const { max, ...others } = withMembers(collect, { key: undefined });
  return typeof max === 'number' && Object.keys(others).length === 0 ? Math.max(1, Math.min(max, MOST_COPIES)) : 1;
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
    workflows: [withRoundsBounded(workflow)],
    start: at,
    end: new Date(start + HORIZON_MS).toISOString(),
    responses: sample.responses as Scenario['responses'],
    timeline: [
      ...disabledSteps.filter((id) => ids.has(id)).map((step) => ({ at, disable: { workflow: name, step } })),
      ...(subject ? [{ at, subject: { id: subject, attributes } }] : []),
      ...Array.from({ length: copiesFor(workflow) }, () => starting)
        .flat()
        .map((type) => ({ at, event: { type, subject: subject || undefined, data } })),
      ...(tick ? [{ at: new Date(Date.parse(tick) + 1000).toISOString(), publish: idle }] : []),
    ],
  };
}

/** Which wait: a step's `delay` or `later`, the time-out of its `waitFor`, or the timing of the workflow's `collect`. */
export type WaitKey = 'delay' | 'later' | 'timeout' | 'collect';

type Probes = Record<'inPlace' | 'alone', Mapping>;

const triggerFor = (type = ''): Mapping => ({ event: type && !type.startsWith('morrow.') ? type : 'preview' });

/** A workflow with the settings of the draft that bear on a wait. */
function bare(workflow: unknown, type: string | undefined, members: Mapping): Mapping {
  const { timezone, dateOrder, limits } = mappingOf(workflow);
  return withMembers({ name: 'preview', trigger: triggerFor(type) }, { timezone, dateOrder, limits, ...members });
}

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
export function waitProbes(workflow: unknown, step: Step, key: WaitKey, type?: string): Probes {
  const probe = waitOnly(step, key);
  const opened = lineOf(step.parent).reduce(
    (draft, { path }) => withValue(draft, [...path, 'if'], undefined),
    workflow,
  );
  return {
    inPlace: withMembers(withValue(opened, step.path, probe), { trigger: triggerFor(type), forEach: undefined }),
    alone: bare(workflow, type, { steps: [withMembers(probe, { needs: undefined })] }),
  };
}

/** Nothing comes before a collection, so it needs no more of the draft. */
export function collectProbes(workflow: unknown, timing: Mapping, type?: string): Probes {
  const alone = bare(workflow, type, { collect: timing, steps: [{ id: 'closed', log: 'closed' }] });
  return { inPlace: alone, alone };
}
