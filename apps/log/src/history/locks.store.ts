import { statement, type Tx } from '@morrow/database';
import { SHARDS, shardOf } from '@morrow/messaging';

const LOCK = statement(
  'log.lock',
  `select count(pg_advisory_xact_lock(hashtext('log.runs'), shard)) from unnest($1::int[]) shard`,
);

/**
 * Whoever writes a run holds its shard's lock. Row locks would not do, since two writers can create one run in two
 * partitions. Replicas consume different shards, so they meet here only during a rebalance.
 */
export const lockRuns = (tx: Tx, ids: readonly string[]): Promise<unknown> =>
  tx.query(LOCK, [[...new Set(ids.map((id) => shardOf(id)))].sort((a, b) => a - b)]);

export const lockAllRuns = (tx: Tx): Promise<unknown> =>
  tx.query(LOCK, [Array.from({ length: SHARDS }, (_, shard) => shard)]);
