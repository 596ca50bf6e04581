import { Readable, type Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { DEFAULT_WORKSPACE } from '@morrow/contracts';
import { MIGRATION_NAMES, type Database, type Tx } from '@morrow/database';
import { FORMAT, PAGE, type End, type Header } from './export.format.js';
import { listTables, OF_ONE_KAFKA, readSequences, type Table } from './tables.store.js';

/** A second cursor runs ahead and reads only sizes, so that a page is bounded in bytes however large its rows are. */
async function* pagesOf(tx: Tx, { name, columns, types }: Table): AsyncGenerator<string[]> {
  const texts = columns.map((column) => `${column}::text`);
  const sizes = columns.flatMap((column, at) =>
    /^(text|bytea)$/.test(types[at] ?? '') ? [`coalesce(octet_length(${column}), 0)`] : [],
  );
  await tx.query(`declare sizes no scroll cursor for select ${['0', ...sizes].join(' + ')} as bytes from ${name};
    declare lines no scroll cursor for select to_json(array[${texts.join(', ')}])::text as line from ${name}`);
  for (;;) {
    const ahead = await tx.query<{ bytes: number }>(`fetch ${PAGE.rows} from sizes`);
    if (ahead.length === 0) break;
    let [count, bytes] = [0, 0];
    for (const [at, row] of ahead.entries()) {
      [count, bytes] = [count + 1, bytes + row.bytes];
      if (bytes < PAGE.bytes && at < ahead.length - 1) continue;
      yield (await tx.query<{ line: string }>(`fetch ${count} from lines`)).map(({ line }) => line);
      [count, bytes] = [0, 0];
    }
  }
  await tx.query('close sizes; close lines');
}

async function headerOf(tx: Tx): Promise<Header> {
  const [first] = await tx.query<{ keyProof: string }>(
    'select signing_secret as "keyProof" from catalog.workspaces where name = $1',
    [DEFAULT_WORKSPACE],
  );
  if (!first) throw new Error('Morrow has never run on this database, so there is nothing to export.');
  return { format: FORMAT, exportedAt: new Date().toISOString(), migrations: MIGRATION_NAMES, ...first };
}

/** Writes everything as it stood at one moment, and gives the number of rows. */
export async function exportData(database: Database, output: Writable): Promise<number> {
  const tables = (await listTables(database)).filter(({ name }) => !OF_ONE_KAFKA.includes(name));
  let rows = 0;
  async function* textOf(tx: Tx): AsyncGenerator<string> {
    // The locks come before the snapshot, which would not save the rows of a partition that retention drops.
    await tx.query(`set transaction isolation level repeatable read, read only;
      set local synchronize_seqscans = off; set local bytea_output = hex;
      lock table ${tables.map(({ name }) => name).join(', ')} in access share mode`);
    yield `${JSON.stringify(await headerOf(tx))}\n`;
    for (const table of tables) {
      yield `${JSON.stringify({ table: table.name, columns: table.columns })}\n`;
      for await (const lines of pagesOf(tx, table)) {
        rows += lines.length;
        yield `${lines.join('\n')}\n`;
      }
    }
    yield `${JSON.stringify({ rows, sequences: await readSequences(tx) } satisfies End)}\n`;
  }
  await database.transaction((tx) => pipeline(Readable.from(textOf(tx), { objectMode: false }), createGzip(), output), {
    patient: true,
  });
  return rows;
}
