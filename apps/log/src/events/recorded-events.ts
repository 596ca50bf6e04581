import type { Acceptance, EventLine, MorrowEvent } from '@morrow/contracts';
import type { Queryable } from '@morrow/database';
import { EVENTS } from '@morrow/engine';
import type { Instant } from '@morrow/time';
import { readCollection } from '../history/collections.store.js';
import { findLines } from './pages.store.js';

const PAGE = { events: 1000, characters: 4 * 1024 * 1024 };

/** Its data is empty if that is not kept. */
export async function wholeEventOf(db: Queryable, workspace: string, { event }: EventLine): Promise<MorrowEvent> {
  const { shared, ...head } = event;
  const [entry] = shared === undefined ? [] : await readCollection(db, workspace, EVENTS, shared);
  return entry ? { ...head, data: entry[1] } : head;
}

/**
 * The events that a workspace accepted from one instant until before another, unmasked, a page at a time and in the order in
 * which they were recorded. Duplicates are left out, and so are events whose data is not kept.
 */
export async function* recordedEvents(
  db: Queryable,
  workspace: string,
  period: { from: Instant; to: Instant },
): AsyncGenerator<Acceptance[]> {
  // Only the ids of events that were routed are checked as they arrive.
  const unrouted = new Set<string>();
  let [page, size] = [[] as Acceptance[], 0];
  for await (const line of findLines(db, { workspace, ...period })) {
    const { acceptedAt, sequence, depth } = line;
    const identity = `${line.event.id}\0${line.event.source}`;
    if (line.part === 'later' || unrouted.has(identity)) continue;
    const event = await wholeEventOf(db, workspace, line);
    // A duplicate has none.
    if (!event.data) continue;
    if (line.isUnrouted) unrouted.add(identity);
    page.push({ event, acceptedAt, sequence, depth });
    if ((size += event.data.length) < PAGE.characters && page.length < PAGE.events) continue;
    yield page;
    [page, size] = [[], 0];
  }
  if (page.length > 0) yield page;
}

/** From this instant on, every event that no workflow cared for is kept. Undefined if none has had to make room. */
export async function unroutedCompleteFrom(db: Queryable, workspace: string): Promise<Instant | undefined> {
  const sql = 'select through from log.unrouted_losses where workspace = $1 and through > 0';
  const [loss] = await db.query<{ through: Instant }>(sql, [workspace]);
  return loss && loss.through + 1;
}

/** The commonest first. The empty type stands for those that found no room. */
export const unroutedCounts = (
  db: Queryable,
  workspace: string,
): Promise<{ type: string; count: number; lastAt: Instant }[]> =>
  db.query(
    'select type, count, last_at as "lastAt" from log.unrouted_types where workspace = $1 order by count desc, type',
    [workspace],
  );
