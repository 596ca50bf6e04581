import { sqlMigration } from './sql.migration.js';

export const logMigration = sqlMigration(
  'Log',
  1,
  `
  create schema log;

  -- Four tables are partitioned by the day, counted from 1970 in UTC, on which the run ended. An unfinished run has the
  -- greatest integer there, and lies in the "open" partitions, which are never dropped.

  -- An ordinary run is this one row. One that outgrows it is "spilled" into log.steps and log.payloads.
  create table log.runs (
    id uuid not null,
    started_at bigint not null,
    ended_at bigint,
    day int not null,
    revision int not null,
    -- A bit for each status among its actions: 1 pending, 2 delayed, 4 in progress, 8 completed, 32 skipped, 64 failed,
    -- 128 cancelled. A spilled run may keep a bit that no longer holds.
    actions smallint not null,
    spilled boolean not null,
    status text collate "C" not null,
    workspace text collate "C" not null,
    workflow text collate "C" not null,
    subject text collate "C",
    event_id text collate "C" not null,
    -- JSON kept as text, which holds a NUL, half a surrogate pair or a long integer unchanged.
    document text not null,
    event text,
    primary key (id, day)
  ) partition by list (day);

  -- One for each filter of the lists, newest first.
  create index on log.runs (workspace, started_at, id);
  create index on log.runs (workflow, workspace, started_at, id);
  create index on log.runs (subject, started_at, id) where subject is not null;
  create index on log.runs (event_id, started_at, id);
  -- For the filters by status. The partition already tells the usual ones, so an ordinary run adds little to these.
  create index on log.runs (workspace, status, started_at, id) where status not in ('waiting', 'completed');
  create index on log.runs (workspace, started_at, id) where actions & 64 <> 0;
  create index on log.runs (workspace, started_at, id) where actions & 164 <> 0;

  -- The key is also the order in which steps are shown.
  create table log.steps (
    run uuid not null,
    day int not null,
    ordinal int not null,
    revision int not null,
    -- The revision that first brought the step's lateness, so that the statistics count it once.
    measured_in int,
    action boolean not null,
    indexes int[] not null,
    status text collate "C" not null,
    workspace text collate "C" not null,
    key text collate "C" not null,
    document text not null,
    primary key (run, ordinal, indexes, day)
  ) partition by list (day);

  -- Written once: a spilled run's attempts, and its event under the empty step.
  create table log.payloads (
    run uuid not null,
    day int not null,
    number int not null,
    workspace text collate "C" not null,
    step text collate "C" not null,
    document text not null,
    primary key (run, step, number, day)
  ) partition by list (day);

  create table log.replays (
    run uuid not null,
    replay uuid not null,
    day int not null,
    workspace text collate "C" not null,
    step text collate "C" not null,
    primary key (run, step, day)
  ) partition by list (day);

  -- The days that have partitions.
  create table log.days (day int primary key);

  -- Attaching, unlike "create table ... partition of", holds up neither readers nor writers.
  create function log.add_partitions(suffix text, day int) returns void language plpgsql as $$
  declare
    parent text;
    child text;
  begin
    foreach parent in array array['runs', 'steps', 'payloads', 'replays'] loop
      child := parent || '_' || suffix;
      -- Compressing an ordinary row would cost more than all the rest of writing it.
      execute format('create table log.%I (like log.%I) with (toast_tuple_target = 8160)', child, parent);
      execute format('alter table log.%I attach partition log.%I for values in (%s)', parent, child, day);
    end loop;
  end $$;

  create function log.add_day(wanted int) returns void language plpgsql as $$
  begin
    if exists (select from log.days where day = wanted) then
      -- The row shows a moment before other sessions learn of the partitions. Their maker's lock outlasts that moment.
      perform pg_advisory_xact_lock_shared(hashtext('log.days'), wanted);
      return;
    end if;
    perform pg_advisory_xact_lock(hashtext('log.days'), wanted);
    insert into log.days values (wanted) on conflict do nothing;
    if found then perform log.add_partitions(wanted::text, wanted); end if;
  end $$;

  select log.add_partitions('open', 2147483647);
  alter table log.runs_open set (autovacuum_vacuum_scale_factor = 0.05, vacuum_truncate = false);

  -- Once a day has been dropped, its one row says that every run that ended before that day's end is gone.
  create table log.expiry (only_row boolean primary key default true check (only_row), before_day int not null);

  -- Deleted runs, whose later entries are dropped.
  create table log.tombstones (run uuid primary key, at bigint not null, workspace text collate "C" not null);
  -- For retention.
  create index on log.tombstones (at);

  -- The same for all the runs of a workflow that started up to an instant.
  create table log.clearings (
    workflow text collate "C" not null,
    workspace text collate "C" not null,
    through bigint not null,
    removed boolean not null,
    primary key (workflow, workspace)
  );

  -- Counts by the minute, the hour and the day. Those with a span of 0 are of the present.
  create table log.counts (
    at bigint not null,
    count bigint not null,
    span_ms int not null,
    workspace text collate "C" not null,
    workflow text collate "C" not null,
    metric text collate "C" not null,
    primary key (span_ms, at, workspace, workflow, metric)
  ) with (fillfactor = 70);

  -- A letter that is replayed or deleted keeps its row, emptied, so that redelivery does not bring it back.
  create table log.dead_letters (
    at bigint not null,
    workspace text collate "C" not null,
    id text collate "C" not null,
    document text,
    payload bytea,
    primary key (id, workspace)
  );
  -- For the list, and for retention.
  create index on log.dead_letters (workspace, at, id) where document is not null;
  create index on log.dead_letters (at);
  `,
);
