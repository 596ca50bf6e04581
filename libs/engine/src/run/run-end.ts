import { RUN_ERRORED, type Note, type RunStatus } from '@morrow/contracts';
import { formatInstant } from '@morrow/time';
import type { Decision } from '../decision.js';
import { callDueAt, type Halt, type Run } from '../state/run.js';
import { leaveLine } from './lines/lines.js';
import { RunEdit, type RunStep } from './run-edit.js';
import { openRun, saveRun } from './saving.js';
import { endStep, haltStep, recordError } from './steps/step-end.js';
import { disarmDeadline } from './timers.js';
import { followZoneRules } from './waits/zone-rules.js';

const statusOf = (run: Run): RunStatus =>
  run.errors ? 'completed_with_errors' : run.cancelled ? 'cancelled' : 'completed';

/** The code of the note that a run gets each time that it is resumed. */
export const RESUMED = 'resumed';

/** Before its id, keeps a run that ended with errors under its overlap key until one replaces it. It sorts after every id. */
export const FAILED_MARK = '~';

function raiseErrored({ run, runStart, decision, now }: RunEdit): void {
  if (run.test || runStart.event.type === RUN_ERRORED) return;
  const data = JSON.stringify({ workflow: run.workflow, run: run.id, errors: run.errors });
  const at = Math.max(now, run.startedAt);
  const resumes = run.notes.filter(({ code }) => code === RESUMED).length;
  const event = {
    id: run.id,
    // Under the same source, it would be a repeat of the first.
    source: resumes > 0 ? `morrow/resumes/${resumes}` : 'morrow',
    type: RUN_ERRORED,
    subject: run.subject,
    time: formatInstant(at),
    data,
  };
  decision.raise(event, at, (run.depth ?? 0) + 1);
}

export function stopListeningForCancels({ run, decision }: RunEdit): void {
  for (const matchKey of run.cancelOn ?? [])
    if (matchKey !== null) decision.collections.listeners(matchKey).remove(run.id);
}

/** Marks the run ended, and takes it off the indexes through which others find it. */
function retire(edit: RunEdit, status: RunStatus): void {
  const { run, decision, now } = edit;
  const { collections, environment } = decision;
  run.ended = { at: decision.nowAtMost, status };
  stopListeningForCancels(edit);
  if (run.overlap !== undefined) {
    const overlapping = collections.overlapping(run.overlap);
    overlapping.remove(run.id);
    if (status === 'completed_with_errors' && edit.workflow.overlap.policy === 'replace')
      overlapping.put(FAILED_MARK + run.id, run.order, { expiresAt: decision.inLogUntil });
  }
  disarmDeadline(edit);
  if (run.call) {
    const recurs = run.root.steps[0]?.repeat && true;
    const call = { run: run.id, fingerprint: run.call.fingerprint, dueAt: callDueAt(run) ?? now, status, recurs };
    collections.calls().put(run.call.key, call, { expiresAt: now + environment.retentionMs });
  }
  if (status === 'completed_with_errors' || status === 'timed_out') raiseErrored(edit);
}

/** Ends the run with steps still open. Attempts that have not begun are withdrawn. */
export function cutShort(edit: RunEdit, halt: Halt, status?: RunStatus): void {
  const { run } = edit;
  if (run.ended) return;
  if (halt.status === 'cancelled') run.cancelled = true;
  run.notes.push(halt.note);
  retire(edit, status ?? statusOf(run));
  for (const runStep of [...edit.itemSteps(), ...edit.topLevel]) haltStep(runStep, halt);
}

export const cancelRun = (edit: RunEdit, note: Note): void => cutShort(edit, { status: 'cancelled', note });

/** Ends a run that could not start, so that someone sees why. */
export function failRun(edit: RunEdit, { code, message }: Note): void {
  recordError(edit, { code, message });
  edit.run.notes.push({ code, message });
  retire(edit, 'completed_with_errors');
  // Each step names the cause too, since that is where people look.
  for (const runStep of edit.topLevel) {
    haltStep(runStep, { status: 'skipped', note: { code: 'not_run', message: 'The run could not start.' } });
    runStep.note({ code, message });
  }
}

export function stopRun(runStep: RunStep): void {
  for (const around of runStep.lineage) if (around.status === 'in_progress') endStep(around, 'completed');
  const note = { code: 'stopped', message: `Step ${runStep.step.id} stopped the run.` };
  cutShort(runStep.edit, { status: 'skipped', note });
}

/** Ends a run that may not go on, whatever woke it. */
export function enforceLimits(edit: RunEdit): void {
  const { run, decision, now } = edit;
  if (run.ended) return;
  if (run.version > 0 && run.version < (decision.workspace.workflows.get(run.workflow)?.firstVersion ?? Infinity)) {
    cancelRun(edit, { code: 'cancelled', message: 'The workflow was deleted.' });
  } else if (run.deadline && now >= run.deadline.dueAt) {
    const note = { code: 'deadline', message: `The run reached its limit at ${formatInstant(run.deadline.dueAt)}.` };
    recordError(edit, note);
    cutShort(edit, { status: 'cancelled', note }, 'timed_out');
  }
}

/** Ends the run if nothing in it is open, and puts it back in the change set. */
export function finishEdit(edit: RunEdit): void {
  const { run, decision } = edit;
  if (!run.ended && run.openFrames === 0) retire(edit, statusOf(run));
  if (run.busy === 0) for (const ticket of run.keptLocks?.splice(0) ?? []) leaveLine(decision, ticket);
  saveRun(edit);
}

/** Applies a change to a run, if it is stored. */
export function withRun<T>(decision: Decision, id: string, change: (edit: RunEdit) => T): T | undefined {
  const edit = openRun(decision, id);
  if (!edit) return undefined;
  followZoneRules(edit);
  const result = change(edit);
  finishEdit(edit);
  return result;
}
