import { eventKeys, groupBy } from '@morrow/contracts';
import { statement, writeRows, type Queryable } from '@morrow/database';
import type { Instant } from '@morrow/time';
import { findLines, type Place } from './pages.store.js';

export interface RemovedRun {
  workflow: string;
  eventId: string;
  startedAt: Instant;
}

const hasRun = (runs: string): string => `exists (
  select from ${runs} r
  where hashtextextended(event_id, 0) = hashtextextended(wanted, 0) and r.workspace || '' = $1 and r.status || '' is not null)`;

const WITHOUT_RUNS = `
  select wanted as id from unnest($2::text[]) wanted where not ${hasRun('resolver.runs')} and not ${hasRun('log.runs')}`;

/** A line is emptied, so that the others of its page keep their places. */
const EMPTY_LINES = statement(
  'events.empty-lines',
  `update log.event_pages set lines = (
     select string_agg(case when n - 1 = any(places::int[]) then '' else line end, E'\\n' order by n)
     from string_to_table(lines, E'\\n') with ordinality u (line, n))
   from unnest($1::bigint[], $2::text[]) emptied (page, places)
   where workspace = $3 and position = page and lines <> ''`,
);

export async function removeLines(db: Queryable, workspace: string, places: readonly Place[]): Promise<void> {
  const pages = [...groupBy(places, ({ position }) => position)];
  const rows = pages.map(([position, lines]) => [position, `{${lines.map(({ line }) => line).join()}}`]);
  await writeRows(db, EMPTY_LINES, rows, workspace);
}

/** Removes the events that started these runs, which are gone, unless another run of theirs is left. */
export async function removeEventsOf(db: Queryable, workspace: string, runs: readonly RemovedRun[]): Promise<void> {
  const eventIds = [...new Set(runs.map(({ eventId }) => eventId))];
  const ids = new Set((await db.query<{ id: string }>(WITHOUT_RUNS, [workspace, eventIds])).map(({ id }) => id));
  if (ids.size === 0) return;
  const workflows = new Set(runs.map(({ workflow }) => workflow));
  const starts = runs.map(({ startedAt }) => startedAt);
  // A search for many keys reads whole segments, and a clearing makes one for each page of its runs.
  const period = ids.size > 1 ? { from: Math.min(...starts), to: Math.max(...starts) + 1 } : {};
  const anyOf = [...ids].flatMap((id) => eventKeys({ id }));
  const [places, starters] = [[] as (Place & { identity: string })[], new Set<string>()];
  for await (const { event, effects, position, line } of findLines(db, { workspace, anyOf, ...period })) {
    if (!ids.has(event.id)) continue;
    // Another source may have used the same id.
    const identity = `${event.id}\0${event.source}`;
    places.push({ position, line, identity });
    if (effects.some(({ code, workflow = '' }) => (code === 'started' || code === 'failed') && workflows.has(workflow)))
      starters.add(identity);
  }
  await removeLines(
    db,
    workspace,
    places.filter(({ identity }) => starters.has(identity)),
  );
}
