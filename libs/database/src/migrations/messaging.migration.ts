import { compressQuickly, sqlMigration } from './sql.migration.js';

export const messagingMigration = sqlMigration(
  'Messaging',
  1,
  `
  create schema messaging;

  -- What one transaction sent to one topic. The key serves every query: a topic's rows, oldest first.
  create table messaging.outbox (
    topic text collate "C" not null,
    id uuid not null,
    version int not null,
    count int not null,
    payload text not null,
    primary key (topic, id)
  ) with (
    autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 2000, autovacuum_vacuum_cost_delay = 0,
    toast.autovacuum_vacuum_scale_factor = 0, toast.autovacuum_vacuum_threshold = 2000,
    toast.autovacuum_vacuum_cost_delay = 0,
    -- Truncating takes an exclusive lock, for space that is wanted again at once.
    vacuum_truncate = false, toast.vacuum_truncate = false
  );
  ${compressQuickly('messaging.outbox', 'payload')}

  -- The workspaces whose public topic is read, so that any process knows what to wait for.
  create table messaging.event_topics (workspace text primary key);

  -- Dead letters that their own consumer could not take.
  create table messaging.parked (id uuid primary key, at bigint not null, reason text not null, letter bytea not null);
  `,
);
