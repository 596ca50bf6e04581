import type { Decision } from './decision.js';
import { JOBS, type Job } from './state/collections.js';
import { runFromText } from './state/run-text.js';
import type { Address } from './state/timer.js';

/** Far above any ordinary step, so that ordinary timers always fire oldest first. */
const COSTLY_UNITS = 50_000;
const SHARE_UNITS = 1_000_000;

/** Read from the source, since the decision may have removed the run or the job. */
function workflowOf({ changeSet: { source }, workspace: { name } }: Decision, { owner, slot }: Address): string {
  if (slot === 'tick') return `${name}/${owner}`;
  if (slot !== 'job') {
    const text = source.run(name, owner);
    return `${name}/${text && runFromText(owner, text).workflow}`;
  }
  const job = JSON.parse(source.entry(name, JOBS, owner) ?? '{}') as Job;
  return `${name}/${job.kind === 'forEach' ? job.firing.workflow : ''}`;
}

/** Whether the costly timers of this timer's workflow have had their share of the batch. */
export function hasHadShare(decision: Decision, address: Address): boolean {
  const { costs } = decision.changeSet;
  return costs.size > 0 && (costs.get(workflowOf(decision, address)) ?? 0) > SHARE_UNITS;
}

export function countShare(decision: Decision, address: Address): void {
  const { units } = decision.effort;
  if (units < COSTLY_UNITS) return;
  const { costs } = decision.changeSet;
  const workflow = workflowOf(decision, address);
  costs.set(workflow, (costs.get(workflow) ?? 0) + units);
}
