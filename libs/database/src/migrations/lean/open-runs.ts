import type { Tx } from '../../transaction.js';
import { insertAlarms, insertTimers, type AlarmRow } from './alarms.js';
import { convertAttempts, type Unanswered } from './attempts.js';
import {
  bitsOf,
  insertInto,
  NO_ID,
  pageOf,
  type Attempt,
  type Convert,
  type LogDocument,
  type LogRow,
} from './format-1.js';
import { textOf } from './run-text.js';

interface Frame {
  steps: Record<
    number,
    {
      sentAt?: number;
      attempts?: number;
      alarms?: { attempt?: { generation: number } };
      wait?: { latenessMs?: number };
      stamp?: { batch: string; index: number };
      expiries?: unknown;
    }
  >;
}

interface State {
  root: Frame;
  busy: number;
  items?: number;
  ended?: { status: string };
  [member: string]: unknown;
}

/** What ending a wait does, worked out beforehand. It has happened if its pass was taken. */
interface Script {
  run: State;
  dueAt: number;
  attempts: Attempt[];
  armed: { id: string; generation: number; dueAt: number; listens?: boolean }[];
  disarmed: { id: string; generation: number }[];
}

interface RunRow {
  id: string;
  started_at: number;
  workspace: string;
  workflow: string;
  subject: string | null;
  state: string;
  origin: string;
  rehearsal: string | null;
  taken_at: number | null;
  is_deleted: boolean;
}

interface OpenRun extends RunRow {
  run: State;
  alarms: AlarmRow[];
  /** Those that the log has not had. */
  attempts: Attempt[];
}

const IN_PROGRESS = 4;

const READ_RUNS = `
  select r.*, p.rehearsal, p.taken_at, exists (select from v1_log.tombstones where run = r.id) as is_deleted
  from (${pageOf('select * from v1_resolver.runs where id > $1 order by id', 'octet_length(state) + octet_length(origin)')}) r
    left join v1_resolver.passes p on p.run = r.id and p.taken_at is not null order by r.id`;

function applyPass(open: OpenRun): void {
  const { rehearsal, taken_at: at, workspace } = open;
  if (rehearsal === null || at === null) return;
  const { run, dueAt, attempts, armed, disarmed } = JSON.parse(rehearsal) as Script;
  for (const [ordinal, { wait }] of Object.entries(run.root.steps)) {
    const before = open.run.root.steps[Number(ordinal)]?.wait;
    if (wait?.latenessMs !== undefined && before?.latenessMs === undefined) wait.latenessMs = at - dueAt;
  }
  const changed = new Set([...disarmed, ...armed].map(({ id }) => id));
  const unlisted = { workspace, created_at: at, armed_at: at, kind: null, workflow: null, subject: null };
  open.alarms = [
    ...open.alarms.filter(({ id }) => !changed.has(id)),
    ...armed.map(({ id, generation, dueAt, listens = false }) => ({
      ...unlisted,
      id,
      generation,
      due_at: dueAt,
      listens,
    })),
  ];
  Object.assign(open, { run, attempts });
}

/** An unanswered attempt has an alarm, whose generation is its own within the run and so serves as its index. */
function stampAttempts({ id, workflow, alarms }: OpenRun, frames: readonly Frame[]): Unanswered[] {
  const stepOf = new Map(alarms.map((alarm) => [alarm.generation, alarm.id.slice(id.length + 1, -'~attempt'.length)]));
  return frames.flatMap(({ steps }) =>
    Object.values(steps).flatMap((state) => {
      const index = state.alarms?.attempt?.generation;
      if (state.sentAt === undefined || index === undefined) return [];
      state.stamp = { batch: id, index };
      return { run: id, workflow, step: stepOf.get(index) ?? '', number: state.attempts ?? 1, index };
    }),
  );
}

async function stampItems(tx: Tx, open: OpenRun): Promise<Unanswered[]> {
  const where = [open.workspace, `frames/${open.id}`];
  const rows = await tx.query<{ key: string; value: string }>(
    `select key, value from resolver.entries where workspace = $1 and shelf = $2 and strpos(value, '"sentAt":') > 0`,
    where,
  );
  const frames = rows.map(({ value }) => JSON.parse(value) as Frame);
  const unanswered = stampAttempts(open, frames);
  await tx.query(
    `update resolver.entries e set value = u.value from unnest($3::text[], $4::text[]) u (key, value)
     where workspace = $1 and shelf = $2 and e.key = u.key`,
    [...where, rows.map(({ key }) => key), frames.map((frame) => JSON.stringify(frame))],
  );
  return unanswered;
}

