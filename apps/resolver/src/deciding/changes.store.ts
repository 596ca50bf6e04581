import { withdraw } from '@morrow/catalog';
import { KEY_OF } from '@morrow/contracts';
import { statement, writeRows, type Queryable } from '@morrow/database';
import type { ArmedTimer, ChangeSet } from '@morrow/engine';
import { shardOf } from '@morrow/messaging';
import type { Instant } from '@morrow/time';
import { writeEvents, writeHistory, writeTally } from './history.store.js';
import { noteRaised } from './raised.store.js';
import { RUN_ID_LENGTH, type TimerHomes } from './timer-homes.js';

const STATE = '$1::uuid[], $2::text[], $3::smallint[], $4::text[]';
const TIMER = '$5::text[], $6::int[], $7::bigint[], $8::boolean[], $9::smallint[], $10::text[]';

const INSERT_RUNS = statement(
  'resolver.insertRuns',
  `insert into resolver.runs (id, status, actions, state, timer, generation, due_at, listens, shard, kind,
                              started_at, workspace, workflow, subject, event_id, run_start, created_at, armed_at)
   select *, $17::bigint, $17::bigint
   from unnest(${STATE}, ${TIMER}, $11::bigint[], $12::text[], $13::text[], $14::text[], $15::text[], $16::text[])`,
);

const UPDATE_STATES = statement(
  'resolver.updateStates',
  `update resolver.runs set status = u.status, actions = u.actions, state = u.state
   from unnest(${STATE}) u (id, status, actions, state) where runs.id = u.id`,
);

const UPDATE_RUNS = statement(
  'resolver.updateRuns',
  `update resolver.runs set status = u.status, actions = u.actions, state = u.state, timer = u.timer,
     generation = u.generation, due_at = u.due_at, listens = u.listens, shard = u.shard, kind = u.kind,
     created_at = case when runs.timer = u.timer then created_at else $11 end, armed_at = $11
   from unnest(${STATE}, ${TIMER}) u (id, status, actions, state, timer, generation, due_at, listens, shard, kind)
   where runs.id = u.id`,
);

const DISARM_RUNS = statement(
  'resolver.disarmRuns',
  `update resolver.runs set (timer, generation, due_at, listens, shard, kind) = (null, null, null, null, null, null)
   where id = any($1::uuid[])`,
);

const DELETE_RUNS = statement('resolver.deleteRuns', 'delete from resolver.runs where id = any($1::uuid[])');

const DELETE_TIMERS = statement(
  'resolver.deleteTimers',
  `delete from resolver.timers using unnest($1::text[], $2::text[], $3::bigint[]) gone (id, workspace, generation)
   where (timers.id, timers.workspace, timers.generation) = (gone.id, gone.workspace, gone.generation)`,
);

const PUT_TIMERS = statement(
  'resolver.putTimers',
  `insert into resolver.timers (id, workspace, generation, due_at, listens, shard, kind, workflow, subject, created_at, armed_at)
   select *, $10::bigint, $10::bigint from unnest(
     $1::text[], $2::text[], $3::bigint[], $4::bigint[], $5::boolean[], $6::smallint[], $7::text[], $8::text[], $9::text[])
   on conflict (id, workspace) do update set generation = excluded.generation, due_at = excluded.due_at,
     listens = excluded.listens, shard = excluded.shard, kind = excluded.kind, armed_at = excluded.armed_at`,
);

const CLEAR_COLLECTIONS = statement(
  'resolver.clearCollections',
  `delete from resolver.entries using unnest($1::text[], $2::text[]) gone (workspace, collection)
   where (entries.workspace, entries.collection) = (gone.workspace, gone.collection)`,
);

const DELETE_ENTRIES = statement(
  'resolver.deleteEntries',
  `delete from resolver.entries using unnest($1::text[], $2::text[], $3::text[]) gone (workspace, collection, key)
   where (entries.workspace, entries.collection, entries.key) = (gone.workspace, gone.collection, gone.key)`,
);

const PUT_ENTRIES = statement(
  'resolver.putEntries',
  `insert into resolver.entries (workspace, collection, key, value, expires_at, kept_for, kept_since)
   select * from unnest($1::text[], $2::text[], $3::text[], $4::text[], $5::bigint[], $6::text[], $7::bigint[])
   on conflict (workspace, collection, key) do update set value = excluded.value, expires_at = excluded.expires_at`,
);

const EXPIRE_COLLECTIONS = statement(
  'resolver.expireCollections',
  `update resolver.entries set expires_at = u.at from unnest($1::text[], $2::text[], $3::bigint[]) u (workspace, collection, at)
   where (entries.workspace, entries.collection) = (u.workspace, u.collection)`,
);

