import { ACTION_REPLAYED, type Note, type Repaired, type RunResume, type Story } from '@morrow/contracts';
import { formatInstant, ZONE_RULES_VERSION, type Instant } from '@morrow/time';
import type { Decision } from '../decision.js';
import { isPartlySent } from '../run/actions/actions.js';
import { stillToSend } from '../run/actions/results.js';
import type { RunEdit } from '../run/run-edit.js';
import { FAILED_MARK, RESUMED } from '../run/run-end.js';
import { editOf } from '../run/saving.js';
import { headOf, stepRecords } from '../run/story/records.js';
import { keptApart } from '../run/story/story.js';
import { listenForCancels } from '../run/waits/listening.js';
import { isCleared } from '../start/clearings.js';
import { withRecords } from '../state/kept-story.js';
import { runFromText } from '../state/run-text.js';
import { hasJoined } from '../state/run.js';
import type { Definition } from '../state/source.js';
import { isLive } from '../workspace.js';
import { passAddedSteps } from './added-steps.js';
import { reached } from './mapping.js';
import { moveTo, versionFor } from './move.js';
import { Reopening, type ReplayEnd } from './reopen.js';
import { cancelIn, takeUp, whyCancelled } from './take-up.js';
import { refusal, tried } from './trial.js';

/** A run as the log has it. One that is spilled comes with its event and the last attempt of each failed step. */
export interface EndedRun extends Story {
  spilled: boolean;
  /** Its attempts are too many to read at once. */
  isTooLarge?: boolean;
  /** By step key. */
  replays: ReadonlyMap<string, ReplayEnd>;
}

/** `at` is when it was asked for. */
type Resume = RunResume & { at: Instant };

const NOT_ENDED = { code: 'not_ended', message: 'The run has not ended, or has been resumed already.' };
const EARLIER_ROUNDS = {
  code: 'earlier_round',
  message: 'It failed only in rounds after which it went on. Its failed actions can be replayed.',
};
const STEP_CANCELLED = {
  code: 'cancelled',
  message: 'One of its steps was cancelled. Its failed actions can be replayed.',
};

function whyNotResumable({ run, attempts, remains, replays, isTooLarge }: EndedRun, now: Instant): Note | undefined {
  const because = (code: string, message: string): Note => ({ code, message });
  const open = [...replays.values()].find(({ status }) => status === 'open');
  if (run.status !== 'completed_with_errors') return because('no_errors', `The run ended as ${run.status}.`);
  if (run.test) return because('test', 'A test run cannot be resumed.');
  if (run.eventType === ACTION_REPLAYED) return because('replay', 'This is a replay. Resume the run that it replays.');
  // The step of a recurring call has a round in its key.
  if (run.version === 0 && attempts.some(({ step }) => step.includes('.'))) return EARLIER_ROUNDS;
  if (!remains || remains.until < now) {
    const why = remains
      ? 'The run is past its retention.'
      : 'An earlier Morrow ended the run, and did not keep its state.';
    return because('not_kept', `${why} Its failed actions can be replayed.`);
  }
  if (isTooLarge) return because('too_large', 'Its failed requests are too large to resume at once. Replay them.');
  return open && because('replaying', `The replay ${open.run} is under way, or was cancelled or deleted.`);
}

/** The run as it was when it ended, counted and stored as a new one would be. */
function revive(
  decision: Decision,
  { run: record, remains, event, steps, attempts, spilled }: EndedRun,
): RunEdit | undefined {
  if (!remains || !event) return undefined;
  const run = runFromText(record.id, remains.state);
  const { step, action } = attempts.at(-1) ?? {};
  const definition: Definition | undefined = run.call && step && action ? { kind: 'call', step, action } : undefined;
  const { tally } = decision.changeSet;
  tally.of(decision.workspace.name, run.workflow).forget(record);
  run.ended = run.closed = run.deadline = undefined;
  run.zoneRules = ZONE_RULES_VERSION;
  const edit = run.version > 0 || definition ? editOf(decision, run, { event, definition }, true) : undefined;
  if (edit && spilled) run.spilled = headOf(edit);
  else if (edit) run.kept = withRecords('', { steps: keptApart(steps, stepRecords(edit.topLevel)), attempts });
  if (run.hasCollections) for (const collection of decision.collections.ofRun(run.id)) collection.expire(null);
  if (hasJoined(run)) decision.collections.joined(run.id).expire(null);
  return edit;
}

