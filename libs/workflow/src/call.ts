import { LIMITS, type ActionRequest, type RetryPolicy, type Throttle } from '@morrow/contracts';
import { scheduleSchema, type Schedule, type Timing } from '@morrow/time';
import { z } from 'zod';
import { compileAction } from './actions/compile.js';
import { literalHttpSchema } from './actions/http.action.js';
import { ACTIONS, OUTBOUND_KINDS, type OutboundKind } from './actions/index.js';
import { compileRetry, compileThrottle, retrySchema, throttleSchema } from './actions/pacing.js';
import { quote } from './document/failure.js';
import { optionalMembers, text } from './document/fields.js';
import { toProblem, type CheckOptions, type Rejected } from './document/problem.js';
import { readShape } from './document/shape.js';
import { listed } from './document/words.js';
import type { Expression, Scope } from './expressions/expression.js';
import { TEMPLATES } from './expressions/liquid/templates.js';
import { Compilation, Location } from './expressions/location.js';
import { waitOf, waitSchema, type WaitDocument } from './steps/wait.schema.js';

const OUTBOUND = Object.fromEntries(OUTBOUND_KINDS.map((kind) => [kind, ACTIONS[kind]])) as Pick<
  typeof ACTIONS,
  OutboundKind
>;
const ONE_OF = listed(OUTBOUND_KINDS.map(quote), 'and');
const NO_STEPS = new Set<string>();

export const callSchema = z
  .strictObject({
    delay: waitSchema.optional().describe('When to act: a timing, or just a duration'),
    schedule: scheduleSchema.optional().describe('In place of `delay`: act at each of its ticks'),
    ...optionalMembers(OUTBOUND),
    http: literalHttpSchema.optional(),
    retry: retrySchema.optional(),
    throttle: throttleSchema.extend({ key: text.describe('Shared in the workspace') }).optional(),
  })
  .meta({
    id: 'LaterCall',
    description: 'One action and its time. All text is sent as it stands: there are no tokens.',
  });

export interface PreparedCall {
  ok: true;
  /** A call has one of these two. It is not yet read, and may still be refused. */
  timing?: Timing;
  schedule?: Schedule;
  request: ActionRequest;
  retry: RetryPolicy;
  throttle?: Throttle;
}

/** Without tokens every expression is a constant, whose failure was reported as it was compiled. */
function constant<T>(expression: Expression<T> | undefined): T | undefined {
  const result = expression?.evaluate({} as Scope);
  return result?.ok ? result.value : undefined;
}

function timingOf(location: Location, delay: WaitDocument): Timing {
  const { queue, ...timing } = waitOf(delay);
  if (queue) location.at('queue').report('misplaced', 'A call cannot be in a queue. Pace calls with "throttle".');
  if ((timing.for === undefined) === (timing.until === undefined))
    location.report('conflict', 'A timing needs exactly one of "for" and "until".');
  return timing;
}

/** Turns the body of `PUT /v1/later/{key}` into a request. */
export function prepareCall(value: unknown, options: CheckOptions = {}): PreparedCall | Rejected {
  const shaped = readShape(callSchema, value, LIMITS.renderedBytes);
  if (!shaped.ok) return { ok: false, errors: shaped.findings.map(toProblem) };
  const call = shaped.value;
  const location = new Location(new Compilation(TEMPLATES, options, NO_STEPS, true));
  const [kind, another] = OUTBOUND_KINDS.filter((key) => call[key]);
  if (!kind || another) location.report('conflict', `A call has exactly one of ${ONE_OF}.`);
  const { delay, schedule } = call;
  if (delay === undefined && !schedule) location.at('delay').report('required', 'A call needs "delay" or "schedule".');
  if (delay !== undefined && schedule) location.report('conflict', 'A call has only one of "delay" and "schedule".');
  const timing = delay === undefined ? undefined : timingOf(location.at('delay'), delay);
  const request = constant(kind && compileAction(location, kind, call[kind])) as ActionRequest;
  const retry = compileRetry(location.at('retry'), call.retry, call.http);
  const throttle = constant(call.throttle && compileThrottle(location.at('throttle'), call.throttle, ''));
  const { findings } = location.compilation;
  if (findings.length > 0) return { ok: false, errors: findings.map(toProblem) };
  return { ok: true, timing, schedule, request, retry, ...(throttle && { throttle }) };
}