/** Moves into the state what only the log knew. Answers with the rows for the attempts that a spilled run has not told. */
async function takeStory(tx: Tx, open: OpenRun, logged: LogRow | undefined): Promise<unknown[][]> {
  const { run, id } = open;
  const { steps = [], attempts = [], eventType, timezone } = JSON.parse(logged?.document ?? '{}') as LogDocument;
  if (logged?.spilled) {
    const failed = await tx.query<{ document: string }>(
      `select document from v1_log.steps where run = $1 and indexes = '{}' and status = 'failed'`,
      [id],
    );
    steps.push(...failed.map(({ document }) => JSON.parse(document) as (typeof steps)[number]));
  }
  const items = steps.filter(({ indexes }) => indexes.length > 0);
  for (const { ordinal, indexes, expiries } of steps) {
    const state = indexes.length === 0 ? run.root.steps[ordinal] : undefined;
    if (state) state.expiries = expiries;
  }
  if (run.items) run.itemActions = logged?.spilled ? logged.actions : bitsOf(items);
  if (open.is_deleted) run.closed = true;
  else if (logged?.spilled) {
    run.spilled = { eventType, timezone };
    return open.attempts.map((attempt) => [id, attempt.step, attempt.number, JSON.stringify(attempt)]);
  }
  run.kept = [
    ...items.map((step) => `\n${step.key} ${JSON.stringify(step)}`),
    ...[...attempts, ...open.attempts].map((attempt) => `\n ${JSON.stringify(attempt)}`),
  ].join('');
  return [];
}

function rowOf(open: OpenRun, logged: LogRow | undefined, carried: AlarmRow | undefined): unknown[] {
  const { id, run, origin } = open;
  const status = run.closed ? null : (run.ended?.status ?? (run.busy > 0 ? 'running' : 'waiting'));
  const eventId = logged?.event_id ?? (JSON.parse(origin) as { event: { id: string } }).event.id;
  const { generation, due_at, listens, kind, created_at = 0, armed_at = 0 } = carried ?? {};
  return [
    ...[
      id,
      open.started_at,
      status,
      (logged?.actions ?? 0) | (run.busy > 0 ? IN_PROGRESS : 0),
      open.workspace,
      open.workflow,
    ],
    ...[open.subject, eventId, textOf(run, open.started_at), origin],
    ...[carried?.id.slice(id.length), generation, due_at, listens, kind, created_at, armed_at],
  ];
}

export const convertOpenRuns: Convert = async (tx, after) => {
  const rows = await tx.query<RunRow>(READ_RUNS, [after ?? NO_ID]);
  const [first, last] = [rows[0]?.id, rows.at(-1)?.id];
  if (!last) return undefined;
  const runs = new Map(
    rows.map((row): [string, OpenRun] => [
      row.id,
      { ...row, run: JSON.parse(row.state) as State, alarms: [], attempts: [] },
    ]),
  );
  const ofRuns = `select * from v1_resolver.alarms where id > $1 and id < $2 and id not like '%~tick' and id not like '%~job'`;
  for (const alarm of await tx.query<AlarmRow>(ofRuns, [first, `${last}~~`]))
    runs.get(alarm.id.slice(0, 36))?.alarms.push(alarm);
  const logRows = await tx.query<LogRow>(
    'select id, actions, spilled, event_id, document from v1_log.runs where id = any($1::uuid[])',
    [[...runs.keys()]],
  );
  const logged = new Map(logRows.map((row) => [row.id, row]));

  let unanswered: Unanswered[] = [];
  const payloads: unknown[][] = [];
  for (const open of runs.values()) {
    applyPass(open);
    if (open.run.busy > 0) unanswered.push(...stampAttempts(open, [open.run.root]));
    if (open.run.busy > 0 && open.run.items) unanswered = unanswered.concat(await stampItems(tx, open));
    payloads.push(...(await takeStory(tx, open, logged.get(open.id))));
  }
  const lost = new Set((await convertAttempts(tx, unanswered)).map(({ run, step }) => `${run}.${step}~attempt`));
  const all = [...runs.values()].flatMap(({ alarms }) => alarms);
  // The first sweep sends these again.
  for (const alarm of all) if (lost.has(alarm.id)) alarm.due_at = 0;
  const carried = [...runs.values()].map(({ alarms }) =>
    alarms.find(({ id }) => id[36] === '.' && !id.endsWith('~turn')),
  );

  await insertInto(
    tx,
    'resolver.runs',
    `id uuid, started_at bigint, status text, actions smallint, workspace text, workflow text, subject text, event_id text,
     state text, run_start text, timer text, generation int, due_at bigint, listens boolean, kind text, created_at bigint,
     armed_at bigint`,
    [...runs.values()].map((open, at) => rowOf(open, logged.get(open.id), carried[at])),
  );
  const inRows = new Set(carried);
  await insertAlarms(
    tx,
    all.filter((alarm) => !inRows.has(alarm)),
  );
  await insertTimers(tx, all);
  await insertInto(
    tx,
    'log.payloads',
    'run uuid, step text, number int, document text',
    payloads,
    'on conflict do nothing',
  );
  return { count: rows.length, after: last };
};
