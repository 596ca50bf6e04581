import type { Scenario, WorkspaceSettings } from '@morrow/client';
import { isMapping, listOf, type Mapping, mappingOf, memberOf, textOf, valueAt, withValue } from '../draft/value.js';

/** What previews and tests take for the starting event and its subject. */
export interface Sample {
  /** Which of the trigger's events it is. By default the first. */
  type?: string;
  subject: string;
  data: unknown;
  attributes: Mapping;
}

/** By workflow: samples that wait for their editor to open. */
export const givenSamples = new Map<string, Partial<Sample>>();

/** Makes an event the sample of a workflow's editor, which the caller then opens. */
export function giveSample(workflow: string, event: { type: string; subject?: string | null; data?: unknown }): void {
  givenSamples.set(workflow, { type: event.type, subject: event.subject ?? '', data: event.data ?? {} });
}

const DAY_MS = 86_400_000;
const HORIZON_MS = 11 * 366 * DAY_MS;

function guess(name: string, now: number): unknown {
  if (/mail/i.test(name)) return 'customer@example.com';
  if (/zone$|^tz$/i.test(name)) return 'Europe/Berlin';
  if (/(_at|[a-z]At|date|time|due|visit|until|deadline|start|end|expir\w*)s?$/i.test(name)) {
    return `${new Date(now + 7 * DAY_MS).toISOString().slice(0, 10)}T15:00:00Z`;
  }
  if (/total|amount|price|count|quantity|score|cents/i.test(name)) return 100;
  if (/days|hours|minutes/i.test(name)) return 3;
  if (/(items|members|lines|list)$/i.test(name)) return [{ id: 1, name: 'First' }];
  if (/^(is|has)[_A-Z]|active|enabled/.test(name)) return true;
  return /id$/i.test(name) ? '1042' : `Sample ${name}`;
}

/** A sample with a likely value for each field that the workflow reads. A field that is only tested for is left out. */
export function guessSample(source: string, now: number): Sample {
  const code = source.replace(/has\([^)]*\)/g, '');
  const fields = (pattern: RegExp): Mapping => {
    let found: unknown = {};
    for (const [, names = '', call] of code.matchAll(pattern)) {
      const path = names.split('.').slice(1, call ? -1 : undefined);
      const name = path.at(-1);
      if (name && valueAt(found, path) === undefined) found = withValue(found, path, guess(name, now));
    }
    return mappingOf(found);
  };
  return {
    subject: 'customer-1',
    data: fields(/(?:\bevent\.|match: )data((?:\.\w+)+)(\()?/g),
    attributes: fields(/(?<![\w.])subject(?!\.id\b)((?:\.\w+)+)(\()?/g),
  };
}

/** The paths of the leaves, as a token would spell them. */
export function pathsIn(value: unknown, root: string): string[] {
  if (!isMapping(value)) return [root];
  return Object.entries(value).flatMap(([name, member]) =>
    pathsIn(member, /^[A-Za-z_]\w*$/.test(name) ? `${root}.${name}` : `${root}[${JSON.stringify(name)}]`),
  );
}

/** The events that it takes to start one run. */
export function startingTypes(workflow: unknown): string[] {
  const trigger = mappingOf(memberOf(workflow, 'trigger'));
  const entries = listOf(trigger.all ?? listOf(trigger.any)[0] ?? trigger);
  return entries.map((entry) => textOf(memberOf(entry, 'event'))).filter(Boolean);
}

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
  // A run stays on its version, so a version with no schedule ends the ticks and nothing else.
  const idle = { name, trigger: { event: 'preview.ended' }, steps: [{ id: 'end', stop: true }] };
  return {
    workspace: { timezone, dateOrder, synonyms, calendars, vars },
    workflows: [workflow],
    start: at,
    end: new Date(start + HORIZON_MS).toISOString(),
    timeline: [
      ...disabledSteps.map((step) => ({ at, disable: { workflow: name, step } })),
      ...(subject ? [{ at, subject: { id: subject, attributes } }] : []),
      ...startingTypes(workflow).map((type) => ({ at, event: { type, subject: subject || undefined, data } })),
      ...(tick ? [{ at: new Date(Date.parse(tick) + 1000).toISOString(), publish: idle }] : []),
    ],
  };
}
