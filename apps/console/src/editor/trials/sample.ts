import { isMapping, listOf, type Mapping, mappingOf, memberOf, textOf } from '../draft/value.js';

/** What previews and tests take for the starting event, its subject and the answers to calls. */
export interface Sample {
  /** Which of the trigger's events it is. By default the first. */
  type?: string;
  subject: string;
  data: unknown;
  attributes: Mapping;
  /** By step id. */
  responses: Mapping;
  /** By the id of a loop: the item for a step that is tested apart from it. */
  items: Mapping;
}

/** By workflow: samples that wait for their editor to open. */
export const givenSamples = new Map<string, Partial<Sample>>();

/** Makes an event the sample of a workflow's editor, which the caller then opens. */
export function giveSample(workflow: string, event: { type: string; subject?: string | null; data?: unknown }): void {
  givenSamples.set(workflow, { type: event.type, subject: event.subject ?? '', data: event.data ?? {} });
}

/** The paths of the leaves, as a token would spell them. */
export function pathsIn(value: unknown, root: string): string[] {
  if (!isMapping(value)) return [root];
  return Object.entries(value).flatMap(([name, member]) =>
    pathsIn(member, /^[A-Za-z_]\w*$/.test(name) ? `${root}.${name}` : `${root}[${JSON.stringify(name)}]`),
  );
}

/** The types of the events that the trigger names. */
export function triggerTypes(workflow: unknown): string[] {
  const trigger = mappingOf(memberOf(workflow, 'trigger'));
  const entries = listOf(trigger.all ?? trigger.any ?? trigger);
  return [...new Set(entries.map((entry) => textOf(memberOf(entry, 'event'))).filter(Boolean))];
}
