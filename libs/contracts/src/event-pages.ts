import type { EventLine } from './event-log.js';
import type { MorrowEvent } from './event.js';

/** Postgres compresses a page as a whole. Its keys, up to five for a line, must fit in its row. */
const PAGE = { characters: 64 * 1024, lines: 250 };

/** Takes the columns of `eventPages`, and then the present. Those who follow the log wait for its commit, so that should come at once. */
export const ADD_EVENT_PAGES =
  'select log.add_event_pages($1::text[], $2::bigint[], $3::bigint[], $4::int[], $5::text[], $6::text[], $7)';

export type EventNames = Partial<Pick<MorrowEvent, 'id' | 'subject' | 'type' | 'source'>>;

/** These hashes are stored. */
export function eventHash(text: string, seed: number): number {
  let hash = Math.imul(seed + 1, 0x9e3779b1);
  for (let index = 0; index < text.length; index++) {
    hash = Math.imul(hash ^ text.charCodeAt(index), 0x5bd1e995);
    hash ^= hash >>> 15;
  }
  return hash;
}

/** The keys under which events with these names are found, the rarest first. */
export function eventKeys({ id, subject, type, source }: EventNames): number[] {
  const keys: number[] = [];
  if (id) keys.push(eventHash(id, 1));
  if (subject) keys.push(eventHash(subject, 2));
  if (type && source) keys.push(eventHash(source, eventHash(type, 3)));
  if (type) keys.push(eventHash(type, 3));
  if (source) keys.push(eventHash(source, 4));
  return keys;
}

class EventPage {
  private readonly lines: string[] = [];
  private readonly keys = new Set<number>();
  private size = 0;
  private firstAt = Infinity;
  private lastAt = 0;

  get isFull(): boolean {
    return this.size > PAGE.characters || this.lines.length === PAGE.lines;
  }

  add(line: EventLine): void {
    const text = JSON.stringify(line);
    this.lines.push(text);
    this.size += text.length;
    this.firstAt = Math.min(this.firstAt, line.acceptedAt);
    this.lastAt = Math.max(this.lastAt, line.acceptedAt);
    for (const key of eventKeys(line.event)) this.keys.add(key);
  }

  row(workspace: string, areUnrouted: boolean): unknown[] {
    const { firstAt, lastAt, keys, lines } = this;
    return [workspace, firstAt, lastAt, areUnrouted ? lines.length : null, `{${[...keys].join()}}`, lines.join('\n')];
  }
}

/** The rows that hold a workspace's lines. */
export function eventPages(workspace: string, lines: Iterable<EventLine>, areUnrouted = false): unknown[][] {
  const pages: EventPage[] = [];
  for (const line of lines) {
    if (pages.at(-1)?.isFull !== false) pages.push(new EventPage());
    pages.at(-1)?.add(line);
  }
  return pages.map((page) => page.row(workspace, areUnrouted));
}

/** A page's lines by their place in it. One that was deleted, or is no longer kept, is empty. */
export function linesOf({ lines, unrouted }: { lines: string; unrouted: number | null }): string[] {
  const all = lines.split('\n');
  return unrouted === null ? all : all.fill('', 0, all.length - unrouted);
}
