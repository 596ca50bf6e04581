import type { Caller } from '@morrow/client';
import {
  actionOf,
  isAction,
  LIMITS,
  placementFindings,
  type StepKind,
  type WorkflowDocument,
} from '@morrow/workflow/language';
import { flatten, lineOf, outlineOf, type Gap, type Step } from './outline.js';
import { addStep } from './step.edits.js';
import { mappingOf, memberOf, withValue } from './value.js';

// The rules are the server's. A change is offered unless trying it on the draft breaks one more of them.

const ABOUT_PLACE = new Set(['later_in_later', 'nested_lock', 'bad_redirect', 'too_deep', 'misplaced']);

const stepsOf = (steps: readonly Step[]): unknown[] =>
  steps.map(({ value, children }) => ({
    ...value,
    needs: undefined,
    steps: value.steps === undefined ? undefined : stepsOf(children),
  }));

function faultsIn(workflow: unknown): number {
  const document = {
    ...mappingOf(workflow),
    trigger: mappingOf(memberOf(workflow, 'trigger')),
    steps: stepsOf(outlineOf(workflow)),
  };
  return placementFindings(document as WorkflowDocument).filter(({ code }) => ABOUT_PLACE.has(code)).length;
}

/** Whether a workflow with a new step of this kind in this gap could be published. The server has the last word. */
export function isAllowed(workflow: unknown, gap: Gap, kind: StepKind, services: Caller['services']): boolean {
  if (flatten(outlineOf(workflow)).length >= LIMITS.workflowSteps) return false;
  const needs = isAction(kind) ? actionOf(kind).needs : undefined;
  return (!needs || services[needs.service]) && faultsIn(addStep(workflow, gap, kind).workflow) <= faultsIn(workflow);
}

/** Only the top-level step around it has a bearing. */
export function canLock(step: Step): boolean {
  const top = { steps: [lineOf(step).at(-1)?.value] };
  const withLock = (key?: string): unknown => withValue(top, ['steps', 0, ...step.path.slice(2), 'lock'], key);
  return faultsIn(withLock('key')) <= faultsIn(withLock());
}
