import { compressQuickly, sqlMigration } from '../sql.migration.js';

/** Rows come and go at the front of these tables' indexes, however many millions wait behind. */
const CHURNS = 'autovacuum_vacuum_scale_factor = 0.02, autovacuum_vacuum_threshold = 20000, vacuum_truncate = false';

/** Few rows, each large and soon gone. Truncating takes an exclusive lock, for space that is wanted again at once. */
const PASSING = `autovacuum_vacuum_scale_factor = 0.02, autovacuum_vacuum_threshold = 2000, vacuum_truncate = false,
  toast.autovacuum_vacuum_scale_factor = 0.02, toast.autovacuum_vacuum_threshold = 2000, toast.vacuum_truncate = false`;

/** For what is kept long: without lz4, the slower default is still worth its time. */
const compress = (table: string, column: string): string => `
  do $$ begin
    alter table ${table} alter ${column} set compression lz4;
  exception when feature_not_supported then null;
  end $$;`;

const stepIn = (timer: string): string => `split_part(split_part(${timer}, '~', 1), '.', 2)`;

/** The tables of format 1 wait in schemas of their own until their rows have been converted. */
const SET_ASIDE = `
  create schema v1_resolver;
  alter table resolver.runs set schema v1_resolver;
  alter table resolver.alarms set schema v1_resolver;
  alter table resolver.seen set schema v1_resolver;
  alter table catalog.passes set schema v1_resolver;

  create schema v1_executor;
  alter table executor.attempts set schema v1_executor;
  alter table executor.results set schema v1_executor;
  alter table executor.journal set schema v1_executor;
  alter sequence executor.arrivals set schema v1_executor;
  create table v1_executor.endings (run uuid, step text collate "C", number int, result text, primary key (run, step, number));

  alter schema log rename to v1_log;
  create schema log;
  alter table v1_log.counts set schema log;
  alter table v1_log.dead_letters set schema log;
  create table v1_log.progress as select 0 as step, null::text as after, 0::bigint as done;

  -- The timer service's pages are made anew from the alarms, and attempts and results from the executor's rows.
  drop table timer.timers;
  delete from messaging.outbox where topic in ('timers', 'soon', 'due', 'actions', 'results');`;

