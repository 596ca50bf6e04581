import { isLockBusy, lingerers, statement, WAIT_BRIEFLY, type Database, type Queryable } from '@morrow/database';
import { ARRIVALS, EVENTS, JOBS } from '@morrow/engine';
import type { Instant } from '@morrow/time';

export const RETENTION_PAGE = 2000;
const LOOK_AGAIN_MS = 24 * 3_600_000;

/** The key of a shared event is its id and 25 characters more. */
const hasEvent = (runs: string): string => `exists (
  select from ${runs} r
  where hashtextextended(event_id, 0) = hashtextextended(left(key, -25), 0) and r.workspace || '' = entries.workspace)`;

/** A job or an arrival may have runs yet to start. Its text names the event by its key, which ends in a digest. */
const JOB_HAS_EVENT = String.raw`right(key, 24) in (
  select substring(job.value from '"shared":"(?:[^"\\]|\\.)*([^"\\]{24})"') from catalog.workspaces w, lateral (
    select value from resolver.entries where workspace = w.name and collection in ('${JOBS}', '${ARRIVALS}') offset 0) job)`;

const EXPIRE_ENTRIES = statement(
  'resolver.expireEntries',
  `with expired as (
     select ctid as row, collection = '${EVENTS}' and (${hasEvent('resolver.runs')} or ${hasEvent('log.runs')} or (${JOB_HAS_EVENT}) is true)
       or kept_for is not null and exists (
       select from string_to_table(kept_for, ',') listening, resolver.run_groups(entries.workspace, listening) g, lateral (
         select from resolver.runs r
         where (r.workspace, r.workflow, r.status, r.actions) = (entries.workspace, g.workflow, g.status, g.actions)
           and r.started_at <= kept_since limit 1) older) as wanted
     from resolver.entries where expires_at < $1 order by expires_at limit ${RETENTION_PAGE} for update skip locked),
   kept as (
     update resolver.entries set expires_at = $1 + ${LOOK_AGAIN_MS} where ctid = any(array(select row from expired where wanted))),
   gone as (
     delete from resolver.entries where ctid = any(array(select row from expired where not wanted)))
   select count(*) from expired`,
);

/** The two tables change places, so that forgetting an id costs nothing. */
const TURN_OVER = `
  truncate resolver.seen_before; alter table resolver.seen_before rename to seen_next;
  alter table resolver.seen rename to seen_before; alter table resolver.seen_next rename to seen`;

/** Drops the older table of ids once all in it are from before an instant, unless a dump or the like has it. */
export async function forgetEvents(database: Database, before: Instant): Promise<void> {
  if ((await database.query('select from resolver.seen_since where at < $1', [before])).length === 0) return;
  if ((await lingerers(database, ['resolver.seen%'])).length > 0) return;
  try {
    await database.transaction(async (tx) => {
      await tx.query(`${WAIT_BRIEFLY}; lock table resolver.seen, resolver.seen_before`);
      const params = [before, database.nowAtMost()];
      const due = await tx.query('update resolver.seen_since set at = $2 where at < $1 returning at', params);
      if (due.length > 0) await tx.query(TURN_OVER);
    });
  } catch (error) {
    if (!isLockBusy(error)) throw error;
  }
}

/** Gives how many it dealt with. */
export const expireEntries = async (db: Queryable, before: Instant): Promise<number> =>
  (await db.query<{ count: number }>(EXPIRE_ENTRIES, [before]))[0]?.count ?? 0;
