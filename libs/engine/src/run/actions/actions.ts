import {
  LIMITS,
  type Attempt,
  type MailProgress,
  type MorrowEvent,
  type Note,
  type Outcome,
  type PreparedAction,
} from '@morrow/contracts';
import { formatInstant, type Instant } from '@morrow/time';
import { actionOf, countSent, isOutbound, type Body, type Effect, type Evaluated } from '@morrow/workflow';
import { changeSubject, mergeAttributes } from '../../subjects.js';
import { passesPauses } from '../pauses/holding.js';
import type { RunStep } from '../run-edit.js';
import { sampleAnswer } from '../samples.js';
import { keepOutput, scopeOf } from '../scope.js';
import { passesCap } from '../steps/caps.js';
import { expiryOf } from '../steps/expiry.js';
import { switchesOf } from '../steps/gates.js';
import { endStep, failStep } from '../steps/step-end.js';
import { arm } from '../timers.js';
import { failureOf, outputOf } from './outcomes.js';

/** An unanswered attempt is sent again after as long as it has been out, within these bounds. */
const RESEND = { minMs: 30_000, maxMs: 3_600_000 };

/** The W3C trace context that an event came with, which goes on with all that its run sends. */
function traceOf({ extensions: { traceparent, tracestate } = {} }: MorrowEvent): Record<string, string> | undefined {
  if (typeof traceparent !== 'string') return undefined;
  return typeof tracestate === 'string' ? { traceparent, tracestate } : { traceparent };
}

/** Some have had such a mail, and only its request knows who. */
export const isPartlySent = ({ request }: PreparedAction): boolean =>
  ((request as { progress?: MailProgress }).progress?.accepted.length ?? 0) > 0;

function prepare(runStep: RunStep, body: Body & { kind: 'action' }): Evaluated<PreparedAction> {
  const { run, runStart } = runStep.edit;
  const { state } = runStep;
  if (state.action && (!state.outdated || isPartlySent(state.action))) return { ok: true, value: state.action };
  state.outdated = state.was = undefined;
  const scope = scopeOf(runStep);
  const request = body.request.evaluate(scope);
  if (!request.ok) return request;
  for (const part of Object.values(request.value)) if (typeof part === 'string') countSent(part.length);
  const throttle = body.throttle?.evaluate(scope);
  if (throttle && !throttle.ok) return throttle;
  const replayed = runStart.definition?.kind === 'call' ? runStart.definition.action.id : undefined;
  const id = replayed ?? ['msg', run.id, runStep.step.ordinal, ...runStep.indexes].join('_');
  const retry = isOutbound(request.value.kind) ? body.retry : undefined;
  return { ok: true, value: { id, request: request.value, retry, throttle: throttle?.value } };
}

function setAttributes({ edit }: RunStep, attributes: string): Note | undefined {
  const { run, decision } = edit;
  if (run.subject === undefined) return { code: 'missing_value', message: 'The run has no subject to set.' };
  if (!run.test) return changeSubject(decision, run.subject, { merge: attributes });
  run.test.attributes = mergeAttributes(
    run.test.attributes ?? decision.collections.subjects().get(run.subject),
    attributes,
  );
  return undefined;
}

function emit({ edit }: RunStep, id: string, request: Effect & { kind: 'emit' }): Note | undefined {
  const { run, decision, runStart } = edit;
  const { type, subject, data } = request;
  const depth = (run.depth ?? 0) + 1;
  if (depth > LIMITS.emitDepth) {
    return { code: 'too_deep', message: `A chain of emitted events may be ${LIMITS.emitDepth} deep at most.` };
  }
  if (Buffer.byteLength(data) > LIMITS.eventBytes) {
    return { code: 'too_large', message: `An event may be ${LIMITS.eventBytes / 1024} KiB at most.` };
  }
  if (run.test && !run.test.send) return undefined;
  const at = Math.max(edit.now, run.startedAt);
  const extensions = traceOf(runStart.event);
  const source = `morrow/workflows/${run.workflow}`;
  decision.raise({ id, source, type, subject, time: formatInstant(at), data, extensions }, at, depth);
  return undefined;
}

/** Gives the reason if it cannot be done. */
function bringAbout(runStep: RunStep, id: string, effect: Effect): Note | undefined {
  switch (effect.kind) {
    case 'set':
      return setAttributes(runStep, effect.attributes);
    case 'emit':
      return emit(runStep, id, effect);
    // Ingest answers with a redirect, and the run only logs it.
    case 'redirect':
    case 'none':
      return undefined;
  }
}

