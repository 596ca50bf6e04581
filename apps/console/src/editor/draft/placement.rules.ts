import type { Caller } from '@morrow/client';
import { flatten, holdsSteps, isAction, lineOf, outlineOf, type Gap, type Step, type StepKind } from './outline.js';
import { mappingOf, memberOf } from './value.js';

const MOST_STEPS = 200;
const DEEPEST_BLOCK = 16;

function holdsItsList({ kind, value, children }: Step): boolean {
  if (kind === 'later') return false;
  return kind === 'waitFor' || value.delay !== undefined || value.lock !== undefined || children.some(holdsItsList);
}

function canRedirect(workflow: unknown, { parent, index }: Gap): boolean {
  const { trigger, forEach, overlap } = mappingOf(workflow);
  const { all, schedule } = mappingOf(trigger);
  if (parent || all || schedule || forEach !== undefined) return false;
  return (
    (memberOf(overlap, 'policy') ?? 'allow') === 'allow' && !outlineOf(workflow).slice(0, index).some(holdsItsList)
  );
}

/** Whether a workflow with a new step of this kind at this place could be published. The server has the last word. */
export function isAllowed(workflow: unknown, gap: Gap, kind: StepKind, services: Caller['services']): boolean {
  const steps = outlineOf(workflow);
  const around = lineOf(gap.parent);
  if (flatten(steps).length >= MOST_STEPS) return false;
  if (holdsSteps(kind) && around.length >= DEEPEST_BLOCK) return false;
  if (kind === 'email' || kind === 'kafka') return services[kind];
  if (kind === 'redirect') return canRedirect(workflow, gap);
  const isInLater = around.some((block) => block.kind === 'later');
  if (kind === 'later') return !isInLater;
  if (kind !== 'delay' && kind !== 'waitFor') return true;
  // A redirect is answered at once, so nothing may wait ahead of it.
  const top = around.at(-1);
  return isInLater || !steps.slice(top ? top.index : gap.index).some((step) => step.kind === 'redirect');
}

/** Locks do not nest. */
export const canLock = (step: Step): boolean =>
  (holdsSteps(step.kind) || (isAction(step.kind) && step.kind !== 'redirect')) &&
  ![...lineOf(step.parent), ...flatten(step.children)].some(({ value }) => value.lock !== undefined);
