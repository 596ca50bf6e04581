import type { RetryPolicy, Throttle } from '@morrow/contracts';
import { durationSchema } from '@morrow/time';
import { z } from 'zod';
import { text } from '../document/fields.js';
import { fixedMs } from '../expressions/duration.js';
import type { Expression } from '../expressions/expression.js';
import type { Location } from '../expressions/location.js';

const status = z.int().min(200).max(599);

export const retrySchema = z
  .strictObject({
    attempts: z.int().min(1).max(100).optional().describe('How many in all, the first included; 8 unless given'),
    backoff: durationSchema.optional().describe('The wait after the first attempt'),
    factor: z.number().min(1).max(100).optional().describe('How much longer each further wait is'),
    jitter: z.boolean().optional().describe('Spreads the waits; on unless false'),
    on: z
      .union([status, z.array(status).max(100)])
      .optional()
      .describe('HTTP statuses to retry besides the usual'),
  })
  .describe('How often a failed action is tried; by default 8 attempts over about a day');

export const throttleSchema = z
  .strictObject({
    key: text.optional().describe("Shared in the workspace; the step's own unless given"),
    limit: z.int().min(1).max(1_000_000),
    per: durationSchema,
  })
  .describe('Lets at most "limit" attempts begin in any span of "per"');

type RetryDocument = z.infer<typeof retrySchema>;
type ThrottleDocument = z.infer<typeof throttleSchema>;

/** Seven waits, from 5 seconds to 22 hours. */
export const DEFAULT_RETRY: RetryPolicy = Object.freeze({ attempts: 8, backoffMs: 5000, factor: 5, jitter: true });

const DAY_MS = 86_400_000;
const LONGEST_BACKOFF_MS = 3653 * DAY_MS;

/** More attempts than the default are spread over the same day or so, not over years. */
function defaultFactor(attempts: number): number {
  if (attempts <= DEFAULT_RETRY.attempts) return DEFAULT_RETRY.factor;
  let factor = DEFAULT_RETRY.factor;
  const total = (): number => (DEFAULT_RETRY.backoffMs * (factor ** (attempts - 1) - 1)) / (factor - 1);
  while (total() > 1.15 * DAY_MS) factor = 1 + (factor - 1) * 0.98;
  return Number(factor.toFixed(3));
}

/** `http` is the action, if that is its kind. */
export function compileRetry(
  location: Location,
  retry?: RetryDocument,
  http?: { accept?: number | number[] },
): RetryPolicy {
  if (!retry) return DEFAULT_RETRY;
  const { attempts = DEFAULT_RETRY.attempts, jitter = true } = retry;
  const on = retry.on === undefined ? undefined : [retry.on].flat();
  const accepted = on?.find((each) => [http?.accept].flat().includes(each));
  if (on && !http) location.at('on').report('misplaced', 'Only an http action has statuses to retry on.');
  if (accepted) location.at('on').report('conflict', `The status ${accepted} cannot be both accepted and retried.`);
  const backoffMs = fixedMs(location.at('backoff'), retry.backoff) ?? DEFAULT_RETRY.backoffMs;
  const factor = retry.factor ?? (retry.backoff === undefined ? defaultFactor(attempts) : 2);
  if (backoffMs * factor ** (attempts - 2) > LONGEST_BACKOFF_MS) {
    location.report(
      'too_far',
      'The last attempt would wait more than 10 years. Use fewer attempts or a smaller factor.',
    );
  }
  return { attempts, backoffMs, factor, jitter, ...(on && { on }) };
}

export function compileThrottle(
  location: Location,
  { key, limit, per }: ThrottleDocument,
  ownKey: string,
): Expression<Throttle> {
  const perMs = fixedMs(location.at('per'), per) ?? 1;
  return location.at('key').expression((inner) => {
    const render = inner.compile.key(inner, key ?? ownKey, 'throttle key');
    return (scope) => ({ key: render(scope), limit, perMs });
  });
}
