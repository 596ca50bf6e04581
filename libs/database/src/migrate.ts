import { setTimeout as sleep } from 'node:timers/promises';
import { MigrationExecutor } from 'typeorm';
import { DatabaseRefusal } from './errors.js';
import type { ReadUnread } from './migrations/sql.migration.js';
import { MIGRATION_NAMES, MIGRATIONS } from './rebuild.js';
import { OWN_SCHEMA, SCHEMAS } from './schemas.js';
import { UNMARKED_HOLDERS } from './server/claim.js';
import { isLockBusy, lingerers, WAIT_BRIEFLY } from './table-locks.js';
import type { Transactor, Tx } from './transaction.js';

const TABLES = SCHEMAS.map((schema) => `${schema}.%`);
const TELL_EVERY_MS = 2000;
/** The session of a process that has just ended takes a moment to go. */
const LOOKS_FOR_OLDER = 15;
const LOOK_AGAIN_MS = 200;

export interface MigrateOptions {
  readUnread?: ReadUnread;
  onWait(reason: string): void;
  onProgress(progress: string): void;
}

/** A migration that meets a dump lets go of everything until the dump is over, so that running processes go on. */
export async function migrate(database: Transactor, options: MigrateOptions): Promise<void> {
  for (let tellAt = 0; ;) {
    try {
      const progress = await database.transaction((tx) => runPending(tx, options.readUnread), { patient: true });
      if (progress === undefined) return;
      if (performance.now() < tellAt) continue;
      tellAt = performance.now() + TELL_EVERY_MS;
      options.onProgress(progress);
    } catch (error) {
      if (!isLockBusy(error)) throw error;
      await awaitTables(database, options);
    }
  }
}

async function awaitTables(database: Transactor, options: MigrateOptions): Promise<void> {
  let holders = await lingerers(database, TABLES);
  const pids = holders.length > 0 ? ` (pid ${holders.map(({ pid }) => pid).join(', ')})` : '';
  options.onWait(`The upgrade of the tables waits for a dump or another transaction to end${pids}.`);
  while (holders.length > 0) holders = await lingerers(database, TABLES, holders);
}

/**
 * Runs migrations until one has done a page of its work, and says how far that has got. Processes that start together
 * take turns, and one that is killed leaves nothing half done.
 */
async function runPending(tx: Tx, readUnread?: ReadUnread): Promise<string | undefined> {
  await tx.query(`select pg_advisory_xact_lock(hashtext('morrow'), hashtext('migrate'))`);
  await tx.query(`${WAIT_BRIEFLY}; create schema if not exists ${OWN_SCHEMA}`);
  const { dataSource, queryRunner } = tx.manager;
  const executor = new MigrationExecutor(dataSource, queryRunner);
  const executed = (await executor.getExecutedMigrations()).map(({ name }) => name);
  const newer = newerMigration(executed);
  if (newer) throw new DatabaseRefusal(newer);
  const pending = MIGRATIONS.filter(({ name }) => !executed.includes(name));
  if (pending.some(({ excludesOlder }) => excludesOlder)) await demandNoOlder(tx);
  for (const instance of pending) {
    const progress = await instance.page?.(tx, readUnread);
    if (progress !== undefined) return progress;
    const { name } = instance;
    await executor.executeMigration({ id: undefined, name, timestamp: Number(name.slice(-13)), instance });
  }
  return undefined;
}

async function demandNoOlder(tx: Tx): Promise<void> {
  for (let looks = 1; ; looks++) {
    const pids = (await tx.query<{ pid: number }>(UNMARKED_HOLDERS)).map(({ pid }) => pid);
    if (pids.length === 0) return;
    if (looks === LOOKS_FOR_OLDER) {
      throw new DatabaseRefusal(
        `An older Morrow is running on this database (Postgres pid ${pids.join(', ')}), and cannot run beside this one. Stop all its processes first.`,
      );
    }
    await sleep(LOOK_AGAIN_MS);
  }
}

/** The refusal of a database that has had these migrations, if this version does not know them all. */
export function newerMigration(executed: string[]): string | undefined {
  const unknown = executed.find((name) => !MIGRATION_NAMES.includes(name));
  return (
    unknown &&
    `This database has been upgraded by a newer Morrow (migration ${unknown}). Run that version or a later one.`
  );
}
