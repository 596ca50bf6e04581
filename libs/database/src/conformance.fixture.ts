import { beforeEach, expect, it } from '@jest/globals';
import { EntitySchema } from 'typeorm';
import { until } from '../../../test/stack/until.js';
import type { Database } from './database.js';
import { isTransient } from './errors.js';
import { statement } from './statement.js';

export const Item = new EntitySchema<{ id: number }>({
  name: 'Item',
  schema: 'public',
  tableName: 'items',
  columns: { id: { type: 'bigint', primary: true } },
});

/** What holds on a server and embedded alike. The database must have been opened with `Item`. */
export function conformance(open: () => Database) {
  let database: Database;
  const ids = async () => (await database.query('select id from public.items order by id')).map(({ id }) => id);
  const insert = (db, id) => db.query('insert into public.items values ($1)', [id]);

  beforeEach(async () => {
    database = open();
    await database.query(`drop table if exists public.items;
      create table public.items (id bigint primary key) with (autovacuum_enabled = false)`);
  });

  it('keeps concurrent transactions apart', async () => {
    const all = Array.from({ length: 40 }, (_, id) => id);
    const work = (id) => async (tx) => {
      await (id % 4 < 2 ? insert(tx, id) : tx.manager.save(Item, { id }));
      if (id % 2) throw new Error('undo');
    };
    await Promise.allSettled(all.map((id) => database.transaction(work(id))));
    expect(await ids()).toEqual(all.filter((id) => id % 2 === 0));
    expect(await database.manager.findOneBy(Item, { id: 2 })).toEqual({ id: 2 });
  });

  it('fails a transaction whose error was caught, or whose last statement fails', async () => {
    const outcomes = [];
    const run = (work) =>
      database.transaction(async (tx) => {
        tx.afterCommit(() => outcomes.push('committed'));
        tx.afterFailure((inDoubt) => outcomes.push(inDoubt ? 'in doubt' : 'rolled back'));
        await insert(tx, 1);
        await work(tx);
      });
    await expect(run((tx) => insert(tx, 1).catch(() => undefined))).rejects.toMatchObject({ code: '23505' });
    const error = await run((tx) => tx.beforeCommit(() => insert(tx, 1))).catch((thrown) => thrown);
    expect([error.code, isTransient(error)]).toEqual(['23505', false]);
    await run((tx) => tx.beforeCommit(() => insert(tx, 2)));
    expect(outcomes).toEqual(['rolled back', 'rolled back', 'committed']);
    expect(await ids()).toEqual([1, 2]);
  });

  it('refuses a statement after its transaction has ended', async () => {
    const tx = await database.transaction(async (tx) => tx);
    await expect(insert(tx, 1)).rejects.toThrow('ended');
    await expect(tx.manager.insert(Item, { id: 1 })).rejects.toThrow('released');
  });

  it('passes arrays unchanged', async () => {
    const echo = statement('test.echo', 'select $1::text[] as texts, $2::bytea[] as bytes, $3::bigint[] as numbers');
    const texts = ['', 'NULL', '{"a": "\\"}', 'é😀\n', null, 'x'.repeat(300_000)];
    const [bytes, numbers] = [
      [Buffer.from([0, 255]), null],
      [-1, Number.MAX_SAFE_INTEGER],
    ];
    expect(await database.query(echo, [texts, bytes, numbers])).toEqual([{ texts, bytes, numbers }]);
    expect(await database.query(echo, [[], null, []])).toEqual([{ texts: [], bytes: null, numbers: [] }]);
  });

  it('uses a prepared statement again after it has failed', async () => {
    const divide = statement('test.divide', 'select 6 / $1::int as n');
    const results = await Promise.allSettled([0, 'x', 2].map((by) => database.query(divide, [by])));
    expect(results.map((result) => result.value ?? result.reason.code)).toEqual(['22012', '22P02', [{ n: 3 }]]);
  });

  it('finds rows by key once a table has grown, though it was planned when empty', async () => {
    await database.query('vacuum analyze public.items');
    await database.query(
      'prepare pick as select * from unnest($1::bigint[]) as keys (id) join public.items using (id)',
    );
    const plan = () =>
      database.transaction(async (tx) => JSON.stringify(await tx.query(`explain execute pick('{1}')`)), {
        keyed: true,
      });
    await plan();
    await database.query('insert into public.items select generate_series(1, 50000)');
    expect(await until('it probes the index', async () => /Index Cond: \(id = keys.id\)/.test(await plan()))).toBe(
      true,
    );
  });

  it('has a clock that is whole and never ahead of the database', async () => {
    const now = database.now();
    const [{ clock }] = await database.query('select extract(epoch from clock_timestamp())::float8 * 1000 as clock');
    expect(Number.isInteger(now)).toBe(true);
    expect(now).toBeLessThanOrEqual(clock);
    expect(now).toBeGreaterThan(clock - 60_000);
  });
}
