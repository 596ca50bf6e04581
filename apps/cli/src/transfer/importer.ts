import { demandKeys, type Vault } from '@morrow/catalog';
import { DEFAULT_WORKSPACE } from '@morrow/contracts';
import { asOfMigrations, statement, type Database, type Tx } from '@morrow/database';
import { endSchema, PAGE, tableSchema, type Header, type Row } from './export.format.js';
import { damaged, type Entry, type OpenExport } from './export.reader.js';
import { hasRows, listTables, LOG_DAYS, OF_ONE_KAFKA, writeSequences, type Table } from './tables.store.js';

/** What a server writes merely by starting. The catalog's revision tells whether anybody has changed it since. */
const FILLED_BY_STARTING = [
  'catalog.head',
  'catalog.workspaces',
  'executor.leases',
  'resolver.seen_since',
  'resolver.zone_rules',
  LOG_DAYS,
  ...OF_ONE_KAFKA,
];

export function opensWith({ keyProof }: Header, vault: Vault): boolean {
  return vault.keyOf(DEFAULT_WORKSPACE, keyProof) !== undefined;
}

async function demandEmpty(tx: Tx, tables: readonly Table[]): Promise<void> {
  const used = tables.map(({ name }) => name).filter((name) => !FILLED_BY_STARTING.includes(name));
  for (const rows of ['catalog.head where revision > 1', ...used]) {
    if (await hasRows(tx, rows)) throw new Error('This database already holds data. Import into a new one.');
  }
}

function insertInto({ name, columns, types }: Table): string {
  if (name === LOG_DAYS) return 'select log.add_day(day::int) from unnest($1::text[]) as given (day)';
  return `insert into ${name} (${columns.join(', ')}) overriding system value
    select ${columns.map((column, at) => `${column}::${types[at]}`).join(', ')}
    from unnest(${columns.map((_, at) => `$${at + 1}::text[]`).join(', ')}) as given (${columns.join(', ')})`;
}

async function insertRows(tx: Tx, table: Table | undefined, rows: readonly Row[]): Promise<void> {
  if (rows.length === 0) return;
  if (!table || rows.some((row) => row.length !== table.columns.length)) throw damaged('a row does not fit its table');
  const values = table.columns.map((_, at) => rows.map((row) => row[at]));
  await tx.query(statement(`import.${table.name}`, insertInto(table)), values);
}

/** The table as this database has it, with its columns in the order of the file. */
function matching(tables: readonly Table[], name: string, columns: string[]): Table {
  const table = tables.find((candidate) => candidate.name === name);
  if (!table || columns.some((column) => !table.columns.includes(column))) {
    throw new Error(`The table ${name} in this export is not one that its version of Morrow makes.`);
  }
  return { ...table, columns, types: columns.map((column) => table.types[table.columns.indexOf(column)] ?? '') };
}

async function load(tx: Tx, entries: AsyncIterable<Entry>, vault: Vault): Promise<number> {
  const tables = await listTables(tx);
  for (const { name } of tables.toReversed()) if (name !== LOG_DAYS) await tx.query(`delete from ${name}`);
  const page: Row[] = [];
  let table: Table | undefined;
  let [rows, bytes] = [0, 0];
  let last: unknown;
  for await (const { value, size } of entries) {
    last = value;
    if (Array.isArray(value)) {
      page.push(value as Row);
      [rows, bytes] = [rows + 1, bytes + size];
      if (page.length < PAGE.rows && bytes < PAGE.bytes) continue;
    }
    await insertRows(tx, table, page.splice(0));
    bytes = 0;
    if (Array.isArray(value)) continue;
    const next = tableSchema.safeParse(value).data;
    table = next && matching(tables, next.table, next.columns);
  }
  const end = endSchema.safeParse(last).data;
  if (end?.rows !== rows) throw damaged('rows are missing');
  // An export from the middle of a rotation needs two keys, and its header proves only one.
  await demandKeys(tx, vault);
  await writeSequences(tx, end.sequences);
  return rows;
}

/** All or nothing. An export of an earlier version is loaded into that version's tables, and then migrated. */
export function importData(database: Database, { header, entries }: OpenExport, vault: Vault): Promise<number> {
  return database.transaction(
    async (tx) => {
      await demandEmpty(tx, await listTables(tx));
      const rows = await asOfMigrations(tx, header.migrations, () => load(tx, entries, vault));
      await tx.query(`analyze ${(await listTables(tx)).map(({ name }) => name).join(', ')}`);
      return rows;
    },
    { patient: true },
  );
}
