import { KEY_OF, type Timer, type TimerOrder } from '@morrow/contracts';
import { type Queryable, statement } from '@morrow/database';
import { shardOf } from '@morrow/messaging';
import type { Position } from './position.js';

const INSERT = statement(
  'timer.insert',
  `insert into timer.timers (due_at, id, generation, workspace, shard, warn)
   select * from unnest($1::bigint[], $2::text[], $3::bigint[], $4::text[], $5::smallint[], $6::boolean[])
   on conflict do nothing`,
);

/** The subquery makes one index probe for each timer, whatever the planner believes about the table's size. */
export const DELETE = statement(
  'timer.delete',
  `delete from timer.timers where ctid = any(array(
     select (select ctid from timer.timers t
             where (t.due_at, t.id, t.generation, t.workspace) = (u.due_at, u.id, u.generation, u.workspace))
     from unnest($1::bigint[], $2::text[], $3::bigint[], $4::text[]) u (due_at, id, generation, workspace)))`,
);

export const READ = statement(
  'timer.read',
  `select workspace, id, generation, due_at as "dueAt", warn from timer.timers
   where (due_at, id, generation, workspace) >= ($1::bigint, $2::text, $3::bigint, $4::text)
     and due_at < $5 and shard = any($6::smallint[])
   order by due_at, id, generation, workspace limit $7`,
);

const keyColumns = (timers: readonly Timer[]): unknown[] => [
  timers.map((timer) => timer.dueAt),
  timers.map((timer) => timer.id),
  timers.map((timer) => timer.generation),
  timers.map((timer) => timer.workspace),
];

export async function insertTimers(db: Queryable, timers: readonly TimerOrder[]): Promise<void> {
  if (!timers.length) return;
  const shards = timers.map((timer) => shardOf(KEY_OF.timers(timer)));
  await db.query(INSERT, [...keyColumns(timers), shards, timers.map(({ warn }) => Number(warn ?? false))]);
}

export async function deleteTimers(db: Queryable, timers: readonly Timer[]): Promise<void> {
  if (timers.length) await db.query(DELETE, keyColumns(timers));
}

/** The timers of `shards` from a position on, that position included, oldest first. */
export const readTimers = (
  db: Queryable,
  shards: readonly number[],
  from: Position,
  before: number,
  limit: number,
): Promise<TimerOrder[]> =>
  db.query<TimerOrder>(READ, [from.dueAt, from.id, from.generation, from.workspace, before, shards, limit]);
