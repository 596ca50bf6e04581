import type { Expression, Workflow } from '@morrow/workflow';
import { PAGE, type Decision } from '../decision.js';
import { notingEffects, unmet } from '../effects.js';
import { FiringScope } from '../run/scope.js';
import type { Job } from '../state/collections.js';
import { isLive } from '../workspace.js';
import { isCleared } from './clearings.js';
import { startFailed, startRun } from './start-run.js';

type ForEachJob = Job & { kind: 'forEach' };

/** Starts the runs of one page of subjects. Gives the job for the next page, if there is one. */
export function startForEach(decision: Decision, job: ForEachJob): Job | undefined {
  const { workspace, changeSet } = decision;
  const { firing } = job;
  const workflow = changeSet.source.version(workspace.name, firing.workflow, firing.version);
  if (!workflow?.forEach) return undefined;
  const { name, forEach, trigger } = workflow;
  const isOn = isLive(workspace, name, firing.version, []) && !isCleared(decision, firing);
  const cause = trigger.kind === 'schedule' ? undefined : firing;
  const otherwise = isOn ? unmet(name, [forEach]) : { code: 'not_live' as const, workflow: name };
  return notingEffects(decision, job, cause, otherwise, () =>
    isOn ? startPage(decision, workflow, forEach, job) : undefined,
  );
}

function startPage(
  decision: Decision,
  workflow: Workflow,
  forEach: Expression<boolean>,
  job: ForEachJob,
): ForEachJob | undefined {
  const { collections } = decision;
  const { firing } = job;
  const page = collections.subjects().page(job.after, PAGE);
  let { reported, after } = job;
  for (const [subject, attributes] of page) {
    if (decision.effort.isSpent) return { ...job, after, reported };
    after = subject;
    const scope = new FiringScope(decision, workflow, firing.event, subject, firing.startedAt, attributes);
    const holds = forEach.evaluate(scope);
    if (holds.ok && holds.value) startRun(decision, workflow, firing, subject);
    if (holds.ok || reported) continue;
    // One failed run tells of it; a million would bury the log.
    reported = true;
    const message = `forEach: ${holds.message} Other subjects with the same fault are left out without a run.`;
    startFailed(decision, workflow, firing, subject, { code: holds.code, message });
  }
  return page.length < PAGE ? undefined : { ...job, after, reported };
}
