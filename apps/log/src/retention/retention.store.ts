import { DUE_SPAN, MINUTES_KEPT_MS, SPANS_MS } from '@morrow/catalog';
import { lingerers, WAIT_BRIEFLY, type Queryable, type Tx } from '@morrow/database';
import type { Instant } from '@morrow/time';
import { dropSegments } from '../events/segments.store.js';
import { DAY_MS } from '../history/days.js';
import { removeRuns, SPILLED_RUNS_IN_A_PAGE } from '../runs/deletion.store.js';

const ROWS_IN_A_PAGE = 2000;
/** In the order in which the resolver locks them. */
const TABLES = ['log.pages', 'log.runs', 'log.event_pages'];

export async function oldestDay(db: Queryable): Promise<number | undefined> {
  const [oldest] = await db.query<{ day: number }>('select day from log.days order by day limit 1');
  return oldest?.day;
}

/** Whether a dump or the like has tables that the drop needs to itself. The resolver would stand still while it waited. */
export async function isDayHeld(db: Queryable, day: number): Promise<boolean> {
  return (await lingerers(db, [...TABLES, ...TABLES.map((table) => `${table}_${day}`)])).length > 0;
}

/** Their rows are in no partition. Removes a page of a day's, and answers whether there were any. */
export async function removeSpilled(db: Queryable, day: number): Promise<boolean> {
  const sql = `select id from log.runs where day = $1 and spilled limit ${SPILLED_RUNS_IN_A_PAGE}`;
  const ids = (await db.query<{ id: string }>(sql, [day])).map(({ id }) => id);
  if (ids.length > 0) await removeRuns(db, ids);
  return ids.length > 0;
}

/** Does nothing if another replica was first. */
export async function dropDay(tx: Tx, day: number): Promise<void> {
  if (!(await tx.query('delete from log.days where day = $1 returning day', [day])).length) return;
  await tx.query(
    'delete from log.replays where run in (select id from log.runs where day = $1 and actions & 64 <> 0)',
    [day],
  );
  await dropSegments(tx, day);
  await tx.query(`${WAIT_BRIEFLY}; drop table ${TABLES.map((table) => `${table}_${day}`).join(', ')}`);
}

/** A run that repeats may never end, so its rounds cannot wait for its day to be dropped. */
const PRUNE_ROUNDS = `
  with gone as (
    delete from log.steps where ctid = any(array(
      select ctid from log.steps where round_ended_at < $1 order by round_ended_at limit ${ROWS_IN_A_PAGE} for update skip locked))
    returning run, key as step),
  payloads as (delete from log.payloads p using gone where (p.run, p.step) = (gone.run, gone.step)),
  replays as (delete from log.replays r using gone where (r.run, r.step) = (gone.run, gone.step))
  select from gone`;

/** Deletes a page of old rows from each table that has no partitions, and answers whether there may be more. */
export async function prune(db: Queryable, now: Instant, keptFrom: Instant): Promise<boolean> {
  const old: [table: string, condition: string, params: unknown[]][] = [
    ['dead_letters', 'at < $1', [keptFrom]],
    ['deliveries', 'at < $1', [keptFrom]],
    ['erasures', 'done_at < $1', [keptFrom]],
    ['unrouted_types', 'last_at < $1', [keptFrom]],
    ['counts', 'span_ms = $1 and at < $2', [SPANS_MS.minute, now - MINUTES_KEPT_MS - SPANS_MS.minute]],
    ['counts', 'span_ms = any($1::int[]) and at < $2', [[SPANS_MS.hour, SPANS_MS.day], keptFrom - DAY_MS]],
    ['counts', 'span_ms = any($1::int[]) and count = 0', [[0, DUE_SPAN]]],
  ];
  let more = (await db.query(PRUNE_ROUNDS, [keptFrom])).length === ROWS_IN_A_PAGE;
  for (const [table, condition, params] of old) {
    const deleted = await db.query(
      `delete from log.${table} where ctid = any(array(
         select ctid from log.${table} where ${condition} limit ${ROWS_IN_A_PAGE} for update skip locked))
       returning 1`,
      params,
    );
    more ||= deleted.length === ROWS_IN_A_PAGE;
  }
  return more;
}
