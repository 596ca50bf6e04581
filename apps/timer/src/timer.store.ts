import { newId, type Timer } from '@morrow/contracts';
import { type Queryable, statement } from '@morrow/database';
import type { Instant } from '@morrow/time';
import type { Page } from './slots.js';

export interface StoredPage extends Page {
  id: string;
}

type Row = Omit<StoredPage, 'timers'> & { timers: string };

const INSERT = statement(
  'timer.insert',
  `insert into timer.pages (coarse, wakes_at, id, shard, count, timers, workspace)
   select * from unnest($1::boolean[], $2::bigint[], $3::uuid[], $4::smallint[], $5::int[], $6::text[], $7::text[])`,
);

export function insertPages(db: Queryable, pages: readonly StoredPage[]): Promise<unknown> {
  return db.query(INSERT, [
    pages.map(({ coarse }) => coarse),
    pages.map(({ wakesAt }) => wakesAt),
    pages.map(({ id }) => id),
    pages.map(({ shard }) => shard),
    pages.map(({ timers }) => timers.length),
    pages.map(({ timers }) => JSON.stringify(timers)),
    pages.map(({ workspace }) => workspace),
  ]);
}

export const withIds = (pages: readonly Page[], now: Instant): StoredPage[] =>
  pages.map((page) => ({ ...page, id: newId(now) }));

/** The subquery makes one index probe for each page, whatever the planner believes about the table's size. */
const DELETE = statement(
  'timer.delete',
  `delete from timer.pages where ctid = any(array(
     select (select ctid from timer.pages p where (p.coarse, p.wakes_at, p.id) = (u.coarse, u.wakes_at, u.id))
     from unnest($1::boolean[], $2::bigint[], $3::uuid[]) u (coarse, wakes_at, id)))`,
);

export function deletePages(db: Queryable, pages: readonly Omit<StoredPage, 'timers'>[]): Promise<unknown> {
  return db.query(DELETE, [
    pages.map(({ coarse }) => coarse),
    pages.map(({ wakesAt }) => wakesAt),
    pages.map(({ id }) => id),
  ]);
}

export const READ = statement(
  'timer.read',
  `select id, workspace, shard, coarse, wakes_at as "wakesAt", timers from (
     select *, sum(count) over (order by wakes_at, id) - count as ahead from (
       select * from timer.pages
       where coarse = $1 and wakes_at < $2 and shard = any($3::smallint[]) and id not in (select unnest($4::uuid[]))
         and wakes_at < coalesce(($7::bigint[])[array_position($6::text[], workspace)], $2)
       order by wakes_at, id limit $5) first
   ) sized where ahead < $5 order by wakes_at, id`,
);

export interface PageSearch {
  coarse: boolean;
  before: Instant;
  shards: readonly number[];
  except?: readonly string[];
  /** Takes the place of `before` for these workspaces. */
  sooner?: readonly (readonly [workspace: string, before: Instant])[];
}

/** Oldest first, up to the page that reaches `count` timers. */
export async function readPages(db: Queryable, search: PageSearch, count: number): Promise<StoredPage[]> {
  const { coarse, before, shards, except = [], sooner = [] } = search;
  const rows = await db.query<Row>(READ, [
    coarse,
    before,
    shards,
    except,
    count,
    sooner.map(([name]) => name),
    sooner.map(([, at]) => at),
  ]);
  return rows.map((row) => ({ ...row, timers: JSON.parse(row.timers) as Timer[] }));
}

const UNWANTED = statement(
  'timer.unwanted',
  `select array(
     select n::int - 1 from unnest($1::text[], $2::text[], $3::bigint[]) with ordinality u (workspace, id, generation, n)
     where not resolver.is_armed(workspace, id, generation)) as indexes`,
);

/** Those of the timers whose wait has ended or moved. */
export async function unwantedTimers(db: Queryable, timers: readonly Timer[]): Promise<Set<Timer | undefined>> {
  if (timers.length === 0) return new Set();
  const [row] = await db.query<{ indexes: number[] }>(UNWANTED, [
    timers.map(({ workspace }) => workspace),
    timers.map(({ id }) => id),
    timers.map(({ generation }) => generation),
  ]);
  return new Set(row?.indexes.map((index) => timers[index]));
}
