import type { Step, Workflow } from '../compiled.js';
import type { Location } from '../location.js';

function holdsItsList(step: Step): boolean {
  if (step.kind === 'later') return false;
  if (step.wait || step.lock || step.body.kind === 'waitFor') return true;
  return 'steps' in step.body && step.body.steps.some(holdsItsList);
}

function obstacle(workflow: Workflow, step: Step, earlier: readonly Step[]): string | undefined {
  if (workflow.trigger.kind !== 'any')
    return `with ${workflow.trigger.kind === 'all' ? 'an "all"' : 'a schedule'} trigger`;
  if (workflow.forEach) return 'with forEach';
  if (workflow.overlap.policy !== 'allow') return 'with overlap';
  const waiting = [...earlier, step].find(holdsItsList);
  if (waiting) return `after a wait or a lock, and "${waiting.id}" has one`;
  const expressions = [step.if, step.notAfter, step.body.kind === 'action' ? step.body.request : undefined];
  if (step.needs?.steps.length || expressions.some((expression) => expression?.reads.has('steps'))) {
    return 'with the results of other steps';
  }
  return undefined;
}

/** A redirect is worked out when the event is accepted, before its run exists. */
export function checkRedirects(location: Location, workflow: Workflow): void {
  workflow.steps.forEach((step, index) => {
    const reason = step.kind === 'redirect' && obstacle(workflow, step, workflow.steps.slice(0, index));
    if (!reason) return;
    location
      .at('steps', index, 'redirect')
      .report('bad_redirect', `A redirect is answered at once, so it cannot be used ${reason}.`);
  });
}
