import type { Queryable } from '../transaction.js';

const CHECKPOINT_BYTES = 32 * 1024 * 1024;
/** Below this much new log, no table can have changed enough to be worth a look. */
const REVIEW_BYTES = 256 * 1024;

/**
 * Autovacuum's own rules. A table's out-of-line values count apart, since one large row leaves many dead chunks.
 * PGlite forgets its counts when it stops, so the first review ($1) takes every table of some size. Vacuum skips the
 * pages that have not changed.
 */
const NEGLECTED_TABLES = `
  select * from (
    select c.oid::regclass::text as name,
      pg_stat_get_dead_tuples(c.oid) > 1000 + 0.2 * c.reltuples
        or pg_stat_get_dead_tuples(c.reltoastrelid) > 1000 + 0.2 * pg_stat_get_live_tuples(c.reltoastrelid)
        or age(c.relfrozenxid) > 200000000
        or $1::boolean and pg_table_size(c.oid) > 65536 and c.relnamespace <> 'pg_catalog'::regnamespace as bloated,
      pg_stat_get_mod_since_analyze(c.oid) > 1000 + 0.5 * c.reltuples and c.relname <> 'pg_statistic' as changed
    from pg_class c where c.relkind = 'r'
  ) tables where bloated or changed`;

/** PGlite has no background processes: left alone, its tables and its log only grow. */
export class Maintenance {
  private reviewedAt = 0;

  constructor(private readonly database: Queryable) {}

  /** A statement blocks the whole process, so each takes one table and other work runs in between. */
  async runOnce(): Promise<void> {
    const [log] = await this.database.query<{ position: number; checkpoint: number }>(
      `select (pg_current_wal_insert_lsn() - '0/0')::bigint as position, (redo_lsn - '0/0')::bigint as checkpoint
       from pg_control_checkpoint(), pg_stat_force_next_flush()`,
    );
    if (!log || log.position - this.reviewedAt < REVIEW_BYTES) return;
    const isFirst = this.reviewedAt === 0;
    this.reviewedAt = log.position;
    const tables = await this.database.query<{ name: string; bloated: boolean; changed: boolean }>(NEGLECTED_TABLES, [
      isFirst,
    ]);
    for (const { name, bloated, changed } of tables) {
      if (bloated) await this.database.query(`vacuum ${name}`);
      if (changed) await this.database.query(`analyze ${name}`);
    }
    if (log.position - log.checkpoint > CHECKPOINT_BYTES) await this.database.query('checkpoint');
  }
}
