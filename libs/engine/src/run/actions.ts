import {
  type Attempt,
  LIMITS,
  type LocalRequest,
  type MorrowEvent,
  type Note,
  type OutboundRequest,
  type Outcome,
  type PreparedAction,
} from '@morrow/contracts';
import { formatInstant, type Instant } from '@morrow/time';
import { type Body, countSent, type Evaluated } from '@morrow/workflow';
import { changeSubject, mergeAttributes } from '../subjects.js';
import { arm } from './alarms.js';
import { expiryOf } from './expiry.js';
import { switchesOf } from './gates.js';
import type { Place } from './place.js';
import { scopeOf } from './scope.js';
import { endStep, failStep } from './step-end.js';

/** An unanswered attempt is sent again after as long as it has been out, within these bounds. */
const RESEND = { minMs: 30_000, maxMs: 3_600_000 };

export const isOutbound = (request: PreparedAction['request']): request is OutboundRequest =>
  request.kind === 'http' || request.kind === 'email' || request.kind === 'kafka';

/** The W3C trace context that an event came with, which goes on with all that its run sends. */
function traceOf({ extensions: { traceparent, tracestate } = {} }: MorrowEvent): Record<string, string> | undefined {
  if (typeof traceparent !== 'string') return undefined;
  return typeof tracestate === 'string' ? { traceparent, tracestate } : { traceparent };
}

function prepare(place: Place, body: Body & { kind: 'action' }): Evaluated<PreparedAction> {
  const { run, origin } = place.turn;
  const scope = scopeOf(place);
  const request = body.request.evaluate(scope);
  if (!request.ok) return request;
  for (const part of Object.values(request.value)) if (typeof part === 'string') countSent(part.length);
  const throttle = body.throttle?.evaluate(scope);
  if (throttle && !throttle.ok) return throttle;
  const replayed = origin.definition?.kind === 'call' ? origin.definition.action.id : undefined;
  const id = replayed ?? ['msg', run.id, place.step.ordinal, ...place.indexes].join('_');
  const retry = isOutbound(request.value) ? body.retry : undefined;
  return { ok: true, value: { id, request: request.value, retry, throttle: throttle?.value } };
}

function setAttributes({ turn }: Place, attributes: string): Note | undefined {
  const { run, decision } = turn;
  if (run.subject === undefined) return { code: 'missing_value', message: 'The run has no subject to set.' };
  if (!run.test) return changeSubject(decision, run.subject, { merge: attributes });
  run.test.attributes = mergeAttributes(
    run.test.attributes ?? decision.shelves.subjects().get(run.subject),
    attributes,
  );
  return undefined;
}

function emit({ turn }: Place, id: string, request: LocalRequest & { kind: 'emit' }): Note | undefined {
  const { run, decision, origin } = turn;
  const { type, subject, data } = request;
  const depth = (run.depth ?? 0) + 1;
  if (depth > LIMITS.emitDepth) {
    return { code: 'too_deep', message: `A chain of emitted events may be ${LIMITS.emitDepth} deep at most.` };
  }
  if (Buffer.byteLength(data) > LIMITS.eventBytes) {
    return { code: 'too_large', message: `An event may be ${LIMITS.eventBytes / 1024} KiB at most.` };
  }
  if (run.test && !run.test.send) return undefined;
  const at = Math.max(turn.now, run.startedAt);
  const extensions = traceOf(origin.event);
  const source = `morrow/workflows/${run.workflow}`;
  decision.raise({ id, source, type, subject, time: formatInstant(at), data, extensions }, at, depth);
  return undefined;
}

export function recordAttempt(
  place: Place,
  action: PreparedAction,
  outcome: Outcome,
  beganAt: Instant,
  endedAt: Instant,
): void {
  place.turn.attempts.push({ step: place.key, number: place.seen?.attempts ?? 1, action, beganAt, endedAt, outcome });
  place.report(false);
}

/** Hands the step's current attempt to the executor. Doing so again is harmless. */
export function sendAttempt(place: Place): void {
  const { run, decision, origin, now } = place.turn;
  const { action, stamp, attempts = 1, sentAt = now, wait } = place.state;
  if (!action || !stamp) return;
  const expiry = expiryOf(place);
  const notAfter = Math.min((expiry.ok ? expiry.value?.at : undefined) ?? Infinity, run.deadline?.dueAt ?? Infinity);
  const attempt: Attempt = {
    workspace: decision.workspace.name,
    workflow: run.workflow,
    run: run.id,
    step: place.key,
    number: attempts,
    batch: stamp.batch,
    index: stamp.index,
    actionId: action.id,
    request: isOutbound(action.request) ? action.request : { kind: 'permit' },
    dueAt: sentAt - (wait?.latenessMs ?? 0),
    switches: switchesOf(place),
    notAfter: notAfter === Infinity ? undefined : notAfter,
    throttle: action.throttle,
    awaited: place.lineage.some(({ seen }) => seen?.lock) || undefined,
    ...traceOf(origin.event),
  };
  decision.draft.attempts.push(attempt);
  // A withdrawal is kept for a limited time, so it is renewed with the attempt.
  if (run.ended) decision.draft.withdrawals.push({ workspace: attempt.workspace, run: run.id, step: place.key });
  arm(place, 'attempt', now + Math.min(RESEND.maxMs, Math.max(RESEND.minMs, now - sentAt)));
}

export function startAttempt(place: Place): void {
  const { state, turn } = place;
  state.attempts = (state.attempts ?? 0) + 1;
  state.sentAt = turn.now;
  state.stamp = { batch: turn.decision.environment.batch, index: turn.decision.draft.attempts.length };
  turn.run.busy += 1;
  sendAttempt(place);
}

/** Does an action that needs no executor, or in a test, only shows what it would do. */
export function performHere(place: Place, action: PreparedAction): void {
  const { run, now } = place.turn;
  const { request } = action;
  let failure: Note | undefined;
  if (request.kind === 'set') failure = setAttributes(place, request.attributes);
  if (request.kind === 'emit') failure = emit(place, action.id, request);
  if (failure) return failStep(place, failure);
  const onlyRendered = run.test && (!run.test.send || request.kind === 'set');
  recordAttempt(place, action, { kind: onlyRendered ? 'rendered' : 'done' }, now, now);
  endStep(place, 'completed');
}

export function startAction(place: Place, body: Body & { kind: 'action' }): void {
  const { test } = place.turn.run;
  const prepared = prepare(place, body);
  if (!prepared.ok) return failStep(place, prepared);
  const action = prepared.value;
  const needsExecutor = (isOutbound(action.request) || action.throttle) && (!test || test.send);
  if (!needsExecutor) return performHere(place, action);
  place.state.action = action;
  startAttempt(place);
}
