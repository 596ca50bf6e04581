import { hash } from 'node:crypto';
import type { AttemptResult, Note, Outcome, PreparedAction, RetryPolicy } from '@morrow/contracts';
import { formatInstant, type Instant } from '@morrow/time';
import { actionOf, isOutbound } from '@morrow/workflow';
import { retryAfterMs } from '../../attempts/retry-after.js';
import { passesPauses, type Withheld } from '../pauses/holding.js';
import { hasEnded, type RunStep } from '../run-edit.js';
import { keepOutput } from '../scope.js';
import { passesExpiry, skipAsOff } from '../steps/gates.js';
import { endStep, failStep, haltStep } from '../steps/step-end.js';
import { disarm } from '../timers.js';
import { park } from '../waits/waits.js';
import { performHere, recordAttempt, startAttempt } from './actions.js';
import { failureOf, outputOf } from './outcomes.js';

const JITTER_SHARE = 0.2;

/** Whether the receiver may still be at work on a request, for all that its outcome says. */
const leavesOpen = (outcome: Outcome): boolean =>
  outcome.kind === 'answered'
    ? outcome.repeated === true || outcome.status === 502 || outcome.status === 504
    : outcome.kind === 'error' && (outcome.code === 'timeout' || outcome.code === 'network');

export function stillToSend(action: PreparedAction, outcome: Outcome, by: 'retry' | 'replay'): PreparedAction {
  const definition = actionOf(action.request.kind);
  return definition.callsOut && definition.rest
    ? { ...action, request: definition.rest(action.request, outcome, by) }
    : action;
}

/** The pause after attempt `number`. Jitter adds up to a fifth, the same for one action and attempt. */
export function backoffMs({ backoffMs: first, factor, jitter }: RetryPolicy, number: number, actionId: string): number {
  const share = jitter ? hash('sha1', `${actionId}/${number}`, 'buffer').readUInt32BE() / 2 ** 32 : 0;
  return Math.round(first * factor ** (number - 1) * (1 + share * JITTER_SHARE));
}

function afterWithheld(runStep: RunStep, code: string): void {
  if (code === 'not_live') return skipAsOff(runStep);
  if (!passesExpiry(runStep)) return;
  haltStep(runStep, { status: 'skipped', note: { code, message: 'The attempt could not begin in time.' } });
}

function afterFailure(runStep: RunStep, action: PreparedAction, result: AttemptResult, failure: Note): void {
  const { number, outcome, endedAt } = result;
  const tries = number - (runStep.seen?.resumedAfter ?? 0);
  if (!action.retry || tries >= action.retry.attempts || runStep.edit.run.test) {
    const tried = number === 1 ? 'The only attempt failed' : `All ${number} attempts failed`;
    return failStep(runStep, { code: 'exhausted', message: `${tried}. ${failure.message}` });
  }
  const backoff = backoffMs(action.retry, tries, action.id);
  const asked = (outcome.kind === 'answered' ? retryAfterMs(outcome.headers['retry-after'], endedAt) : undefined) ?? 0;
  const dueAt = endedAt + Math.max(backoff, asked);
  const reason = asked > backoff ? 'as its Retry-After asked' : 'by the retry policy';
  const explanation = [
    `Attempt ${number} failed. ${failure.message}`,
    `The next is at ${formatInstant(dueAt)}, ${reason}`,
  ];
  if (runStep.state.wait?.kind === 'delay') runStep.state.delay = runStep.state.wait;
  runStep.state.wait = { kind: 'retry', dueAt, explanation };
  park(runStep, 'wait');
}

/** Whether this is the result that the step is waiting for, rather than a repeat. */
export const expectsResult = ({ seen }: RunStep, { number, outcome }: AttemptResult): boolean =>
  seen?.sentAt !== undefined &&
  seen.attempts === number &&
  (!('pause' in outcome) || outcome.batch === seen.stamp?.batch);

/** An attempt that a pause holds is not counted. If it was the first, the action is rendered afresh when it is let go. */
function givesWay(runStep: RunStep, withheld?: Withheld): boolean {
  const { state } = runStep;
  state.attempts = (state.attempts ?? 1) - 1 || undefined;
  if (passesPauses(runStep, withheld)) return false;
  if (!state.attempts && !state.unsettled) state.action = undefined;
  return true;
}

/** A pause may have begun since the executor gave the permit. */
function afterPermit(runStep: RunStep, action: PreparedAction): void {
  const { state } = runStep;
  const { attempts } = state;
  if (givesWay(runStep)) return;
  state.attempts = attempts;
  state.released = undefined;
  performHere(runStep, action);
}

function afterPaused(
  runStep: RunStep,
  outcome: Outcome & { code: 'paused'; kind: 'withheld' },
  at: Instant,
  sentAt?: Instant,
): void {
  if (outcome.repeated) runStep.state.unsettled = true;
  if (!givesWay(runStep, { pause: outcome.pause, at, sentAt })) startAttempt(runStep);
}

export function applyResult(runStep: RunStep, result: AttemptResult): void {
  const { state } = runStep;
  const { action, sentAt } = state;
  const { outcome } = result;
  if (!action) return;
  disarm(runStep, 'attempt');
  state.sentAt = state.stamp = undefined;
  runStep.edit.run.busy -= 1;
  if (outcome.kind === 'withheld') {
    if (hasEnded(state.status)) return;
    return outcome.code === 'paused'
      ? afterPaused(runStep, outcome, result.endedAt, sentAt)
      : afterWithheld(runStep, outcome.code);
  }
  if (!isOutbound(action.request.kind)) return hasEnded(state.status) ? undefined : afterPermit(runStep, action);
  state.released = undefined;
  recordAttempt(runStep, action, outcome, result.beganAt, result.endedAt);
  if (hasEnded(state.status)) {
    return runStep.note({
      code: 'already_begun',
      message: `Attempt ${result.number} had begun before the step ended.`,
    });
  }
  keepOutput(runStep, () => outputOf(outcome));
  if (leavesOpen(outcome)) state.unsettled = true;
  if (outcome.kind === 'done' && outcome.note) runStep.note(outcome.note);
  state.action = stillToSend(action, outcome, 'retry');
  const failure = failureOf(outcome, action, state);
  if (!failure) endStep(runStep, 'completed');
  else if (failure.retryable) afterFailure(runStep, action, result, failure);
  else failStep(runStep, failure);
}
