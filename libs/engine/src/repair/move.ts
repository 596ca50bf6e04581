import type { AttemptRecord, Note, Repaired, RunMove } from '@morrow/contracts';
import type { Step, Workflow } from '@morrow/workflow';
import type { Decision } from '../decision.js';
import { isPartlySent } from '../run/actions/actions.js';
import { outputOf } from '../run/actions/outcomes.js';
import { idsOf, numbered } from '../run/definitions/numbering.js';
import { everyStep, hasEnded, type RunEdit, type RunStep } from '../run/run-edit.js';
import { enforceLimits, stopListeningForCancels, withRun } from '../run/run-end.js';
import { eventOutput, keepOutput } from '../run/scope.js';
import { headOf, stepRecord } from '../run/story/records.js';
import { listenForCancels } from '../run/waits/listening.js';
import { overlapKey } from '../start/start-run.js';
import { recordsOf } from '../state/kept-story.js';
import { passAddedSteps, recount } from './added-steps.js';
import { turnsOf, whyNotMapped } from './mapping.js';
import { carryWait } from './moved-waits.js';
import { watchLimit } from './take-up.js';
import { refusal, tried } from './trial.js';

/** The attempts of a run that is spilled, from a caller that has them. */
export type Told = readonly AttemptRecord[];

const REMOVED = { code: 'removed', message: 'The run was moved to a version that does not have it here.' };

const requestOf = ({ body }: Step): string | undefined => (body.kind === 'action' ? body.source : undefined);

/** An attempt that is with the executor stays as it is. The one after it is rendered anew. */
function outdate(runStep: RunStep, target: Workflow): string[] {
  const { step, seen, status, key } = runStep;
  const next = target.stepsById.get(step.id);
  if (!next || !seen?.action || hasEnded(status) || isPartlySent(seen.action)) return [];
  if (requestOf(next) === requestOf(step)) return [];
  runStep.state.outdated = true;
  return [`Step ${key} has the new request from its next attempt on.`];
}

/** Leaves the log able to describe a step as it ran. Answers with what that changes, if anything. */
function leaveBehind(runStep: RunStep, target: Workflow): string[] {
  const { edit, step, seen, frame, key, status } = runStep;
  const next = target.stepsById.get(step.id);
  if (next && turnsOf(next) === turnsOf(step)) {
    const isSame = next.kind === step.kind && next.sentence === step.sentence && next.parent?.id === step.parent?.id;
    const hasRun = hasEnded(status) || (status !== 'pending' && seen?.action !== undefined);
    if (hasRun && !isSame && (frame.open > 0 || frame === edit.run.root))
      runStep.state.was ??= { kind: step.kind, sentence: step.sentence, parent: step.parent?.id };
    return [];
  }
  // An item's steps that have ended have their records already.
  if (hasEnded(status) && frame === edit.run.root) edit.removed.push(stepRecord(runStep));
  if (hasEnded(status) || frame.open === 0) return [];
  edit.reported.delete(key);
  const record = stepRecord(runStep);
  const { now: endedAt } = edit;
  edit.removed.push({ ...record, status: 'skipped', notes: [REMOVED], endedAt, wait: undefined, dueAt: undefined });
  Reflect.deleteProperty(frame.steps, step.ordinal);
  return next ? [] : [`Step ${key} will not run.`];
}

/** A step keeps its output only if its version reads it. The story may still have it. */
function recoverOutputs(edit: RunEdit, runSteps: readonly RunStep[], before: Workflow, told?: Told): Note | undefined {
  const { run, decision } = edit;
  const wanted = runSteps.filter(({ step, status, frame }) => {
    return step.outputIsRead && !before.stepsById.get(step.id)?.outputIsRead && hasEnded(status) && frame.open > 0;
  });
  if (wanted.length === 0) return undefined;
  const outcomes = new Map((told ?? recordsOf(run.kept).attempts).map(({ step, outcome }) => [step, outcome]));
  for (const runStep of wanted) {
    const { key, seen } = runStep;
    const [outcome, end] = [outcomes.get(key), seen?.notes.at(-1)?.code];
    const hadOutput = (seen?.attempts && seen.status !== 'skipped') || end === 'event_arrived' || end === 'timed_out';
    if (!hadOutput || decision.collections.outputs(run.id).get(runStep.outputKey) !== undefined) continue;
    if (!outcome && end !== 'timed_out')
      return { code: 'output_not_kept', message: `That version reads the output of step ${key}, which was not kept.` };
    keepOutput(runStep, () => (outcome ? outputOf(outcome) : eventOutput()));
  }
  return undefined;
}

