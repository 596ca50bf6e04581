import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, it } from '@jest/globals';
import { freshDatabase, sql, startPostgres, until } from '../../../test/stack/index.js';
import { conformance, Item } from './conformance.fixture.js';
import { Database } from './database.js';
import { DatabaseRefusal, isTransient } from './errors.js';
import { migrations } from './migrations/index.js';
import { processes } from './process.fixture.js';

describe('as a database', () => {
  let fresh, database;
  beforeAll(async () => {
    fresh = await freshDatabase();
    database = await Database.open({ url: fresh.url, entities: [Item], poolSize: 1 });
  });
  afterAll(() => database.close().then(fresh.drop));
  conformance(() => database);
});

describe('on a server', () => {
  const children = processes();
  const opened = [];
  let fresh;
  async function open(options = {}) {
    const database = await Database.open({ url: fresh.url, onError() {}, ...options });
    opened.push(database);
    return database;
  }
  beforeEach(async () => void (fresh = await freshDatabase()));
  afterEach(async () => {
    await Promise.all(opened.splice(0).map((database) => database.close()));
    await fresh.drop();
  });
  afterAll(() => children.stop());

  it('migrates once when many start together, and refuses the database of a newer Morrow', async () => {
    const [database] = await Promise.all([1, 2, 3, 4].map(() => open({ claim: 'shared' })));
    expect(await database.query('select from morrow.migrations')).toHaveLength(migrations.length);
    await database.query(`insert into morrow.migrations (timestamp, name) values (999, 'Future0000000000999')`);
    await expect(open()).rejects.toThrow(/newer Morrow/);
  });

  it('does not go on taking a table for empty once it has filled again', async () => {
    const database = await open({ claim: 'shared' });
    const fill = `insert into public.churn select generate_series(1, 20000); select pg_stat_force_next_flush()`;
    const believed = async () =>
      (await database.query(`select reltuples from pg_class where relname = 'churn'`))[0].reltuples;
    await database.query('create table public.churn (n int) with (autovacuum_enabled = off, vacuum_truncate = off)');
    await database.query(`${fill}; delete from public.churn`);
    await until('it is taken for empty', () =>
      database.query('vacuum public.churn').then(async () => (await believed()) === 0),
    );
    await database.query(fill);
    await until('it is analysed', async () => (await believed()) > 0);
    expect(await believed()).toBe(20_000);
  });

  it('admits one process without Kafka, and then no other', async () => {
    const first = await open({ claim: 'sole' });
    await Promise.all(['sole', 'shared'].map((claim) => expect(open({ claim })).rejects.toThrow(DatabaseRefusal)));
    await first.close();
    await open({ claim: 'shared' });
    await expect(open({ claim: 'sole' })).rejects.toThrow(DatabaseRefusal);
  });

  it('gives up when a rival takes its lock', async () => {
    let lost;
    const database = await open({ claim: 'sole', onClaimLost: (error) => (lost = error) });
    const rival = await open({ poolSize: 1 });
    const locking = rival.query(`select pg_advisory_lock(hashtext('morrow'), hashtext('claim'))`);
    const locks = `from pg_locks where locktype = 'advisory'
      and database = (select oid from pg_database where datname = current_database())`;
    await until('the rival waits', async () => (await sql(fresh.url, `select ${locks} and not granted`)).length > 0);
    await sql(fresh.url, `select pg_terminate_backend(pid) ${locks} and granted`);
    await locking;
    expect(await until('it hears of it', () => lost)).toBeInstanceOf(DatabaseRefusal);
    await expect(database.query('select 1')).rejects.toThrow('lock');
  });

  it('reports a killed connection as a passing fault, and goes on with another', async () => {
    const database = await open();
    const killed = database.transaction(async (tx) => {
      const [{ pid }] = await tx.query('select pg_backend_pid() as pid');
      await sql(fresh.url, 'select pg_terminate_backend($1, 30000)', [pid]);
      await tx.manager.query('select 1').catch(() => Promise.reject(new Error('in other words')));
    });
    expect(isTransient(await killed.catch((error) => error))).toBe(true);
    expect(await database.query('select 1 as one')).toEqual([{ one: 1 }]);
  });

  it('frees the row locks of a frozen process', async () => {
    const database = await open();
    await database.query('create table public.items as select 1 as id');
    const frozen = children.start(`
      const database = await Database.open({ url: ${JSON.stringify(fresh.url)} });
      await database.transaction(async (tx) => {
        await tx.query('update public.items set id = 2');
        console.log('locked');
        await new Promise(() => {});
      });`);
    await until('it holds the lock', () => frozen.output.includes('locked'));
    frozen.child.kill('SIGSTOP');
    expect(await database.query('select id from public.items for update')).toEqual([{ id: 1 }]);
  });

  it('outlives a killed server, and takes its lock again', async () => {
    const server = await startPostgres();
    try {
      const database = await open({ url: server.url, claim: 'sole' });
      await database.query('create table public.items as select 1 as id');
      await server.kill();
      await until('it sees the outage', async () => !(await database.answers()));
      expect(isTransient(await database.query('select 1').catch((error) => error))).toBe(true);
      await server.start();
      expect(await until('it is back', () => database.query('select id from public.items'))).toEqual([{ id: 1 }]);
      await expect(open({ url: server.url, claim: 'shared' })).rejects.toThrow(DatabaseRefusal);
    } finally {
      await server.stop();
    }
  });
});
