// What a move does to a step that waits.
import type { Note } from '@morrow/contracts';
import { formatInstant } from '@morrow/time';
import type { Step, Workflow } from '@morrow/workflow';
import { hasEnded, type RunStep } from '../run/run-edit.js';
import { watchExpiry } from '../run/steps/expiry.js';
import { carryOn } from '../run/steps/flow.js';
import { stopListening } from '../run/steps/step-end.js';
import { disarm } from '../run/timers.js';
import { stopFollowing } from '../run/waits/following.js';
import { listen } from '../run/waits/wait-for.js';
import { followIfRead, longestWait, moveWait, planWait, timingOf } from '../run/waits/waits.js';
import { isForAttempt, type Wait } from '../state/run.js';

const RETIMED = { code: 'retimed', why: 'The run was moved to another version' };

const listeningOf = ({ body }: Step): string | undefined =>
  body.kind === 'waitFor' ? JSON.stringify([body.listeners.map(({ source }) => source), body.since]) : undefined;

function hasSameTiming({ edit: { workflow }, step }: RunStep, wait: Wait, before: Workflow): boolean {
  const old = before.stepsById.get(step.id);
  return (
    (old && timingOf(old, wait))?.source === timingOf(step, wait)?.source &&
    before.timezone === workflow.timezone &&
    before.dateOrder === workflow.dateOrder
  );
}

/** A queue's slot and an operator's choice did not come from the timing alone, so they stand. */
const isTimed = ({ seen }: RunStep, wait: Wait): boolean =>
  wait.kind === 'round'
    ? wait.slot === wait.dueAt
    : !isForAttempt(wait) && !wait.queue && !seen?.notes.some(({ code }) => code === 'rescheduled');

function retime(runStep: RunStep, wait: Wait, changes: string[]): Note | undefined {
  const { edit, state, step, key } = runStep;
  const { kind, dueAt } = wait;
  const timing = timingOf(step, wait) ?? (kind === 'delay' ? undefined : longestWait(edit));
  // Rounds that the new version would have had by now are not made up.
  const roundsAfter = kind === 'round' ? Math.max(edit.now, state.repeat?.after ?? 0) : undefined;
  const readyAt = roundsAfter ?? (kind === 'delay' ? state.readyAt : state.startedAt) ?? edit.run.startedAt;
  disarm(runStep, 'wait');
  const planned: Wait | undefined = timing
    ? planWait(runStep, kind, { ...timing, queue: undefined }, readyAt)
    : { kind, dueAt: Math.min(dueAt, edit.now), explanation: ['The step no longer has a delay'] };
  if (planned) {
    const hasMoved = planned.dueAt !== dueAt;
    moveWait(runStep, { ...planned, dueAt }, planned.dueAt, hasMoved ? RETIMED : undefined);
    const when = planned.dueAt > edit.now ? `at ${formatInstant(planned.dueAt)}` : 'at once';
    changes.push(`Step ${key} is due ${when}, ${hasMoved ? `not at ${formatInstant(dueAt)}` : 'as before'}.`);
    return undefined;
  }
  const message = `Step ${key}: ${state.notes.at(-1)?.message}`;
  if (state.status === 'failed' || (step.kind === 'later' && state.status !== 'skipped'))
    return { code: 'bad_timing', message };
  changes.push(`${message} It ${state.status === 'skipped' ? 'is skipped' : 'ends'}.`);
  return undefined;
}

/** Brings a delayed step under the version that its run now has. Answers why not, if its new timing cannot be read. */
export function carryWait(runStep: RunStep, before: Workflow, retimes: boolean, changes: string[]): Note | undefined {
  const { state, step } = runStep;
  const { wait, delay, parked } = state;
  // A wait that keeps its instant must not be read again under another timing.
  for (const each of [wait, delay]) if (each && !hasSameTiming(runStep, each, before)) each.read = undefined;
  stopFollowing(runStep);
  if (retimes && parked === 'wait' && wait && !wait.read && isTimed(runStep, wait)) {
    const reason = retime(runStep, wait, changes);
    if (reason) return reason;
  }
  if (state.parked && state.parked !== 'intake') {
    followIfRead(runStep);
    watchExpiry(runStep);
  }
  const isListening = state.parked && state.wait?.kind === 'waitFor';
  const hasNewListener = listeningOf(step) !== listeningOf(before.stepsById.get(step.id) ?? step);
  if (isListening && hasNewListener) {
    stopListening(runStep);
    listen(runStep);
  }
  if (hasEnded(state.status)) carryOn(runStep);
  return undefined;
}