export function recordAttempt(
  runStep: RunStep,
  action: PreparedAction,
  outcome: Outcome,
  beganAt: Instant,
  endedAt: Instant,
): void {
  runStep.edit.attempts.push({
    step: runStep.key,
    number: runStep.seen?.attempts ?? 1,
    action,
    beganAt,
    endedAt,
    outcome,
  });
  runStep.report(false);
}

/** Hands the step's current attempt to the executor. Doing so again is harmless. */
export function sendAttempt(runStep: RunStep): void {
  const { run, decision, runStart, now } = runStep.edit;
  const { action, stamp, attempts = 1, sentAt = now, wait, released } = runStep.state;
  if (!action || !stamp) return;
  const expiry = expiryOf(runStep);
  const notAfter = Math.min((expiry.ok ? expiry.value?.at : undefined) ?? Infinity, run.deadline?.dueAt ?? Infinity);
  const attempt: Attempt = {
    workspace: decision.workspace.name,
    workflow: run.workflow,
    run: run.id,
    step: runStep.key,
    number: attempts,
    batch: stamp.batch,
    index: stamp.index,
    actionId: action.id,
    request: isOutbound(action.request.kind) ? action.request : { kind: 'permit' },
    dueAt: sentAt - (wait?.latenessMs ?? 0),
    switches: switchesOf(runStep),
    notAfter: notAfter === Infinity ? undefined : notAfter,
    throttle: action.throttle,
    awaited: runStep.lineage.some(({ seen }) => seen?.lock) || undefined,
    released,
    ...traceOf(runStart.event),
  };
  decision.changeSet.attempts.push(attempt);
  // A withdrawal is kept for a limited time, so it is renewed with the attempt.
  if (run.ended) decision.changeSet.withdrawals.push({ workspace: attempt.workspace, run: run.id, step: runStep.key });
  arm(runStep, 'attempt', now + Math.min(RESEND.maxMs, Math.max(RESEND.minMs, now - sentAt)));
}

export function startAttempt(runStep: RunStep): void {
  const { state, edit } = runStep;
  state.attempts = (state.attempts ?? 0) + 1;
  state.sentAt = edit.now;
  state.stamp = { batch: edit.decision.environment.batch, index: edit.decision.changeSet.attempts.length };
  edit.run.busy += 1;
  sendAttempt(runStep);
}

/** Gives the reason if that answer fails the step. */
function takeSampleAnswer(runStep: RunStep, action: PreparedAction): Note | undefined {
  const answer = isOutbound(action.request.kind) ? sampleAnswer(runStep.edit, runStep.step.id) : undefined;
  if (!answer) return undefined;
  runStep.note({ code: 'test_sample_answer', message: `Nothing was sent. The sample answers ${answer.status}.` });
  keepOutput(runStep, () => outputOf(answer));
  return failureOf(answer, action, runStep.state);
}

/** Does an action that needs no executor, or in a test, only shows what it would do. */
export function performHere(runStep: RunStep, action: PreparedAction): void {
  const { run, now } = runStep.edit;
  const { request } = action;
  const definition = actionOf(request.kind);
  const effect: Effect = definition.callsOut ? { kind: 'none' } : definition.effect(request);
  const failure = bringAbout(runStep, action.id, effect);
  if (failure) return failStep(runStep, failure);
  const onlyRendered = run.test && (!run.test.send || effect.kind === 'set');
  recordAttempt(runStep, action, { kind: onlyRendered ? 'rendered' : 'done' }, now, now);
  const refusal = takeSampleAnswer(runStep, action);
  if (refusal) failStep(runStep, refusal);
  else endStep(runStep, 'completed');
}

export function startAction(runStep: RunStep, body: Body & { kind: 'action' }, at: Instant): void {
  const { test } = runStep.edit.run;
  if (!passesPauses(runStep) || !passesCap(runStep, at)) return;
  const prepared = prepare(runStep, body);
  if (!prepared.ok) return failStep(runStep, prepared);
  const action = prepared.value;
  const needsExecutor = (isOutbound(action.request.kind) || action.throttle) && (!test || test.send);
  if (!needsExecutor) return performHere(runStep, action);
  runStep.state.action = action;
  startAttempt(runStep);
}
