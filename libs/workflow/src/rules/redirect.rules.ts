import { isAction } from '../actions/index.js';
import type { Reporter } from '../document/problem.js';
import { BODIES } from '../steps/bodies.js';
import { kindOf, needsOf } from '../steps/kinds.js';
import type { StepDocument } from '../steps/step.schema.js';
import { triggerOf } from '../triggers/index.js';
import type { WorkflowDocument } from '../workflow.schema.js';

function holdsItsList(step: StepDocument): boolean {
  const kind = kindOf(step);
  if (kind === 'later') return false;
  if (step.delay !== undefined || step.lock !== undefined || (!isAction(kind) && BODIES[kind].waits)) return true;
  return step.steps?.some(holdsItsList) ?? false;
}

function obstacle(
  { trigger, forEach, collect, overlap }: WorkflowDocument,
  upToIt: readonly StepDocument[],
): string | undefined {
  const { unanswerable } = triggerOf(trigger);
  if (unanswerable) return `with ${unanswerable} trigger`;
  if (forEach !== undefined) return 'with forEach';
  if (collect) return 'with collect';
  if ((overlap?.policy ?? 'allow') !== 'allow') return 'with overlap';
  const waiting = upToIt.find(holdsItsList);
  return waiting && `after a wait or a lock, and "${waiting.id}" has one`;
}

/** A redirect is worked out when the event is accepted, before its run exists. */
export function checkRedirects<R extends Reporter<R>>(
  location: R,
  workflow: WorkflowDocument,
  readsSteps?: (index: number) => boolean,
): void {
  workflow.steps.forEach((step, index) => {
    if (kindOf(step) !== 'redirect') return;
    const usesResults = Boolean(needsOf(step)?.steps.length) || readsSteps?.(index);
    const reason =
      obstacle(workflow, workflow.steps.slice(0, index + 1)) ?? (usesResults && 'with the results of other steps');
    if (!reason) return;
    location
      .at('steps', index, 'redirect')
      .report('bad_redirect', `A redirect is answered at once, so it cannot be used ${reason}.`);
  });
}
