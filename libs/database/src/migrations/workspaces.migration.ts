import type { Tx } from '../transaction.js';
import { compressQuickly, sqlMigration } from './sql.migration.js';

export const CONVERT_ENTRIES = `
  -- Users' text cannot match these: in JSON its quotes are escaped, and a header's value is a text or a secret.
  update resolver.entries
    set value = regexp_replace(regexp_replace(value, '"alarms":[{](?!"secret")', '"timers":{', 'g'),
      '"listener":[{]"topic":("[^"]*")', '"listener":{"matchKeys":[\\1]', 'g')
    where collection like 'frames/%';
  update resolver.entries set value = replace(value, '"kind":"listeners","topic":', '"kind":"listeners","matchKey":')
    where collection = 'jobs';
  -- How far the waits of a queue were put off moves from the queue to each of them.
  update resolver.entries place
    set value = left(place.value, -1) || ',"putOff":{"to":' || (line.value::json ->> 'putOffTo') || ',"spacingMs":0}}'
    from resolver.entries line
    where line.collection = 'lines' and line.value like '%"putOffTo":%'
      and (place.workspace, place.collection) = (line.workspace, 'places/' || line.key);`;

export const workspacesMigration = sqlMigration(
  'Workspaces',
  6,
  `
  -- A row holds the messages of one workspace, which is empty where they cannot be read. Only the inbox has partitions.
  alter table messaging.outbox add workspace text collate "C" not null default '', add partition int,
    drop constraint outbox_pkey, add primary key (topic, workspace, id);

  -- What has been read from Kafka, and waits for its workspace's turn.
  create table messaging.inbox (like messaging.outbox including all) with (
    autovacuum_vacuum_scale_factor = 0.02, autovacuum_vacuum_threshold = 2000, vacuum_truncate = false,
    toast.autovacuum_vacuum_scale_factor = 0.02, toast.autovacuum_vacuum_threshold = 2000, toast.vacuum_truncate = false);
  ${compressQuickly('messaging.inbox', 'payload')}

  -- The inputs that one life of a process has in hand, of those that an earlier one may have died of.
  create table messaging.suspects (id uuid, life uuid, at timestamptz not null default now(), primary key (id, life));
  create index on messaging.suspects (at);

  alter table resolver.entries rename shelf to collection;
  alter table resolver.latches rename to key_locks;
  ${CONVERT_ENTRIES}

  alter table resolver.raised add workspace text collate "C";
  insert into resolver.raised (id, caused_at, workspace)
    select gen_random_uuid(), caused_at, name from (select min(caused_at) as caused_at from resolver.raised) r, catalog.workspaces
    where caused_at is not null;
  delete from resolver.raised where workspace is null;
  alter table resolver.raised alter workspace set not null;

  alter table catalog.workspaces add events_per_second int, add waiting_runs int;
  -- When a workspace with a limit on events will have paid for those that it has sent.
  create unlogged table catalog.rates (workspace text primary key, paid_at double precision not null);

  -- Waits by their step, and under the span -1 by the hour in which they are due.
  with waits as (
    select workspace, workflow, due_at, timer from resolver.runs where kind is not null
    union all select workspace, workflow, due_at, id from resolver.timers where kind is not null)
  insert into log.counts (span_ms, at, workspace, workflow, metric, count)
    select 0, 0, workspace, workflow, 'at ' || split_part(split_part(timer, '~', 1), '.', 2), count(*) from waits group by 3, 4, 5
    union all select -1, due_at / 3600000 * 3600000, workspace, workflow, 'due', count(*) from waits group by 2, 3, 4;
  `,
);

function byWorkspace(payload: string): Map<string, unknown[]> {
  const groups = new Map<string, unknown[]>();
  try {
    for (const message of JSON.parse(payload) as { workspace: string }[]) {
      if (!/^[a-z\d-]+$/.test(message.workspace)) return new Map();
      if (!groups.get(message.workspace)?.push(message)) groups.set(message.workspace, [message]);
    }
  } catch {
    // Its consumer sets it aside.
    groups.clear();
  }
  return groups;
}

/** A row that cannot be read is given to the workspace `default`, as its dead letter will be. */
async function page(tx: Tx): Promise<string | undefined> {
  const rows = await tx.query<{ topic: string; id: string; version: number; count: number; payload: string }>(
    `delete from messaging.outbox where ctid = any(array(
       select ctid from messaging.outbox where topic = any($1::text[]) and workspace = '' limit 20)) returning *`,
    [['triggers', 'results', 'commands', 'dead-letters']],
  );
  for (const { topic, id, version, count, payload } of rows) {
    const parts = [...byWorkspace(payload)].map(([workspace, own]) => [own.length, JSON.stringify(own), workspace]);
    for (const part of parts.length > 0 ? parts : [[count, payload, 'default']]) {
      await tx.query('insert into messaging.outbox values ($1, $2, $3, $4, $5, $6)', [topic, id, version, ...part]);
    }
  }
  return rows.length > 0 ? 'Upgrading the messages that wait.' : undefined;
}

export const outboxOwnersMigration = sqlMigration('OutboxOwners', 7, 'analyze messaging.outbox', { page });