type Row = readonly unknown[];

/** The replica that is told when a listening timer is due fires it. A job goes before the timers of all, so any may. */
const shardFor = (timer: ArmedTimer): number | undefined =>
  timer.listens && !timer.id.endsWith('~job') ? shardOf(KEY_OF.due(timer)) : undefined;

/** Null keeps what a pause or a lock holds out of every search for timers that are due. */
const listensOf = ({ held, listens }: ArmedTimer): boolean | null => (held ? null : !!listens);

const timerColumns = (timer: ArmedTimer | undefined): Row =>
  timer
    ? [
        timer.id.slice(RUN_ID_LENGTH),
        timer.generation,
        timer.dueAt,
        listensOf(timer),
        shardFor(timer),
        timer.wait?.kind,
      ]
    : [null, null, null, null, null, null];

function writeRuns(tx: Queryable, { runs }: ChangeSet, { carried }: TimerHomes, now: Instant): unknown[] {
  const [inserted, restated, updated, deleted]: [Row[], Row[], Row[], Row[]] = [[], [], [], []];
  for (const [id, { workspace, run, text, runStart, status, actions }] of runs) {
    if (text === undefined) deleted.push([id]);
    else if (!runStart && !carried.has(id)) restated.push([id, status, actions, text]);
    else {
      const row = [id, status, actions, text, ...timerColumns(carried.get(id))];
      if (runStart)
        row.push(run.startedAt, workspace, run.workflow, run.subject, runStart.event.id, JSON.stringify(runStart));
      (runStart ? inserted : updated).push(row);
    }
  }
  const disarmed = [...carried.keys()].filter((id) => !runs.has(id)).map((id) => [id]);
  return [
    writeRows(tx, INSERT_RUNS, inserted, now),
    writeRows(tx, UPDATE_STATES, restated),
    writeRows(tx, UPDATE_RUNS, updated, now),
    writeRows(tx, DISARM_RUNS, disarmed),
    writeRows(tx, DELETE_RUNS, deleted),
  ];
}

function writeTimers(tx: Queryable, { put, removed }: TimerHomes, now: Instant): unknown[] {
  const gone = removed.map(({ id, workspace, generation }) => [id, workspace, generation]);
  const rows = put.map((timer) => {
    const { id, workspace, generation, dueAt, wait } = timer;
    return [
      id,
      workspace,
      generation,
      dueAt,
      listensOf(timer),
      shardFor(timer),
      wait?.kind,
      wait?.workflow,
      wait?.subject,
    ];
  });
  return [writeRows(tx, DELETE_TIMERS, gone), writeRows(tx, PUT_TIMERS, rows, now)];
}

function writeCollections(tx: Queryable, changeSet: ChangeSet): unknown[] {
  const [cleared, deleted, put, expiring]: [Row[], Row[], Row[], Row[]] = [[], [], [], []];
  for (const change of changeSet.collections.values()) {
    const { workspace, collection } = change;
    if (change.cleared) cleared.push([workspace, collection]);
    else if (change.expiresAt !== undefined) expiring.push([workspace, collection, change.expiresAt]);
    for (const [key, entry] of change.entries) {
      const { expiresAt, whileRunsOf } = entry?.keep ?? {};
      if (entry)
        put.push([
          workspace,
          collection,
          key,
          entry.value,
          expiresAt,
          whileRunsOf?.workflows.join(),
          whileRunsOf?.since,
        ]);
      else deleted.push([workspace, collection, key]);
    }
  }
  return [
    writeRows(tx, CLEAR_COLLECTIONS, cleared),
    writeRows(tx, DELETE_ENTRIES, deleted),
    writeRows(tx, PUT_ENTRIES, put),
    writeRows(tx, EXPIRE_COLLECTIONS, expiring),
  ];
}

/** At most one statement of each kind, whatever the change set's size, all issued at once. */
export function storeChanges(tx: Queryable, changeSet: ChangeSet, timers: TimerHomes, now: Instant): Promise<unknown> {
  return Promise.all([
    ...writeRuns(tx, changeSet, timers, now),
    ...writeTimers(tx, timers, now),
    ...writeCollections(tx, changeSet),
    writeHistory(tx, changeSet.log, now),
    writeTally(tx, changeSet.tally),
    withdraw(tx, changeSet.withdrawals, now),
    noteRaised(tx, changeSet.triggers, now),
    writeEvents(tx, changeSet.events, now),
  ]);
}
