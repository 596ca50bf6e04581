import type { EventEffect, Note } from '@morrow/contracts';
import { ZONE_RULES_VERSION } from '@morrow/time';
import type { Evaluated, Workflow } from '@morrow/workflow';
import { PAGE, type Decision } from '../decision.js';
import { noteEffect } from '../effects.js';
import { countInFrame, RunEdit } from '../run/run-edit.js';
import { cancelRun, enforceLimits, FAILED_MARK, failRun, finishEdit, withRun } from '../run/run-end.js';
import { FiringScope } from '../run/scope.js';
import { advanceRun } from '../run/steps/flow.js';
import { armDeadline } from '../run/timers.js';
import { listenForCancels } from '../run/waits/listening.js';
import { digest, type Firing } from '../state/collections.js';
import type { Run } from '../state/run.js';
import type { RunStart } from '../state/source.js';

type Identity = Pick<Run, 'id' | 'version' | 'subject' | 'startedAt' | 'order' | 'depth' | 'test' | 'call'>;

/** A run with every step pending. */
export function newRun(decision: Decision, workflow: Workflow, runStart: RunStart, identity: Identity): RunEdit {
  const run: Run = {
    id: identity.id,
    workflow: workflow.name,
    version: identity.version,
    subject: identity.subject,
    startedAt: identity.startedAt,
    order: identity.order,
    depth: identity.depth,
    test: identity.test,
    call: identity.call,
    zoneRules: ZONE_RULES_VERSION,
    generation: 0,
    root: { steps: {}, open: countInFrame(workflow.steps) },
    openFrames: 1,
    busy: 0,
    notes: [],
  };
  const edit = new RunEdit(decision, run, workflow, runStart, true);
  for (const runStep of edit.topLevel) runStep.report(true);
  return edit;
}

function runFor(decision: Decision, workflow: Workflow, firing: Firing, subject: string | undefined): RunEdit {
  const { event, version, startedAt, order, depth } = firing;
  const id = decision.environment.newId();
  const edit = newRun(decision, workflow, { event }, { id, version, subject, startedAt, order, depth });
  if (firing.note) edit.run.notes.push(firing.note);
  return edit;
}

/** A schedule's tick is no event of the log. */
function noteStart(decision: Decision, workflow: Workflow, firing: Firing, effect: EventEffect): void {
  if (workflow.trigger.kind !== 'schedule') noteEffect(decision, firing, { ...effect, workflow: workflow.name });
}

/** Makes a run that fails at once, so that a fault in a trigger is seen. */
export function startFailed(
  decision: Decision,
  workflow: Workflow,
  firing: Firing,
  subject: string | undefined,
  cause: Note,
): string {
  const edit = runFor(decision, workflow, firing, subject);
  noteStart(decision, workflow, firing, { code: 'failed', run: edit.run.id, detail: cause.message });
  failRun(edit, cause);
  finishEdit(edit);
  return edit.run.id;
}

export function overlapKey(
  decision: Decision,
  workflow: Workflow,
  firing: Pick<Firing, 'event' | 'startedAt'>,
  subject?: string,
): Evaluated<string | undefined> {
  const { name, overlap, trigger } = workflow;
  // Runs of a deleted workflow hold no key against its successor.
  const firstVersion = decision.workspace.workflows.get(name)?.firstVersion;
  const key = overlap.key?.evaluate(new FiringScope(decision, workflow, firing.event, subject, firing.startedAt));
  if (key) return key.ok ? { ok: true, value: digest(name, firstVersion, key.value) } : key;
  return { ok: true, value: trigger.kind === 'schedule' ? digest(name, firstVersion, subject ?? null) : undefined };
}

/** Cancels the older runs with this key. If a newer one got here first, this is the one that is replaced. */
function replaceOthers(edit: RunEdit, key: string, firing: Firing): void {
  const { decision, run, workflow } = edit;
  const replace = (loser: RunEdit, by: string): void => {
    if (loser.run.ended) return;
    const message = `Replaced by the run ${by}.`;
    noteStart(decision, workflow, firing, { code: 'cancelled', run: loser.run.id, detail: message });
    cancelRun(loser, { code: 'replaced', message });
  };
  run.listens = true;
  const overlapping = decision.collections.overlapping(key);
  for (const [other, order] of overlapping.all('', PAGE)) {
    if (other.startsWith(FAILED_MARK)) {
      if (order <= run.order) overlapping.remove(other);
    } else if (order > run.order) replace(edit, other);
    else if (other !== run.id) withRun(decision, other, (older) => replace(older, run.id));
  }
}

/** Starts one run of a published workflow and gives its id, or nothing when `overlap` drops it. `then` has it before it is saved. */
export function startRun(
  decision: Decision,
  workflow: Workflow,
  firing: Firing,
  subject: string | undefined,
  then?: (edit: RunEdit) => void,
): string | undefined {
  const { policy } = workflow.overlap;
  const key = overlapKey(decision, workflow, firing, subject);
  if (!key.ok)
    return startFailed(decision, workflow, firing, subject, { code: key.code, message: `overlap.key: ${key.message}` });
  const overlapping = key.value === undefined ? undefined : decision.collections.overlapping(key.value).hold();
  const [going] = (policy === 'skip' && !firing.extra && overlapping?.page('', 1)[0]) || [];
  if (going?.startsWith(FAILED_MARK) === false)
    return void noteStart(decision, workflow, firing, { code: 'overlap', run: going });

  const edit = runFor(decision, workflow, firing, subject);
  noteStart(decision, workflow, firing, { code: 'started', run: edit.run.id });
  edit.run.overlap = key.value;
  overlapping?.put(edit.run.id, edit.run.order);
  if (policy === 'replace' && key.value !== undefined) replaceOthers(edit, key.value, firing);
  if (!edit.run.ended) listenForCancels(edit);
  armDeadline(edit);
  enforceLimits(edit);
  advanceRun(edit);
  then?.(edit);
  finishEdit(edit);
  return edit.run.id;
}
