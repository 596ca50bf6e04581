import { LIMITS, type OutboundRequest, type RetryPolicy, type Throttle } from '@morrow/contracts';
import type { Timing } from '@morrow/time';
import { z } from 'zod';
import { emailSchema, httpSchema, kafkaSchema, retrySchema, text, throttleSchema } from './action.schema.js';
import { compileAction } from './actions/action.js';
import { compileRetry, compileThrottle } from './actions/pacing.js';
import type { Expression, Scope } from './compiled.js';
import { Compilation, Location } from './location.js';
import { toProblem, type CheckOptions, type Rejected } from './problem.js';
import { readShape } from './shape.js';
import { waitOf } from './wait.js';
import { waitSchema } from './workflow.schema.js';

const KINDS = ['http', 'email', 'kafka'] as const;
const NO_STEPS = new Set<string>();

export const callSchema = z
  .strictObject({
    delay: waitSchema.describe('When to act: a timing, or just a duration'),
    http: httpSchema.omit({ allowHosts: true }).optional(),
    email: emailSchema.optional(),
    kafka: kafkaSchema.optional(),
    retry: retrySchema.optional(),
    throttle: throttleSchema.extend({ key: text.describe('Shared in the workspace') }).optional(),
  })
  .meta({
    id: 'LaterCall',
    description: 'One action and its time. All text is sent as it stands: there are no tokens.',
  });

export interface PreparedCall {
  ok: true;
  /** Not yet read: resolving it may still refuse it. */
  timing: Timing;
  request: OutboundRequest;
  retry: RetryPolicy;
  throttle?: Throttle;
}

/** Without tokens every expression is a constant, whose failure was reported as it was compiled. */
function constant<T>(expression: Expression<T> | undefined): T | undefined {
  const result = expression?.evaluate({} as Scope);
  return result?.ok ? result.value : undefined;
}

/** Turns the body of `PUT /v1/later/{key}` into a request. */
export function prepareCall(value: unknown, options: CheckOptions = {}): PreparedCall | Rejected {
  const shaped = readShape(callSchema, value, LIMITS.renderedBytes);
  if (!shaped.ok) return { ok: false, errors: shaped.findings.map(toProblem) };
  const call = shaped.value;
  const location = new Location(new Compilation(options, NO_STEPS, true));
  const [kind, another] = KINDS.filter((key) => call[key]);
  if (!kind || another) location.report('conflict', 'A call has exactly one of "http", "email" and "kafka".');
  const { queue, ...timing } = waitOf(call.delay);
  if (queue)
    location.at('delay', 'queue').report('misplaced', 'A call cannot be in a queue. Pace calls with "throttle".');
  if ((timing.for === undefined) === (timing.until === undefined)) {
    location.at('delay').report('conflict', 'A timing needs exactly one of "for" and "until".');
  }
  const request = constant(kind && compileAction(location, kind, call)) as OutboundRequest;
  const retry = compileRetry(location.at('retry'), call.retry);
  const throttle = constant(call.throttle && compileThrottle(location.at('throttle'), call.throttle, ''));
  const { findings } = location.compilation;
  if (findings.length > 0) return { ok: false, errors: findings.map(toProblem) };
  return { ok: true, timing, request, retry, ...(throttle && { throttle }) };
}
