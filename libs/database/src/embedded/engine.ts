import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import { PGlite } from '@electric-sql/pglite';
import { DatabaseRefusal } from '../errors.js';
import { DurableFs, syncDirectory, syncTree } from './durable-fs.js';
import { lockFolder } from './folder-lock.js';
import { Wire } from './wire.js';

/** The Postgres inside the pinned PGlite. */
export const POSTGRES_MAJOR = '19';

/** `fdatasync` is a stub in PGlite's build, so the log is flushed with `fsync`. */
const SETTINGS = ['wal_sync_method=fsync', 'max_wal_size=64MB', 'min_wal_size=32MB', 'default_statistics_target=20'];
const START_PARAMS = [
  ...PGlite.defaultStartParams.filter((param) => param !== '-F'),
  ...SETTINGS.flatMap((setting) => ['-c', setting]),
];

export interface Engine {
  connect: () => Wire;
  close(): Promise<void>;
}

export async function openFolder(path: string): Promise<Engine> {
  const folder = resolve(path);
  const data = join(folder, 'postgres');
  checkMajor(data);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const unlock = lockFolder(folder);
  try {
    if (!existsSync(data)) await initialise(data);
    const postgres = await PGlite.create({ fs: new DurableFs(data), startParams: START_PARAMS });
    return { connect: () => new Wire(postgres), close: () => postgres.close().finally(unlock) };
  } catch (error) {
    unlock();
    throw error;
  }
}

export async function openMemory(): Promise<Engine> {
  const postgres = await PGlite.create({ loadDataDir: await emptyImage() });
  return { connect: () => new Wire(postgres), close: () => postgres.close() };
}

function checkMajor(data: string): void {
  if (!existsSync(data)) return;
  const versionFile = join(data, 'PG_VERSION');
  if (!existsSync(versionFile)) {
    throw new DatabaseRefusal(`${data} does not hold a database. Restore it from a backup, or move it away.`);
  }
  const major = readFileSync(versionFile, 'utf8').trim();
  if (major === POSTGRES_MAJOR) return;
  throw new DatabaseRefusal(
    `${data} was written by Postgres ${major}, and this Morrow embeds Postgres ${POSTGRES_MAJOR}. Nothing was changed. ` +
      'Run `morrow export` with the version that wrote it, then `morrow import` with this one into a new folder.',
  );
}

/** The database gets its name only once it is whole and on disk, so a first start can be killed at any point. */
async function initialise(data: string): Promise<void> {
  const draft = `${data}.new`;
  rmSync(draft, { recursive: true, force: true });
  mkdirSync(draft, { mode: 0o700 });
  await (await PGlite.create({ fs: new DurableFs(draft) })).close();
  syncTree(draft);
  renameSync(draft, data);
  syncDirectory(dirname(data));
}

/** Creating a database takes seconds and loading one a fraction of that, so an empty one is kept in the build cache. */
async function emptyImage(): Promise<Blob> {
  const entry = createRequire(import.meta.url).resolve('@electric-sql/pglite');
  const file = resolve(entry, '../../../../.cache/morrow', `postgres-${POSTGRES_MAJOR}.tar`);
  if (!existsSync(file)) {
    const postgres = await PGlite.create();
    const image = await postgres.dumpDataDir('none');
    await postgres.close();
    const draft = `${file}.${randomUUID()}`;
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(draft, new Uint8Array(await image.arrayBuffer()));
    renameSync(draft, file);
  }
  return new Blob([readFileSync(file)]);
}
