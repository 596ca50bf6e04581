import type { Note, Outcome, PreparedAction } from '@morrow/contracts';
import { stringifyJson } from '@morrow/json';
import { actionOf, bodyValue } from '@morrow/workflow';
import type { StepState } from '../../state/run.js';

export function outputOf(outcome: Outcome): string | undefined {
  if (outcome.kind === 'done') return outcome.output;
  if (outcome.kind !== 'answered') return undefined;
  const { status, headers, body, cut } = outcome;
  const declared = /json/i.test(headers['content-type'] ?? '') || /^\s*[[{]/.test(body);
  return stringifyJson({ status, headers, body: declared && !cut ? bodyValue(body) : body });
}

/** Nothing when the attempt succeeded. */
export function failureOf(
  outcome: Outcome,
  { request, retry }: PreparedAction,
  { unsettled }: StepState,
): (Note & { retryable: boolean }) | undefined {
  if (outcome.kind === 'error') return outcome;
  if (outcome.kind !== 'answered') return undefined;
  const { status } = outcome;
  const definition = actionOf(request.kind);
  const isNamed = retry?.on?.includes(status) === true;
  if (!isNamed && ((status >= 200 && status < 300) || (definition.callsOut && definition.accepts?.(request, status))))
    return undefined;
  // A receiver that honours Idempotency-Key answers 409 while it is still at work on the same key.
  const retryable =
    isNamed || status === 408 || status === 429 || status >= 500 || (status === 409 && unsettled === true);
  return { code: 'rejected', message: `The endpoint answered ${status}.`, retryable };
}