/** Takes back the run's overlap key and the key of its call, unless another run has come for them. */
function reclaimKeys({ run, workflow, decision: { collections } }: RunEdit): Note | undefined {
  const replaced = { code: 'replaced', message: 'A newer run has taken its key.' };
  if (run.call) {
    const { key, ...call } = run.call;
    const calls = collections.calls().hold(key);
    if ((calls.get(key)?.run ?? run.id) !== run.id) return replaced;
    calls.put(key, { run: run.id, ...call });
  }
  if (run.overlap === undefined) return undefined;
  const overlapping = collections.overlapping(run.overlap).hold();
  const { policy } = workflow.overlap;
  const [going = FAILED_MARK] = overlapping.page('', 1)[0] ?? [];
  if (policy === 'replace' && overlapping.get(FAILED_MARK + run.id) === undefined) return replaced;
  if (policy === 'skip' && !going.startsWith(FAILED_MARK))
    return { code: 'overlap', message: `The run ${going} has its overlap key, and is unfinished.` };
  overlapping.remove(FAILED_MARK + run.id);
  overlapping.put(run.id, run.order);
  return undefined;
}

function whyNotNow(edit: RunEdit, { run: { endedAt = 0 } }: EndedRun, at: Instant): Note | undefined {
  const { run, decision } = edit;
  const cause = run.errors?.find(({ step }) => step === undefined);
  if (cause) return { code: 'not_started', message: `The run never started. ${cause.message}` };
  if (endedAt > at && run.notes.some(({ code }) => code === RESUMED)) return NOT_ENDED;
  if (isCleared(decision, run)) return { code: 'run_deleted', message: "The workflow's log was cleared." };
  const stopped = run.notes.find(({ code }) => code === 'stopped');
  if (stopped) return { ...stopped, message: `${stopped.message} Its failed actions can be replayed.` };
  const cancelled = whyCancelled(edit, { ...run, cancelled: cancelIn(run.notes) ?? (run.cancelled && STEP_CANCELLED) });
  if (cancelled || run.version === 0 || isLive(decision.workspace, run.workflow, run.version, [])) return cancelled;
  return { code: 'not_live', message: 'The workflow is switched off.' };
}

function resume(edit: RunEdit, ended: EndedRun, { to, at }: Resume, changes: string[]): Note | undefined {
  const { run } = edit;
  const obstacle = whyNotNow(edit, ended, at) ?? reclaimKeys(edit);
  if (obstacle) return obstacle;
  const version = to === undefined ? run.version : versionFor(edit, to);
  if (typeof version !== 'number') return version;
  const last = new Map(ended.attempts.map((attempt) => [attempt.step, attempt]));
  const kept =
    to === undefined
      ? last
      : new Map([...last].filter(([, { action, outcome }]) => isPartlySent(stillToSend(action, outcome, 'replay'))));
  const reopening = new Reopening(edit, kept, ended.replays);
  const { failed, replayed } = reopening;
  const gone = [...reached(edit)].find(({ status }) => status === 'failed' || status === 'completed_with_errors');
  if (gone)
    return { code: 'step_removed', message: `The run was moved to a version without the failed step ${gone.id}.` };
  if (failed.length + replayed.length === 0) return EARLIER_ROUNDS;
  run.errors = undefined;
  run.notes.push({ code: RESUMED, message: `Resumed at ${formatInstant(edit.now)}.` });
  for (const { key } of failed) changes.push(`Step ${key} goes on.`);
  for (const { key } of replayed) changes.push(`Step ${key} was sent by a replay.`);
  passAddedSteps(edit, changes);
  reopening.forgetStepsAhead();
  // What it has missed was heard under the keys of the version that it had.
  if (version !== run.version) listenForCancels(edit, run.cancelOn, true);
  if (run.ended) return run.notes.at(-1);
  return (
    moveTo(edit, version, false, changes, ended.attempts) ??
    takeUp(
      edit,
      failed.flatMap(({ key }) => edit.runStep(key) ?? []),
    )
  );
}

/** Takes a run that ended with errors up again. If it is answered with changes, the caller removes it from the log. */
export function resumeRun(decision: Decision, id: string, ended: EndedRun | undefined, request: Resume): Repaired {
  const { changeSet, workspace, now } = decision;
  if (changeSet.runText(workspace.name, id) !== undefined || changeSet.log.some(({ run }) => run.id === id))
    return refusal(id, NOT_ENDED);
  if (!ended) return refusal(id, { code: 'not_found', message: 'The log has no such run.' });
  const reason = whyNotResumable(ended, now);
  if (reason) return refusal(id, reason);
  return tried(decision, request.dryRun, (on) => {
    const [edit, changes] = [revive(on, ended), [] as string[]];
    const held = edit
      ? resume(edit, ended, request, changes)
      : { code: 'not_kept', message: 'Its request was not kept.' };
    return held ? refusal(id, held) : { run: id, subject: ended.run.subject, version: ended.run.version, changes };
  });
}
