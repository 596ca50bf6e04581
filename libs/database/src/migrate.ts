import { MigrationExecutor } from 'typeorm';
import { DatabaseRefusal } from './errors.js';
import type { Tx } from './transaction.js';

/** Holds only TypeORM's record of the migrations that have run. */
export const OWN_SCHEMA = 'morrow';
const OLDEST_SERVER = 15;

/** Processes that start together take turns, and one that is killed leaves nothing half done. */
export async function migrate(tx: Tx): Promise<void> {
  await checkServer(tx);
  await tx.query(`select pg_advisory_xact_lock(hashtext('morrow'), hashtext('migrate'))`);
  await tx.query(`create schema if not exists ${OWN_SCHEMA}`);
  const { dataSource, queryRunner } = tx.manager;
  const executor = new MigrationExecutor(dataSource, queryRunner);
  await executor.executePendingMigrations();

  const known = new Set(dataSource.migrations.map((migration) => migration.name ?? migration.constructor.name));
  const unknown = (await executor.getExecutedMigrations()).find(({ name }) => !known.has(name));
  if (unknown) {
    throw new DatabaseRefusal(
      `This database has been upgraded by a newer Morrow (migration ${unknown.name}). Run that version or a later one.`,
    );
  }
}

async function checkServer(tx: Tx): Promise<void> {
  const [server] = await tx.query<{ major: number; encoding: string }>(
    `select current_setting('server_version_num')::int / 10000 as major, current_setting('server_encoding') as encoding`,
  );
  if (server && server.major < OLDEST_SERVER) {
    throw new DatabaseRefusal(`Morrow needs Postgres ${OLDEST_SERVER} or later, and this server is ${server.major}.`);
  }
  if (server && server.encoding !== 'UTF8') {
    throw new DatabaseRefusal(`This database's encoding is ${server.encoding}. Create one with ENCODING 'UTF8'.`);
  }
}
