import type { AcceptedEvents, InputOf, Morrow } from '@morrow/client';

/** Sends JSON as it was written, so no number is rounded on the way. Every event must have an id, since this retries. */
export function postEvents(morrow: Morrow, json: string): Promise<AcceptedEvents> {
  const verbatim: unknown = { body: json, contentType: 'application/json', repeatable: true };
  return morrow.request('POST /v1/events', verbatim as InputOf<'POST /v1/events'>);
}
