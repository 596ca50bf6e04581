import { withdraw } from '@morrow/catalog';
import { KEY_OF } from '@morrow/contracts';
import { type Queryable, statement, writeRows } from '@morrow/database';
import type { Alarm, Draft } from '@morrow/engine';
import { shardOf } from '@morrow/messaging';
import type { Instant } from '@morrow/time';
import { type AlarmHomes, RUN_ID_LENGTH } from './alarm-homes.js';
import { writeHistory, writeTally } from './history.store.js';
import { noteRaised } from './raised.store.js';

const STATE = '$1::uuid[], $2::text[], $3::smallint[], $4::text[]';
const ALARM = '$5::text[], $6::int[], $7::bigint[], $8::boolean[], $9::smallint[], $10::text[]';

const INSERT_RUNS = statement(
  'resolver.insertRuns',
  `insert into resolver.runs (id, status, actions, state, alarm, generation, due_at, listens, shard, kind,
                              started_at, workspace, workflow, subject, event_id, origin, created_at, armed_at)
   select *, $17::bigint, $17::bigint
   from unnest(${STATE}, ${ALARM}, $11::bigint[], $12::text[], $13::text[], $14::text[], $15::text[], $16::text[])`,
);

const UPDATE_STATES = statement(
  'resolver.updateStates',
  `update resolver.runs set status = u.status, actions = u.actions, state = u.state
   from unnest(${STATE}) u (id, status, actions, state) where runs.id = u.id`,
);

const UPDATE_RUNS = statement(
  'resolver.updateRuns',
  `update resolver.runs set status = u.status, actions = u.actions, state = u.state, alarm = u.alarm,
     generation = u.generation, due_at = u.due_at, listens = u.listens, shard = u.shard, kind = u.kind,
     created_at = case when runs.alarm = u.alarm then created_at else $11 end, armed_at = $11
   from unnest(${STATE}, ${ALARM}) u (id, status, actions, state, alarm, generation, due_at, listens, shard, kind)
   where runs.id = u.id`,
);

const DISARM_RUNS = statement(
  'resolver.disarmRuns',
  `update resolver.runs set (alarm, generation, due_at, listens, shard, kind) = (null, null, null, null, null, null)
   where id = any($1::uuid[])`,
);

const DELETE_RUNS = statement('resolver.deleteRuns', 'delete from resolver.runs where id = any($1::uuid[])');

const DELETE_ALARMS = statement(
  'resolver.deleteAlarms',
  `delete from resolver.alarms using unnest($1::text[], $2::text[], $3::bigint[]) gone (id, workspace, generation)
   where (alarms.id, alarms.workspace, alarms.generation) = (gone.id, gone.workspace, gone.generation)`,
);

const PUT_ALARMS = statement(
  'resolver.putAlarms',
  `insert into resolver.alarms (id, workspace, generation, due_at, listens, shard, kind, workflow, subject, created_at, armed_at)
   select *, $10::bigint, $10::bigint from unnest(
     $1::text[], $2::text[], $3::bigint[], $4::bigint[], $5::boolean[], $6::smallint[], $7::text[], $8::text[], $9::text[])
   on conflict (id, workspace) do update set generation = excluded.generation, due_at = excluded.due_at,
     listens = excluded.listens, shard = excluded.shard, armed_at = excluded.armed_at`,
);

const CLEAR_SHELVES = statement(
  'resolver.clearShelves',
  `delete from resolver.entries using unnest($1::text[], $2::text[]) gone (workspace, shelf)
   where (entries.workspace, entries.shelf) = (gone.workspace, gone.shelf)`,
);

const DELETE_ENTRIES = statement(
  'resolver.deleteEntries',
  `delete from resolver.entries using unnest($1::text[], $2::text[], $3::text[]) gone (workspace, shelf, key)
   where (entries.workspace, entries.shelf, entries.key) = (gone.workspace, gone.shelf, gone.key)`,
);

const PUT_ENTRIES = statement(
  'resolver.putEntries',
  `insert into resolver.entries (workspace, shelf, key, value, expires_at, kept_for, kept_since)
   select * from unnest($1::text[], $2::text[], $3::text[], $4::text[], $5::bigint[], $6::text[], $7::bigint[])
   on conflict (workspace, shelf, key) do update set value = excluded.value, expires_at = excluded.expires_at`,
);

type Row = readonly unknown[];

/** The replica that is told when a listening alarm is due rings it. A job goes before the alarms of all, so any may. */
const shardFor = (alarm: Alarm): number | undefined =>
  alarm.listens && !alarm.id.endsWith('~job') ? shardOf(KEY_OF.due(alarm)) : undefined;

const alarmColumns = (alarm: Alarm | undefined): Row =>
  alarm
    ? [alarm.id.slice(RUN_ID_LENGTH), alarm.generation, alarm.dueAt, !!alarm.listens, shardFor(alarm), alarm.wait?.kind]
    : [null, null, null, null, null, null];

function writeRuns(tx: Queryable, { runs }: Draft, { carried }: AlarmHomes, now: Instant): unknown[] {
  const [inserted, restated, updated, deleted]: [Row[], Row[], Row[], Row[]] = [[], [], [], []];
  for (const [id, { workspace, run, text, origin, status, actions }] of runs) {
    if (text === undefined) deleted.push([id]);
    else if (!origin && !carried.has(id)) restated.push([id, status, actions, text]);
    else {
      const row = [id, status, actions, text, ...alarmColumns(carried.get(id))];
      if (origin)
        row.push(run.startedAt, workspace, run.workflow, run.subject, origin.event.id, JSON.stringify(origin));
      (origin ? inserted : updated).push(row);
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

function writeAlarms(tx: Queryable, { put, removed }: AlarmHomes, now: Instant): unknown[] {
  const gone = removed.map(({ id, workspace, generation }) => [id, workspace, generation]);
  const rows = put.map((alarm) => {
    const { id, workspace, generation, dueAt, listens = false, wait } = alarm;
    return [id, workspace, generation, dueAt, listens, shardFor(alarm), wait?.kind, wait?.workflow, wait?.subject];
  });
  return [writeRows(tx, DELETE_ALARMS, gone), writeRows(tx, PUT_ALARMS, rows, now)];
}

function writeShelves(tx: Queryable, draft: Draft): unknown[] {
  const [cleared, deleted, put]: [Row[], Row[], Row[]] = [[], [], []];
  for (const change of draft.shelves.values()) {
    const { workspace, shelf } = change;
    if (change.cleared) cleared.push([workspace, shelf]);
    for (const [key, entry] of change.entries) {
      const { expiresAt, whileRunsOf } = entry?.keep ?? {};
      if (entry)
        put.push([workspace, shelf, key, entry.value, expiresAt, whileRunsOf?.workflows.join(), whileRunsOf?.since]);
      else deleted.push([workspace, shelf, key]);
    }
  }
  return [
    writeRows(tx, CLEAR_SHELVES, cleared),
    writeRows(tx, DELETE_ENTRIES, deleted),
    writeRows(tx, PUT_ENTRIES, put),
  ];
}

/** At most one statement of each kind, whatever the draft's size, all issued at once. */
export function storeDraft(tx: Queryable, draft: Draft, alarms: AlarmHomes, now: Instant): Promise<unknown> {
  return Promise.all([
    ...writeRuns(tx, draft, alarms, now),
    ...writeAlarms(tx, alarms, now),
    ...writeShelves(tx, draft),
    writeHistory(tx, draft.log, now),
    writeTally(tx, draft.tally),
    withdraw(tx, draft.withdrawals, now),
    noteRaised(tx, draft.triggers, now),
  ]);
}
