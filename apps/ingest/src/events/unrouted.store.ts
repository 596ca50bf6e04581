import { acceptanceId, ADD_EVENT_PAGES, eventPages, linesOf, UNROUTED, type EventLine } from '@morrow/contracts';
import { statement, writeRows, type Tx } from '@morrow/database';
import type { Instant } from '@morrow/time';

/** What one process has seen in a workspace since it last wrote. */
export interface Unrouted {
  /** Oldest first. */
  lines: EventLine[];
  /** The empty type stands for all that found no room. */
  counts: Map<string, { count: number; lastAt: Instant }>;
  /** The latest acceptance of an event that is counted and not kept whole. */
  lostThrough: Instant;
}

const ADD_PAGES = statement('events.add-unrouted', ADD_EVENT_PAGES);

const NOTE_LOSS = statement(
  'events.note-loss',
  `insert into log.unrouted_losses as old values ($1, $2)
   on conflict (workspace) do update set through = excluded.through where old.through < excluded.through`,
);

const READ_SINCE = statement(
  'events.read-unrouted',
  `select lines, unrouted from log.event_pages where workspace = $1 and unrouted is not null and last_at >= $2`,
);

const COUNT = statement(
  'events.count-unrouted',
  `with known as (select type from log.unrouted_types where workspace = $4 and type <> ''),
   given as (select *, type = '' or type in (select type from known) as has_row
             from unnest($1::text[], $2::bigint[], $3::bigint[]) u (type, count, last_at)),
   placed as (select *, row_number() over (partition by has_row order by count desc) as place from given)
   insert into log.unrouted_types as old (workspace, type, count, last_at)
   select $4, case when has_row or place + (select count(*) from known) <= ${UNROUTED.types} then type else '' end,
          sum(count), max(last_at)
   from placed group by 2
   on conflict (workspace, type) do update
     set count = old.count + excluded.count, last_at = greatest(old.last_at, excluded.last_at)`,
);

/** Makes room for $2 more. The loss is taken to reach the end of a page that is kept in part. */
const TRIM = statement(
  'events.trim-unrouted',
  `with over as (
     select * from (
       select position, last_at, unrouted,
              ${UNROUTED.events} - $2::int + unrouted - sum(unrouted) over (order by position desc) as room
       from log.event_pages where workspace = $1 and unrouted is not null) pages
     where room < unrouted),
   gone as (delete from log.event_pages where workspace = $1 and position = any(array(select position from over where room <= 0))),
   cut as (update log.event_pages set unrouted = (select room from over where room > 0)
           where workspace = $1 and position = (select position from over where room > 0))
   update log.unrouted_losses set through = (select max(last_at) from over)
   where workspace = $1 and through < (select max(last_at) from over)`,
);

export async function storeUnrouted(tx: Tx, workspace: string, unrouted: Unrouted, now: Instant): Promise<void> {
  const { lines, counts, lostThrough } = unrouted;
  const since = Math.min(...lines.map(({ record, acceptedAt }) => (record ? 0 : acceptedAt)));
  const [, pages] = await Promise.all([
    tx.query(NOTE_LOSS, [workspace, lostThrough]),
    tx.query<Parameters<typeof linesOf>[0]>(READ_SINCE, [workspace, since]),
  ]);
  // Kafka may hand over a record again.
  const known = new Set(pages.flatMap(linesOf).map((text) => text && acceptanceId(JSON.parse(text) as EventLine)));
  const fresh = lines.filter((line) => {
    const isRepeat = known.size === known.add(acceptanceId(line)).size;
    const counted = isRepeat && (counts.get(line.event.type) ?? counts.get(''));
    if (counted) counted.count -= 1;
    return !isRepeat;
  });
  const rows = [...counts].map(([type, { count, lastAt }]) => [type, count, lastAt]);
  await writeRows(tx, COUNT, rows, workspace);
  tx.beforeCommit(() =>
    Promise.all([
      tx.query(TRIM, [workspace, fresh.length]),
      writeRows(tx, ADD_PAGES, eventPages(workspace, fresh, true), now),
    ]),
  );
}
