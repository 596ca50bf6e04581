import type { Database, Queryable } from '@morrow/database';
import { BUCKET_MASK } from './pages.store.js';
import { outlastWriters } from './writers.store.js';

/** A search reads up to this many keys from pages, and one row for each further so many. */
export const KEYS_IN_A_SEGMENT = 32_768;

const FIRST_UNFILED = '(select coalesce(max(last), 0) + 1 from log.event_segments where workspace = $1)';

const NEXT_SEGMENT = `
  select ${FIRST_UNFILED} as first, position as last from (
    select position, sum(cardinality(keys)) over (order by position rows unbounded preceding) as keys
    from log.event_pages where workspace = $1 and position >= ${FIRST_UNFILED} order by position) pages
  where keys >= $2 limit 1`;

/** Does nothing if another replica was first. */
const FILE = `
  with pages as (
    select position, first_at, last_at, day, keys from log.event_pages
    where workspace = $1 and position between $2 and $3 and $2 = ${FIRST_UNFILED}),
  segment as (
    insert into log.event_segments (workspace, first, last, first_at, last_at, last_day)
    select $1, $2, $3, min(first_at), max(last_at), max(day) from pages having count(*) > 0)
  insert into log.event_keys (segment, bucket, keys, pages)
  select $3, key & ${BUCKET_MASK}, array_agg(key), array_agg(($3 - position)::int) from pages, unnest(keys) key group by 2`;

/** Files the keys of a workspace's oldest unfiled pages, if there are enough. Answers whether it did. */
export async function fileSegment(database: Database, workspace: string, size = KEYS_IN_A_SEGMENT): Promise<boolean> {
  const [next] = await database.query<{ first: number; last: number }>(NEXT_SEGMENT, [workspace, size]);
  if (!next || !(await outlastWriters(database))) return false;
  await database.transaction((tx) =>
    Promise.all([
      tx.query(`select pg_advisory_xact_lock(hashtext('log.event_segments'), hashtext($1))`, [workspace]),
      tx.query(FILE, [workspace, next.first, next.last]),
    ]),
  );
  return true;
}

export const lastPositions = (db: Queryable): Promise<{ workspace: string; position: number }[]> =>
  db.query(`select name as workspace, position from catalog.workspaces, lateral (
    select position from log.event_pages where workspace = name collate "C" order by position desc limit 1) newest`);

/** Those whose pages were all written by the end of a day. */
export const dropSegments = (db: Queryable, day: number): Promise<unknown> =>
  db.query(
    `with gone as (delete from log.event_segments where last_day <= $1 returning last)
     delete from log.event_keys where segment = any(array(select last from gone))`,
    [day],
  );
