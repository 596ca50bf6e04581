// A repeat's steps share its frame, and each round starts them afresh. So a run holds one round, however many it has had.
import { ACTION_BITS } from '@morrow/contracts';
import { formatInstant, type Instant } from '@morrow/time';
import { isAction, type Body } from '@morrow/workflow';
import type { Rounds } from '../../state/run.js';
import { countInFrame, everyStep, type RunStep } from '../run-edit.js';
import { scopeOf } from '../scope.js';
import { stepRecord } from '../story/records.js';
import { missedTick } from '../waits/pace.js';
import { noteTestWait, park, planWait } from '../waits/waits.js';
import { outcomeOf } from './order.js';
import { endRepeat, keepRounds } from './repeat-end.js';
import { endStep, failFor, failStep } from './step-end.js';

type Repeat = Body & { kind: 'repeat' };

const roundsText = (count: number): string => (count === 1 ? '1 round' : `${count} rounds`);

/** Leaves the round that is over to the log, from where retention removes it. */
function clearRound(repeat: RunStep): void {
  const { edit, frame } = repeat;
  const { run, decision } = edit;
  const steps = everyStep(repeat.children);
  const outputs = decision.collections.outputs(run.id);
  for (const runStep of steps) {
    const { key, step, status } = runStep;
    if (edit.reported.delete(key) || (!run.spilled && runStep.frame === run.root))
      edit.removed.push(stepRecord(runStep));
    if (isAction(step.kind)) run.itemActions = (run.itemActions ?? 0) | ACTION_BITS[status];
    if (step.outputIsRead && runStep.frame !== frame) outputs.remove(runStep.outputKey);
    if (!runStep.seen?.loop) continue;
    outputs.remove(`${key}~items`);
    edit.removeItems(runStep);
  }
  for (const { step, frame: own } of steps) if (own === frame) Reflect.deleteProperty(frame.steps, step.ordinal);
  frame.open += countInFrame(repeat.children.map(({ step }) => step));
  edit.spills = true;
}

function beginRound(repeat: RunStep, progress: Rounds, at: Instant): void {
  const { now } = repeat.edit;
  if (progress.begun > 0) clearRound(repeat);
  progress.begun += 1;
  progress.at = at;
  // Whatever else has fallen due by now is not made up, and a round that was brought forward has had its slot.
  progress.after = Math.max(at, now, repeat.seen?.wait?.slot ?? now);
  repeat.report(true);
}

/** False when there is nothing to wait for: the repeat has ended, or the run is a test. */
function awaitRound(repeat: RunStep, { pace }: Repeat, { after }: Rounds): boolean {
  const wait = planWait(repeat, 'round', pace, after);
  if (wait && repeat.edit.run.test) noteTestWait(repeat, wait);
  else if (wait) park(repeat, 'wait');
  return repeat.seen?.parked !== undefined;
}

export function startRepeat(repeat: RunStep, body: Repeat, at: Instant): void {
  const { state, edit } = repeat;
  const progress = (state.repeat ??= { begun: 0, at, after: at });
  // A resumed round takes the place of any that has fallen due since it failed.
  if (state.resumedAfter !== undefined) progress.after = Math.max(progress.after, edit.now);
  if (progress.begun > 0) return;
  if (body.scheduled && (awaitRound(repeat, body, progress) || repeat.status !== 'in_progress')) return;
  beginRound(repeat, progress, at);
}

/** True when that has ended the repeat. */
function readUntil(repeat: RunStep, { until }: Repeat, { begun }: Rounds): boolean {
  const holds = until?.evaluate(scopeOf(repeat.children[0] ?? repeat));
  if (!holds || (holds.ok && !holds.value)) return false;
  if (holds.ok)
    endRepeat(repeat, { code: 'until_met', message: `Its "until" was met after ${roundsText(begun)}.` }, true);
  else if (everyStep(repeat.children).every(({ status }) => status === 'completed')) failStep(repeat, holds);
  else {
    // It is no fault of the condition that a step which failed or was skipped has no answer to read.
    const note = { code: 'until_unread', message: `Its "until" could not be read, and it goes on: ${holds.message}` };
    if (repeat.seen?.notes.at(-1)?.message !== note.message) repeat.note(note);
    return false;
  }
  return true;
}

/** For a round whose steps have all ended. */
export function endRound(repeat: RunStep, body: Repeat, progress: Rounds): void {
  const { children, state, edit } = repeat;
  // An attempt whose step was cancelled has yet to answer, and its result brings the run here again.
  if (edit.run.busy > 0 && everyStep(children).some(({ seen }) => seen?.sentAt !== undefined)) return;
  const { failed, errors, cancelled } = outcomeOf(children);
  keepRounds(repeat);
  if (failed) return failFor(repeat, failed);
  if (errors) progress.errors = true;
  if (cancelled) progress.cancelled = true;
  const halt = children.find(({ seen }) => seen?.halt?.status === 'cancelled')?.seen?.halt;
  if (halt) {
    state.halt = halt;
    return endStep(repeat, 'cancelled', halt.note);
  }
  if (progress.met !== undefined) return endRepeat(repeat);
  if (readUntil(repeat, body, progress)) return;
  if (progress.begun >= (body.times ?? Infinity))
    return endRepeat(repeat, { code: 'times_reached', message: `It has had its ${roundsText(progress.begun)}.` });
  if (!awaitRound(repeat, body, progress) && repeat.status === 'in_progress') endRepeat(repeat);
}

/** The wait for a round has ended. */
export function nextRound(repeat: RunStep): void {
  const { step, state, edit } = repeat;
  const { body } = step;
  const progress = state.repeat;
  if (body.kind !== 'repeat' || !progress || (progress.begun > 0 && readUntil(repeat, body, progress))) return;
  const missed = missedTick(repeat, body.pace);
  if (missed === undefined) return beginRound(repeat, progress, edit.now);
  repeat.note({
    code: 'missed',
    message: `The tick at ${formatInstant(missed)} was past its grace, and had no round.`,
  });
  progress.after = edit.now;
  awaitRound(repeat, body, progress);
}
