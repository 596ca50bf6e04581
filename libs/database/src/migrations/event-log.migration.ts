import { sqlMigration } from './sql.migration.js';

export const eventLogMigration = sqlMigration(
  'EventLog',
  9,
  `
  create sequence log.event_positions;

  -- Events and their effects, as JSON, one to a line. Partitioned by the day on which a page was written.
  create table log.event_pages (
    position bigint not null default nextval('log.event_positions'),
    -- The earliest and the latest acceptance among its lines.
    first_at bigint not null,
    last_at bigint not null,
    day int not null,
    -- Of a page of events that no workflow cares for: how many of its last lines are still kept.
    unrouted int,
    workspace text collate "C" not null,
    -- A hash of each id, subject, type and source in it.
    keys int[] not null,
    lines text not null
  ) partition by list (day);
  alter table log.event_pages alter keys set storage plain;
  do $$ begin
    alter table log.event_pages alter lines set compression lz4;
  exception when feature_not_supported then null;
  end $$;
  create index on log.event_pages (workspace, position);
  create index on log.event_pages (workspace, position) where unrouted is not null;

  -- A range of a workspace's pages whose keys have been filed in log.event_keys.
  create table log.event_segments (
    first bigint not null,
    last bigint not null,
    first_at bigint not null,
    last_at bigint not null,
    last_day int not null,
    workspace text collate "C" not null,
    primary key (workspace, last)
  );

  -- The keys of a segment that end in the same bits, and for each its page, counted back from the segment's last.
  create table log.event_keys (
    segment bigint not null,
    bucket int not null,
    keys int[] not null,
    pages int[] not null,
    primary key (segment, bucket)
  );
  alter table log.event_keys alter keys set storage external, alter pages set storage external;

  -- Counts of the events that no workflow cares for. The empty type stands for all that found no room.
  create table log.unrouted_types (
    count bigint not null,
    last_at bigint not null,
    workspace text collate "C" not null,
    type text collate "C" not null,
    primary key (workspace, type)
  ) with (fillfactor = 50);

  -- The latest acceptance of such an event that is not kept whole. Writers take turns by this row.
  create table log.unrouted_losses (workspace text collate "C" primary key, through bigint not null);

  create function log.add_partition(parent text, wanted int) returns void language plpgsql as $$
  begin
    execute format('create table log.%I (like log.%I including compression including storage)', parent || '_' || wanted, parent);
    execute format('alter table log.%I attach partition log.%I for values in (%s)', parent, parent || '_' || wanted, wanted);
  end $$;

  create or replace function log.add_day(wanted int) returns void language plpgsql as $$
  begin
    if exists (select from log.days where day = wanted) then
      -- The row shows a moment before other sessions learn of the partitions. Their maker's lock outlasts that moment.
      perform pg_advisory_xact_lock_shared(hashtext('log.days'), wanted);
      return;
    end if;
    perform pg_advisory_xact_lock(hashtext('log.days'), wanted);
    insert into log.days values (wanted) on conflict do nothing;
    if found then perform log.add_partition(parent, wanted) from unnest(array['pages', 'runs', 'event_pages']) parent; end if;
  end $$;

  create function log.add_event_pages(text[], bigint[], bigint[], int[], text[], text[], written_at bigint) returns void
  language plpgsql as $$
  declare
    today int := written_at / 86400000;
  begin
    perform log.add_day(today);
    insert into log.event_pages (workspace, first_at, last_at, unrouted, keys, lines, day)
    select u.workspace, u.first_at, u.last_at, u.unrouted, u.keys::int[], u.lines, today
    from unnest($1, $2, $3, $4, $5, $6) u (workspace, first_at, last_at, unrouted, keys, lines);
  end $$;

  lock table log.days in share mode;
  select log.add_partition('event_pages', day) from log.days;

  -- A hash of the instant and the sequence at which the event was accepted.
  alter table resolver.seen add acceptance int;
  alter table resolver.seen_before add acceptance int;
  `,
);
