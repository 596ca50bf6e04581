import { type Queryable, statement } from '@morrow/database';

export interface RunRow {
  id: string;
  workspace: string;
  workflow: string;
  subject: string | null;
  state: string;
  /** The alarm that the row carries: its id after that of the run. */
  alarm: string | null;
  generation: number | null;
  /** Null when it is large: see `readOrigins`. */
  origin: string | null;
}

export interface EntryKey {
  workspace: string;
  shelf: string;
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

const LATCH_KEYS = 'select distinct hashtextextended(name, 0) from unnest($1::text[]) name';
const LATCH = statement('resolver.latch', `insert into resolver.latches ${LATCH_KEYS} order by 1`);
const UNLATCH = statement('resolver.unlatch', `delete from resolver.latches where key = any(array(${LATCH_KEYS}))`);

/** Holds the names until the transaction ends. */
export function latch(tx: Queryable, names: readonly string[]): Promise<unknown> {
  return Promise.all([tx.query(LATCH, [names]), tx.query(UNLATCH, [names])]);
}

const LOCK_RUNS = statement(
  'resolver.lockRuns',
  `select id, workspace, workflow, subject, alarm, generation, octet_length(state) + octet_length(origin) as bytes,
          case when octet_length(state) < 16384 then state end as state,
          case when octet_length(origin) < 4096 then origin end as origin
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

const READ_ORIGINS = statement(
  'resolver.readOrigins',
  `select id, ${valueWithin('$2')} from (select id, origin as value from resolver.runs where id = any($1::uuid[])) e`,
);

export function readOrigins(
  tx: Queryable,
  ids: readonly string[],
  mostBytes = NO_BOUND,
): Promise<{ id: string; value: string }[]> {
  return tx.query(READ_ORIGINS, [ids, mostBytes]);
}

const columnsOf = (keys: readonly EntryKey[]): string[][] =>
  (['workspace', 'shelf', 'key'] as const).map((column) => keys.map((key) => key[column]));

const READ_ENTRIES = statement(
  'resolver.readEntries',
  `select n, e.key, ${valueWithin('$4')}
   from unnest($1::text[], $2::text[], $3::text[]) with ordinality wanted (workspace, shelf, key, n),
   lateral (select key, value from resolver.entries
            where (workspace, shelf, key) = (wanted.workspace, wanted.shelf, wanted.key) limit 1) e`,
);

export const readEntries = (tx: Queryable, keys: readonly EntryKey[], mostBytes = NO_BOUND): Promise<EntryRow[]> =>
  tx.query(READ_ENTRIES, [...columnsOf(keys), mostBytes]);

const READ_PAGES = statement(
  'resolver.readPages',
  `select n, e.key, ${valueWithin('$5')}
   from unnest($1::text[], $2::text[], $3::text[], $4::int[]) with ordinality wanted (workspace, shelf, key, size, n),
   lateral (select key, value from resolver.entries
            where workspace = wanted.workspace and shelf = wanted.shelf and key > wanted.key
            order by key limit wanted.size) e
   order by n, e.key limit $5 / ${ROW_BYTES} + 1`,
);

export const readPages = (tx: Queryable, pages: readonly PageKey[], mostBytes = NO_BOUND): Promise<EntryRow[]> =>
  tx.query(READ_PAGES, [...columnsOf(pages), pages.map(({ limit }) => limit), mostBytes]);
