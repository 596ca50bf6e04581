import { statement } from './statement.js';
import type { Queryable } from './transaction.js';

const OUTGROWN = statement(
  'database.outgrown',
  `select oid::regclass::text as name from pg_class
   where relkind = 'r' and relowner = current_user::regrole and reltuples >= 0
     and pg_stat_get_live_tuples(oid) > 500 + 10 * reltuples`,
);

/**
 * A table that was vacuumed while it was nearly empty keeps its pages, and Postgres takes it for empty however they
 * fill. It would then plan a batch as a scan for each row, until autovacuum came round a minute later.
 */
export async function analyseOutgrown(database: Queryable): Promise<void> {
  for (const { name } of await database.query<{ name: string }>(OUTGROWN)) {
    await database.query(`analyze (skip_locked) ${name}`);
  }
}
