import type { MorrowEvent } from '@morrow/contracts';
import type { Span, Tracer } from '@morrow/service';

/** Call it before routing: an event that came with no trace is given this span's, which its attempts then join. */
export function startAcceptance(tracer: Tracer, workspace: string, event: MorrowEvent): Span {
  const span = tracer.start('accept event', 'consumer', event.extensions?.traceparent?.toString(), {
    'morrow.workspace': workspace,
    'cloudevents.event_id': event.id,
    'cloudevents.event_type': event.type,
  });
  if (span.isRoot) event.extensions = { ...event.extensions, traceparent: span.traceparent };
  return span;
}

export function endAcceptances(spans: readonly Span[] | undefined, accepted: boolean): void {
  for (const span of spans ?? []) span.end(accepted ? undefined : 'not_accepted');
}
