import { PassThrough, Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { gunzipSync, gzipSync } from 'node:zlib';
import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { Catalog, catalogEntities, Vault } from '@morrow/catalog';
import { Database, SCHEMAS } from '@morrow/database';
import { openExport } from './export.reader.js';
import { exportData } from './exporter.js';
import { importData, opensWith } from './importer.js';

const KEY = 'k'.repeat(32);
const RUN = '00000000-0000-4000-8000-000000000001';
const open = () => Database.open({ memory: true, entities: catalogEntities });
const start = (database: Database, encryptionKey: string) =>
  Catalog.open(database, { rootKey: 'root', encryptionKey, services: { email: false, kafka: false } });

async function exported(database: Database) {
  const output = new PassThrough();
  return (await Promise.all([buffer(output), exportData(database, output)]))[0];
}
const linesOf = (file: Buffer) => gunzipSync(file).toString().trimEnd().split('\n');
const fileOf = (lines: string[]) => gzipSync(lines.join('\n'));
const load = async (database: Database, file: Buffer, key = KEY) =>
  importData(database, await openExport(Readable.from([file])), new Vault(key));

let source: Database;
let target: Database;
let file: Buffer;
beforeAll(async () => {
  [source, target] = [await open(), await open()];
  await start(source, KEY);
  await start(target, 'another key, from a first start');
  await source.query(`
    insert into messaging.outbox values ('due', '${RUN}', 1, 1, repeat('x', 3000000));
    insert into messaging.parked values ('${RUN}', 9007199254740993, E'a\\\\b\\r\\n"é\\u2028', '\\x00ff');
    insert into executor.results (batch, results) values ('${RUN}', ''), ('${RUN}', 'null');
    insert into timer.pages select n, '${RUN}', 0, 0, false, 'default', '[]' from generate_series(1, 4500) n;
    select log.add_day(20000);
    insert into log.pages values ('${RUN}', 20000, E'a\\nb');
    select log.add_event_pages('{default}', '{1}', '{2}', '{null}', '{"{-1,2}"}', '{line}', 1728000000000);
    insert into log.steps values ('${RUN}', 0, true, '{1,2}', 'completed', 'a', '{}');`);
  file = await exported(source);
});
afterAll(() => Promise.all([source.close(), target.close()]));

it('covers every schema that the migrations make', async () => {
  const made = await source.query(`select distinct schemaname from pg_tables where schemaname !~ '^(pg_|info|morrow)'`);
  expect(made.map((row) => row.schemaname).sort()).toEqual(SCHEMAS.toSorted());
});

it('tells the right encryption key, and does not hold it', async () => {
  const { header } = await openExport(Readable.from([file]));
  expect([opensWith(header, new Vault(KEY)), opensWith(header, new Vault('wrong'))]).toEqual([true, false]);
  expect(linesOf(file).join()).not.toContain(KEY);
});

it('refuses a damaged or newer file, and leaves the database as it was', async () => {
  const before = linesOf(await exported(target)).slice(1);
  const lines = linesOf(file);
  const [header, ...rest] = lines;
  for (const [bad, why] of [
    [file.subarray(0, -1), 'not a whole export'],
    [file.subarray(0, file.length >> 1), 'not a whole export'],
    [Buffer.from('type,subject'), 'not a whole export'],
    [fileOf(lines.slice(0, -1)), 'rows are missing'],
    [fileOf(lines.toSpliced(-5, 1)), 'rows are missing'],
    [fileOf([header.replace('"Timer', '"Future0000000000099","Timer'), ...rest]), 'newer Morrow'],
    [fileOf([header.replace('export-1', 'export-2'), ...rest]), 'newer Morrow'],
    [fileOf([header, '{"table":"morrow.migrations","columns":[]}', ...rest]), 'not one that its version'],
  ] as const) {
    await expect(load(target, bad)).rejects.toThrow(why);
  }
  await expect(load(target, file, 'another')).rejects.toThrow('lacks the key');
  expect(linesOf(await exported(target)).slice(1)).toEqual(before);
});

it('moves every value and sequence unchanged, and only into an empty database', async () => {
  expect(await load(target, file)).toBe(4511);
  expect(linesOf(await exported(target)).slice(1)).toEqual(linesOf(file).slice(1));
  expect(await target.query('select at::text, reason, letter from messaging.parked')).toEqual([
    { at: '9007199254740993', reason: 'a\\b\r\n"é\u2028', letter: Buffer.from([0, 255]) },
  ]);
  expect(await target.query(`insert into executor.results values ('${RUN}', default, '') returning id`)).toEqual([
    { id: 3 },
  ]);
  expect(await target.query(`select keys, nextval('log.event_positions') from log.event_pages`)).toEqual([
    { keys: [-1, 2], nextval: 2 },
  ]);
  await expect(load(target, file)).rejects.toThrow('already holds data');
});
