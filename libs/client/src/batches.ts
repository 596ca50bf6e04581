import { newId } from '@morrow/contracts';
import type { NewEvent } from './api.generated.js';
import { stringifyJson } from './json.js';

const MOST_EVENTS = 1000;
/** A fifth of what the server takes, and as much as proxies commonly let through. */
const MOST_BYTES = 1_000_000;

export type Events = Iterable<NewEvent> | AsyncIterable<NewEvent>;

export interface Batch {
  events: NewEvent[];
  text: string;
}

/** The id is given before the first try, so that a second try is recognised. The server takes "" for no id. */
export const identified = (event: NewEvent): NewEvent =>
  (event.id ?? '') === '' ? { ...event, id: newId(Date.now()).replaceAll('-', '') } : event;

export async function* batchesOf(source: Events): AsyncGenerator<Batch> {
  const encoder = new TextEncoder();
  let events: NewEvent[] = [];
  let texts: string[] = [];
  let bytes = 1;
  const take = (): Batch => {
    const batch = { events, text: `[${texts.join(',')}]` };
    [events, texts, bytes] = [[], [], 1];
    return batch;
  };
  for await (const given of source) {
    const event = identified(given);
    const text = stringifyJson(event);
    const size = encoder.encode(text).length + 1;
    if (events.length > 0 && bytes + size > MOST_BYTES) yield take();
    events.push(event);
    texts.push(text);
    bytes += size;
    if (events.length === MOST_EVENTS) yield take();
  }
  if (events.length > 0) yield take();
}
