// A step's ordinal keys its state, its rows in the log and its webhook-id. So a run that is moved keeps the ordinal of
// every step that it has ever had, and runs a copy of its version that is numbered in that way.
import type { Step, Workflow } from '@morrow/workflow';
import { withSteps } from './definition.js';

const MOST_COPIES = 100;
const copies = new WeakMap<Workflow, Map<string, Workflow>>();

export const idsOf = ({ allSteps }: Workflow): string[] => allSteps.map(({ id }) => id);

function copyOf(step: Step, parent: Step | undefined, numbering: readonly string[]): Step {
  const copy = { ...step, parent, ordinal: numbering.indexOf(step.id) };
  const { body } = step;
  if ('steps' in body) copy.body = { ...body, steps: body.steps.map((child) => copyOf(child, copy, numbering)) };
  return copy;
}

/** `numbering` has the ids of steps by ordinal. */
export function numbered(workflow: Workflow, numbering: readonly string[] | undefined): Workflow {
  if (!numbering) return workflow;
  let known = copies.get(workflow);
  if (!known || known.size > MOST_COPIES) copies.set(workflow, (known = new Map<string, Workflow>()));
  const key = numbering.join();
  let copy = known.get(key);
  if (!copy) {
    const steps = workflow.steps.map((step) => copyOf(step, undefined, numbering));
    known.set(key, (copy = withSteps(workflow, steps)));
  }
  return copy;
}