const RESOLVER = `
  -- Unfinished runs, and ended ones with an attempt that has yet to answer. The log reads them from here.
  create table resolver.runs (
    id uuid primary key,
    started_at bigint not null,
    -- These, "listens", "shard", "timer" and "kind" are as in resolver.timers, for one timer of the run's steps.
    due_at bigint,
    created_at bigint not null,
    armed_at bigint not null,
    generation int,
    -- A bit for each status among its actions, as in log.runs.
    actions smallint not null,
    shard smallint,
    listens boolean,
    -- Null once its history is closed.
    status text collate "C",
    workspace text collate "C" not null,
    workflow text collate "C" not null,
    subject text collate "C",
    event_id text collate "C" not null,
    -- The timer's id, after that of the run.
    timer text collate "C",
    kind text collate "C",
    state text not null,
    run_start text not null
  ) with (${CHURNS});
  alter table resolver.runs alter state set statistics 0, alter run_start set statistics 0;
  ${compress('resolver.runs', 'state')}
  ${compress('resolver.runs', 'run_start')}
  -- The sweep, and the release of the timers that listen.
  create index runs_by_timer on resolver.runs (listens, workspace, due_at, id) where listens is not null;
  -- The list of waits.
  create index runs_by_wait on resolver.runs (workspace, workflow, ${stepIn('timer')}, due_at, id)
    include (timer, kind) where kind is not null;
  -- Every list of runs that names no subject and no event, by way of run_groups.
  create index runs_by_group on resolver.runs (workspace, workflow, status, actions, started_at, id) where status is not null;
  create index runs_by_subject on resolver.runs (subject, started_at, id) where subject is not null;
  create index runs_by_event on resolver.runs (hashtextextended(event_id, 0), started_at, id);

  -- The groups that have runs, in a workspace or in one of its workflows, for one probe each.
  create function resolver.run_groups(of_workspace text, of_workflow text)
  returns table (workflow text, status text, actions smallint) language sql stable rows 10 as $$
    with recursive groups as (
      (select r.workflow, r.status, r.actions from resolver.runs r
       where workspace = of_workspace collate "C" and r.workflow >= coalesce(of_workflow, '') collate "C" and r.status is not null
       order by 1, 2, 3 limit 1)
      union all
      select next.* from groups g, lateral (
        select r.workflow, r.status, r.actions from resolver.runs r
        where workspace = of_workspace collate "C" and (r.workflow, r.status, r.actions) > (g.workflow, g.status, g.actions)
          and r.status is not null
        order by 1, 2, 3 limit 1) next
      where g.workflow = coalesce(of_workflow, g.workflow))
    select * from groups g where g.workflow = coalesce(of_workflow, g.workflow) $$;

  -- Whatever else must happen at an instant. Those with a kind are waits that users see.
  create table resolver.timers (
    due_at bigint not null,
    generation bigint not null,
    created_at bigint not null,
    armed_at bigint not null,
    -- Of one that listens: the replica that has this shard of "due" rings it. Any replica rings one with none.
    shard smallint,
    listens boolean not null,
    id text collate "C" not null,
    workspace text collate "C" not null,
    kind text collate "C",
    workflow text collate "C",
    subject text collate "C",
    primary key (id, workspace)
  ) with (${CHURNS});
  create index timers_by_time on resolver.timers (listens, workspace, due_at, id);
  create index timers_by_wait on resolver.timers (workspace, workflow, ${stepIn('id')}, due_at, id)
    include (kind) where kind is not null;
  create index timers_by_subject on resolver.timers (subject, due_at, id) where subject is not null;

  -- For the timer service, which drops the timers that nobody wants any more.
  create function resolver.is_armed(of_workspace text, timer_id text, of_generation bigint) returns boolean
  language sql stable as $$
    select case when timer_id like '%~tick' or substr(timer_id, 37, 1) <> '.' then false else exists (
        select from resolver.runs
        where id = left(timer_id, 36)::uuid and timer = substr(timer_id, 37) and generation = of_generation) end
      or exists (select from resolver.timers where id = timer_id and workspace = of_workspace and generation = of_generation) $$;

  -- Digests of the events that have been applied, since the instant in seen_since and before it.
  create table resolver.seen (digest uuid primary key, at bigint not null);
  create table resolver.seen_before (digest uuid primary key, at bigint not null);
  create table resolver.seen_since (only_row boolean primary key default true check (only_row), at bigint not null);
  insert into resolver.seen_since (at) values (extract(epoch from now()) * 1000);`;

const TIMER = `
  -- A JSON list of one workspace's timers. The key leads with the instant, so one range gives an owner the pages of all its shards.
  create table timer.pages (
    wakes_at bigint not null,
    id uuid not null,
    count int not null,
    shard smallint not null,
    coarse boolean not null,
    workspace text collate "C" not null,
    timers text not null,
    primary key (coarse, wakes_at, id)
  ) with (${PASSING});
  ${compressQuickly('timer.pages', 'timers')}`;

const EXECUTOR = `
  -- Which attempts of a batch have come. The first "earlier" of them had come before its last message, at "at".
  create table executor.batches (id uuid primary key, at bigint not null, earlier int not null, admitted int[] not null);
  create index on executor.batches (at);

  -- A JSON list of attempts that an executor took together, and the places in it of those that it still holds.
  create table executor.claims (
    lease int not null,
    number int not null,
    open int[] not null,
    attempts text not null,
    primary key (lease, number)
  ) with (${PASSING});
  ${compressQuickly('executor.claims', 'attempts')}

  -- The results of one batch that were recorded together, as a JSON list.
  create table executor.results (
    batch uuid not null,
    id bigint generated always as identity,
    results text not null,
    primary key (batch, id)
  );
  ${compressQuickly('executor.results', 'results')}

  -- Attempts that wait behind their throttle, if that is set, or else for their endpoint.
  create table executor.attempts (
    run uuid not null,
    batch uuid not null,
    due_at bigint not null,
    not_after bigint,
    throttle_limit bigint,
    number int not null,
    index int not null,
    step text collate "C" not null,
    workspace text collate "C" not null,
    workflow text collate "C" not null,
    -- Its workspace, a slash, and its endpoint.
    queue text collate "C" not null,
    throttle text collate "C",
    switches text collate "C",
    body text not null,
    primary key (run, step, number)
  ) with (${CHURNS});
  -- The two kinds of queue, oldest first.
  create index attempts_queued on executor.attempts (queue, due_at, batch, index) where throttle is null;
  create index attempts_throttled on executor.attempts (throttle, due_at, batch, index) where throttle is not null;
  -- The list of waits.
  create index attempts_by_wait on executor.attempts (workspace, workflow, split_part(step, '.', 1), due_at, run);
  -- The sweeps for those that have expired or been switched off.
  create index attempts_expiring on executor.attempts (not_after) where not_after is not null;
  create index attempts_switched on executor.attempts (switches) where switches is not null;`;

