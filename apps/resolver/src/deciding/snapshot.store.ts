import { statement, type Queryable } from '@morrow/database';

export interface RunRow {
  id: string;
  workspace: string;
  workflow: string;
  subject: string | null;
  state: string;
  /** The timer that the row carries: its id after that of the run. */
  timer: string | null;
  generation: number | null;
  /** Null when it is large: see `readRunStarts`. */
  runStart: string | null;
}

export interface EntryKey {
  workspace: string;
  collection: string;
  key: string;
}

/** The entries after `key`. */
export interface PageKey extends EntryKey {
  limit: number;
}

/** `n` is the place of the question in its list, from 1. */
interface EntryRow {
  n: number;
  key: string;
  value: string;
}

const HASHED_KEYS = 'select distinct hashtextextended(name, 0) from unnest($1::text[]) name';
const LOCK_KEYS = statement('resolver.lockKeys', `insert into resolver.key_locks ${HASHED_KEYS} order by 1`);
const FORGET_KEYS = statement(
  'resolver.forgetKeys',
  `delete from resolver.key_locks where key = any(array(${HASHED_KEYS}))`,
);

/** Holds the names until the transaction ends. */
export function lockKeys(tx: Queryable, names: readonly string[]): Promise<unknown> {
  return Promise.all([tx.query(LOCK_KEYS, [names]), tx.query(FORGET_KEYS, [names])]);
}

const LOCK_RUNS = statement(
  'resolver.lockRuns',
  `select id, workspace, workflow, subject, timer, generation, octet_length(state) + octet_length(run_start) as bytes,
          case when octet_length(state) < 16384 then state end as state,
          case when octet_length(run_start) < 4096 then run_start end as "runStart"
   from resolver.runs where id = any($1::uuid[]) order by id for update`,
);

const READ_STATES = statement('resolver.readStates', 'select id, state from resolver.runs where id = any($1::uuid[])');

/** Undefined if the runs and their events come to more than `mostBytes`. */
export async function lockRuns(
  tx: Queryable,
  ids: readonly string[],
  mostBytes = Infinity,
): Promise<Map<string, RunRow> | undefined> {
  const rows = await tx.query<RunRow & { bytes: number }>(LOCK_RUNS, [ids]);
  if (rows.reduce((sum, { bytes }) => sum + bytes, 0) > mostBytes) return undefined;
  const byId = new Map(rows.map((row) => [row.id, row]));
  const large = rows.filter(({ state }) => !state).map(({ id }) => id);
  for (const { id, state } of large.length > 0 ? await tx.query<RunRow>(READ_STATES, [large]) : []) {
    Object.assign(byId.get(id) ?? {}, { state });
  }
  return byId;
}

const NO_BOUND = Number.MAX_SAFE_INTEGER;
/** What a row takes in memory besides its value. */
const ROW_BYTES = 400;

/** Null in every row if together they come to more than the bound. */
const valueWithin = (bound: string): string =>
  `case when sum(octet_length(e.value) + ${ROW_BYTES}) over () <= ${bound}::bigint then e.value end as value`;

const READ_RUN_STARTS = statement(
  'resolver.readRunStarts',
  `select id, ${valueWithin('$2')} from (select id, run_start as value from resolver.runs where id = any($1::uuid[])) e`,
);

export function readRunStarts(
  tx: Queryable,
  ids: readonly string[],
  mostBytes = NO_BOUND,
): Promise<{ id: string; value: string }[]> {
  return tx.query(READ_RUN_STARTS, [ids, mostBytes]);
}

const columnsOf = (keys: readonly EntryKey[]): string[][] =>
  (['workspace', 'collection', 'key'] as const).map((column) => keys.map((key) => key[column]));

const READ_ENTRIES = statement(
  'resolver.readEntries',
  `select n, e.key, ${valueWithin('$4')}
   from unnest($1::text[], $2::text[], $3::text[]) with ordinality wanted (workspace, collection, key, n),
   lateral (select key, value from resolver.entries
            where (workspace, collection, key) = (wanted.workspace, wanted.collection, wanted.key) limit 1) e`,
);

export const readEntries = (tx: Queryable, keys: readonly EntryKey[], mostBytes = NO_BOUND): Promise<EntryRow[]> =>
  tx.query(READ_ENTRIES, [...columnsOf(keys), mostBytes]);

const READ_PAGES = statement(
  'resolver.readPages',
  `select n, e.key, ${valueWithin('$5')}
   from unnest($1::text[], $2::text[], $3::text[], $4::int[]) with ordinality wanted (workspace, collection, key, size, n),
   lateral (select key, value from resolver.entries
            where workspace = wanted.workspace and collection = wanted.collection and key > wanted.key
            order by key limit wanted.size) e
   order by n, e.key limit $5 / ${ROW_BYTES} + 1`,
);

export const readPages = (tx: Queryable, pages: readonly PageKey[], mostBytes = NO_BOUND): Promise<EntryRow[]> =>
  tx.query(READ_PAGES, [...columnsOf(pages), pages.map(({ limit }) => limit), mostBytes]);
