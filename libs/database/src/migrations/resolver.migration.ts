import { sqlMigration } from './sql.migration.js';

/** Rows come and go at the front of these tables' indexes, however many millions wait behind. */
const CHURNS = 'autovacuum_vacuum_scale_factor = 0.02, autovacuum_vacuum_threshold = 20000, vacuum_truncate = false';

export const resolverMigration = sqlMigration(
  'Resolver',
  1,
  `
  create schema resolver;

  -- Unfinished runs, and ended ones with an attempt that has yet to answer.
  create table resolver.runs (
    id uuid primary key,
    started_at bigint not null,
    ended boolean not null,
    workspace text collate "C" not null,
    workflow text collate "C" not null,
    subject text collate "C",
    state text not null,
    origin text not null
  ) with (${CHURNS});
  -- Cancelling a workflow's runs, and finding its oldest.
  create index runs_by_workflow on resolver.runs (workspace, workflow, started_at);
  -- Cancelling a subject's runs.
  create index runs_by_subject on resolver.runs (subject, workspace) where subject is not null;

  -- Everything that must happen at an instant. Those with a kind are the waits that users see.
  create table resolver.alarms (
    due_at bigint not null,
    generation bigint not null,
    created_at bigint not null,
    armed_at bigint not null,
    listens boolean not null,
    id text collate "C" not null,
    workspace text collate "C" not null,
    kind text,
    workflow text collate "C",
    step text collate "C",
    subject text collate "C",
    primary key (id, workspace)
  ) with (${CHURNS});
  -- The sweep, the forecast and the unfiltered list.
  create index alarms_by_time on resolver.alarms (workspace, due_at, id) include (kind);
  -- The list, by workflow and by subject. By run it is a range of the key.
  create index alarms_by_workflow on resolver.alarms (workspace, workflow, due_at, id) where workflow is not null;
  create index alarms_by_subject on resolver.alarms (subject, workspace, due_at, id) where subject is not null;
  -- Releasing the alarms that wait for intake.
  create index alarms_listening on resolver.alarms (due_at, id) where listens;

  -- The engine's shelves: subjects, loop items, listeners, lines, schedules and the like.
  create table resolver.entries (
    expires_at bigint,
    kept_since bigint,
    kept_for text collate "C",
    workspace text collate "C" not null,
    shelf text collate "C" not null,
    key text collate "C" not null,
    value text not null,
    primary key (workspace, shelf, key)
  ) with (${CHURNS});
  -- Retention.
  create index entries_by_expiry on resolver.entries (expires_at) where expires_at is not null;

  create view resolver.subjects as
    select workspace, key as id, value as attributes from resolver.entries where shelf = 'subjects';

  -- The events that have been applied.
  create table resolver.seen (
    at bigint not null,
    id text collate "C" not null,
    source text collate "C" not null,
    workspace text collate "C" not null,
    primary key (id, source, workspace)
  );
  -- Retention.
  create index seen_by_time on resolver.seen (at);

  -- Row locks for things that may have no row. A transaction inserts and deletes its keys at once, and the unique
  -- index makes any other that inserts one of them wait for its end.
  create unlogged table resolver.latches (key bigint primary key) with (${CHURNS});
  `,
);