const LOG = `
  -- Two tables are partitioned by the day, counted from 1970 in UTC, on which a run's history was closed.

  -- The stories of runs, as JSON, one to a line. Text holds a NUL, half a surrogate pair or a long integer unchanged.
  create table log.pages (id uuid not null, day int not null, stories text not null, primary key (id, day))
    partition by list (day);
  ${compress('log.pages', 'stories')}

  create table log.runs (
    id uuid not null,
    page uuid not null,
    started_at bigint not null,
    day int not null,
    -- From 1.
    line smallint not null,
    -- A bit for each status among its actions: 1 pending, 2 delayed, 4 in progress, 8 completed, 32 skipped, 64 failed,
    -- 128 cancelled.
    actions smallint not null,
    -- Its steps, attempts and event are in log.steps and log.payloads.
    spilled boolean not null,
    status text collate "C" not null,
    workspace text collate "C" not null,
    workflow text collate "C" not null,
    subject text collate "C",
    event_id text collate "C" not null,
    primary key (id, day)
  ) partition by list (day);

  -- One for each filter of the lists, newest first. An ordinary run adds nothing to the last four.
  create index on log.runs (workspace, started_at, id);
  create index on log.runs (workflow, workspace, started_at, id);
  create index on log.runs (subject, started_at, id) where subject is not null;
  create index on log.runs (hashtextextended(event_id, 0), started_at, id);
  create index on log.runs (workspace, status, started_at, id) where status <> 'completed';
  create index on log.runs (workspace, started_at, id) where actions & 64 <> 0;
  create index on log.runs (workspace, started_at, id) where actions & 164 <> 0;
  create index on log.runs (day) where spilled;

  -- The key is also the order in which steps are shown.
  create table log.steps (
    run uuid not null,
    ordinal int not null,
    action boolean not null,
    indexes int[] not null,
    status text collate "C" not null,
    key text collate "C" not null,
    document text not null,
    primary key (run, ordinal, indexes)
  ) with (${CHURNS});
  ${compress('log.steps', 'document')}

  -- Written once: a spilled run's attempts, and its event under the empty step.
  create table log.payloads (
    run uuid not null,
    number int not null,
    step text collate "C" not null,
    document text not null,
    primary key (run, step, number)
  ) with (${CHURNS});
  ${compress('log.payloads', 'document')}

  create table log.replays (run uuid not null, replay uuid not null, step text collate "C" not null, primary key (run, step));

  -- What one transaction of the resolver adds to log.counts, as a JSON list.
  create table log.tallies (id bigint generated always as identity primary key, counts text not null) with (${PASSING});

  -- The runs of a workflow that started up to an instant, while they are being removed.
  create table log.clearings (
    workflow text collate "C" not null,
    workspace text collate "C" not null,
    through bigint not null,
    primary key (workflow, workspace)
  );

  -- The days that have partitions.
  create table log.days (day int primary key);

  -- Attaching, unlike "create table ... partition of", holds up neither readers nor writers.
  create function log.add_day(wanted int) returns void language plpgsql as $$
  declare
    parent text;
  begin
    if exists (select from log.days where day = wanted) then
      -- The row shows a moment before other sessions learn of the partitions. Their maker's lock outlasts that moment.
      perform pg_advisory_xact_lock_shared(hashtext('log.days'), wanted);
      return;
    end if;
    perform pg_advisory_xact_lock(hashtext('log.days'), wanted);
    insert into log.days values (wanted) on conflict do nothing;
    if not found then return; end if;
    foreach parent in array array['pages', 'runs'] loop
      execute format('create table log.%I (like log.%I including compression)', parent || '_' || wanted, parent);
      execute format('alter table log.%I attach partition log.%I for values in (%s)', parent, parent || '_' || wanted, wanted);
    end loop;
  end $$;`;

export const leanTablesMigration = sqlMigration(
  'LeanTables',
  4,
  [SET_ASIDE, RESOLVER, TIMER, EXECUTOR, LOG].join('\n'),
  {
    excludesOlder: true,
  },
);