/** Runs that are under way never replace each other. The key counts for those that start later. */
function carryOverlap({ run, workflow, decision, runStart }: RunEdit, before: Workflow): Note | undefined {
  const firing = { event: runStart.event, startedAt: run.startedAt };
  const key = overlapKey(decision, workflow, firing, run.subject);
  const old = overlapKey(decision, before, firing, run.subject);
  // The subject may have changed since the run took its key.
  if (key.ok ? old.ok && old.value === key.value : !old.ok) return undefined;
  if (!key.ok) return { code: key.code, message: `overlap.key: ${key.message}` };
  if (run.overlap !== undefined) decision.collections.overlapping(run.overlap).remove(run.id);
  run.overlap = key.value;
  if (key.value !== undefined) decision.collections.overlapping(key.value).hold().put(run.id, run.order);
  return undefined;
}

/** An entry that is unchanged keeps its key, and is not offered again the events that it has let pass. */
function carryCancels(edit: RunEdit, before: Workflow): void {
  const { run, workflow } = edit;
  const keys = new Map(before.cancelOn.map(({ source }, index) => [source, run.cancelOn?.[index]]));
  stopListeningForCancels(edit);
  run.cancelOn = undefined;
  run.listens = (workflow.overlap.policy === 'replace' && run.overlap !== undefined) || undefined;
  listenForCancels(
    edit,
    workflow.cancelOn.map(({ source }) => keys.get(source)),
  );
}

function switchVersion(edit: RunEdit, version: number, target: Workflow): void {
  const { run, tally } = edit;
  const ids = idsOf(target);
  const numbering = [...new Set([...(run.numbering ?? idsOf(edit.workflow)), ...ids])];
  // A run that comes back from the log is counted as it is saved.
  if (!edit.isNew) {
    tally.on(run.version, -1);
    tally.on(version, 1);
  }
  run.notes.push({ code: 'migrated', message: `Moved from version ${run.version} to version ${version}.` });
  run.version = version;
  run.numbering = numbering.join() === ids.join() ? undefined : numbering;
  edit.workflow = numbered(target, run.numbering);
  if (run.spilled) run.spilled = headOf(edit);
}

export function versionFor({ run, decision }: RunEdit, to: number | 'newest'): number | Note {
  const { firstVersion = 1, version: newest = 0 } = decision.workspace.workflows.get(run.workflow) ?? {};
  const version = to === 'newest' ? newest : to;
  if (run.version === 0) return { code: 'no_version', message: 'The run is of no published workflow.' };
  if (version >= firstVersion && version <= newest) return version;
  return { code: 'no_version', message: `The workflow has no version ${version}.` };
}

/** Answers why the run cannot be moved. The edit is then spoilt. */
export function moveTo(
  edit: RunEdit,
  version: number,
  retime: boolean,
  changes: string[],
  told?: Told,
): Note | undefined {
  const { run, decision, workflow: before } = edit;
  let runSteps = everyStep(edit.topLevel);
  if (version !== run.version) {
    const target = decision.changeSet.source.version(decision.workspace.name, run.workflow, version);
    if (!target) return { code: 'no_version', message: `The workflow has no version ${version}.` };
    const unmapped = whyNotMapped(edit, runSteps, target);
    if (unmapped) return unmapped;
    for (const runStep of runSteps) changes.push(...outdate(runStep, target), ...leaveBehind(runStep, target));
    switchVersion(edit, version, target);
    runSteps = everyStep(edit.topLevel);
    for (const list of [edit.topLevel, ...runSteps.flatMap(({ items }) => items)])
      if (list[0]?.frame.open) recount(list);
    for (const runStep of runSteps) if (runStep.frame.open > 0 && !hasEnded(runStep.status)) runStep.report(false);
    const reason = recoverOutputs(edit, runSteps, before, told) ?? carryOverlap(edit, before);
    if (reason) return reason;
    carryCancels(edit, before);
    const obstacle = run.ended ? undefined : (watchLimit(edit) ?? passAddedSteps(edit, changes, before));
    if (obstacle) return obstacle;
  }
  for (const runStep of runSteps.filter(({ seen, step }) => seen?.parked && before.stepsById.has(step.id))) {
    const reason = runStep.seen?.parked && carryWait(runStep, before, retime, changes);
    if (reason) return reason;
  }
  if (run.ended) changes.unshift(run.notes.at(-1)?.message ?? '');
  return undefined;
}

/** A run that has ended, or has nothing to change, is answered with neither changes nor a refusal. */
export function moveRun(decision: Decision, id: string, { to, from, retime, dryRun }: RunMove, told?: Told): Repaired {
  const move = (edit: RunEdit): Repaired => {
    enforceLimits(edit);
    const { version, subject, ended } = edit.run;
    if (ended || version !== (from ?? version)) return { run: id };
    const changes: string[] = [];
    const target = versionFor(edit, to);
    const reason = typeof target === 'number' ? moveTo(edit, target, retime === true, changes, told) : target;
    if (reason) return refusal(id, reason);
    return version === to && changes.length === 0 ? { run: id } : { run: id, subject, version, changes };
  };
  return tried(decision, dryRun, (on) => withRun(on, id, move) ?? { run: id });
}
