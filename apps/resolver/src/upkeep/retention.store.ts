import { type Queryable, statement } from '@morrow/database';
import type { Instant } from '@morrow/time';

export const RETENTION_PAGE = 2000;
const LOOK_AGAIN_MS = 24 * 3_600_000;

const FORGET_EVENTS = statement(
  'resolver.forgetEvents',
  `with gone as (
     delete from resolver.seen where ctid = any(array(
       select ctid from resolver.seen where at < $1 order by at limit ${RETENTION_PAGE} for update skip locked))
     returning 1)
   select count(*) from gone`,
);

const EXPIRE_ENTRIES = statement(
  'resolver.expireEntries',
  `with expired as (
     select ctid as row, kept_for is not null and exists (
       select from resolver.runs
       where (runs.workspace, runs.workflow) = (entries.workspace, kept_for) and started_at <= kept_since) as wanted
     from resolver.entries where expires_at < $1 order by expires_at limit ${RETENTION_PAGE} for update skip locked),
   kept as (
     update resolver.entries set expires_at = $1 + ${LOOK_AGAIN_MS} where ctid = any(array(select row from expired where wanted))),
   gone as (
     delete from resolver.entries where ctid = any(array(select row from expired where not wanted)))
   select count(*) from expired`,
);

/** Each gives how many rows it dealt with. */
export const forgetEvents = async (db: Queryable, before: Instant): Promise<number> =>
  (await db.query<{ count: number }>(FORGET_EVENTS, [before]))[0]?.count ?? 0;

export const expireEntries = async (db: Queryable, before: Instant): Promise<number> =>
  (await db.query<{ count: number }>(EXPIRE_ENTRIES, [before]))[0]?.count ?? 0;
