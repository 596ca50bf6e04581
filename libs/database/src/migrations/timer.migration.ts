import { sqlMigration } from './sql.migration.js';

export const timerMigration = sqlMigration(
  'Timer',
  1,
  `
  create schema timer;

  -- The key serves every query. It leads with the due time, so that one range scan gives an owner the timers of all
  -- its shards, oldest first.
  create table timer.timers (
    due_at bigint not null,
    generation bigint not null,
    shard smallint not null,
    warn boolean not null default false,
    id text collate "C" not null,
    workspace text collate "C" not null,
    primary key (due_at, id, generation, workspace) include (shard, warn)
  ) with (
    -- Fired rows lie at the front, where the sweep must cross them however many millions wait behind.
    autovacuum_vacuum_scale_factor = 0.01, autovacuum_vacuum_threshold = 20000, vacuum_truncate = false
  );
  `,
);
