import { compressQuickly, sqlMigration } from './sql.migration.js';

export const executorMigration = sqlMigration(
  'Executor',
  1,
  `create schema executor;

   create sequence executor.arrivals;

   -- A row is behind a throttle (throttle is set), queued for its endpoint (endpoint is set, throttle is not),
   -- claimed (lease is set) or finished (results is set, and all else but the key is null).
   create table executor.attempts (
     run uuid not null,
     number integer not null,
     step text collate "C" not null,
     results bigint,
     lease integer,
     claim integer,
     arrival bigint default nextval('executor.arrivals'),
     due_at bigint,
     not_after bigint,
     throttle_limit bigint,
     endpoint text collate "C",
     throttle text collate "C",
     switches text collate "C",
     body text,
     primary key (run, step, number)
   ) with (autovacuum_vacuum_scale_factor = 0.01, autovacuum_vacuum_threshold = 20000);
   -- Every index is partial, so an attempt that begins at once touches only the first two.
   -- Serves the recovery of what a lost lease held.
   create index attempts_claimed on executor.attempts (lease) where lease is not null;
   -- Serves the removal of old attempts.
   create index attempts_finished on executor.attempts (results) where results is not null;
   -- Serve the two kinds of queue, oldest first.
   create index attempts_queued on executor.attempts (endpoint, due_at, arrival)
     where endpoint is not null and throttle is null;
   create index attempts_throttled on executor.attempts (throttle, due_at, arrival) where throttle is not null;
   -- Serve the sweeps for queued attempts that have expired or been switched off.
   create index attempts_expiring on executor.attempts (not_after) where not_after is not null;
   create index attempts_switched on executor.attempts (switches) where switches is not null;

   -- The results that were recorded together, as one JSON list. Answers are much alike, so Postgres compresses it well.
   create table executor.results (
     id bigint generated always as identity primary key,
     recorded_at bigint not null,
     results text not null
   );
   ${compressQuickly('executor.results', 'results')}

   -- Outcomes that are safe, but whose attempts' rows are still claimed: a JSON list for each write.
   create table executor.journal (
     id bigint generated always as identity primary key,
     leases integer[] not null,
     endings text not null
   ) with (
     autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 200, vacuum_truncate = false,
     toast.vacuum_truncate = false
   );
   ${compressQuickly('executor.journal', 'endings')}

   create table executor.leases (
     id integer generated always as identity primary key,
     ends_at bigint not null
   );

   create table executor.throttles (
     key text collate "C" primary key,
     state text not null,
     due_at bigint
   );
   -- Serves the search for throttles that can let an attempt through.
   create index on executor.throttles (due_at);`,
);
