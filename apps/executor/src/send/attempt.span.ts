import type { Attempt, Outcome } from '@morrow/contracts';
import type { SpanAttributes, Tracer } from '@morrow/service';

/** Sends an attempt inside a span of its event's trace, and has the request name that span. */
export async function inSpan(
  tracer: Tracer,
  attempt: Attempt,
  shown: SpanAttributes | undefined,
  send: (attempt: Attempt) => Promise<Outcome>,
): Promise<Outcome> {
  const { request } = attempt;
  const span = tracer.start(`attempt ${request.kind}`, 'client', attempt.traceparent, {
    'morrow.workspace': attempt.workspace,
    'morrow.workflow': attempt.switches?.workflow,
    'morrow.run': attempt.run,
    'morrow.step': attempt.step,
    'morrow.action': attempt.actionId,
    'morrow.attempt': attempt.number,
    ...shown,
  });
  const outcome = await send({ ...attempt, traceparent: span.traceparent });
  if (outcome.kind === 'answered') {
    const { status } = outcome;
    span.end(status >= 300 ? String(status) : undefined, { 'http.response.status_code': status });
  } else {
    span.end(outcome.kind === 'error' ? outcome.code : undefined);
  }
  return outcome;
}
