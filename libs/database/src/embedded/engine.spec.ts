import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, it } from '@jest/globals';
import { until } from '../../../../test/stack/until.js';
import { Database } from '../database.js';
import { processes } from '../process.fixture.js';

const root = mkdtempSync(join(tmpdir(), 'morrow-database-'));
const children = processes();
afterAll(async () => {
  await children.stop();
  rmSync(root, { recursive: true });
});

it('starts after a killed first start, admits one of two rivals, syncs each commit, and keeps them through kill -9', async () => {
  const folder = join(root, 'data');
  const writer = `
    const fs = (await import('node:fs')).default;
    const { fsyncSync } = fs;
    let syncs = 0;
    fs.fsyncSync = (descriptor) => (syncs++, fsyncSync(descriptor));
    const database = await Database.open({ folder: ${JSON.stringify(folder)} });
    await database.query('create table public.items (id int)');
    for (let id = 1; ; id++) {
      syncs = 0;
      await database.query('insert into public.items values ($1)', [id]);
      console.log(syncs > 0 ? 'synced' : 'unsynced');
    }`;
  const patience = { timeoutMs: 150_000, everyMs: 5 };
  const first = children.start(writer);
  await until('it is half-way', () => existsSync(join(folder, 'postgres.new/base')), patience);
  await first.kill();

  const rivals = [children.start(writer), children.start(writer)];
  const winner = await until('one writes', () => rivals.find(({ output }) => /(synced\n){50}/.test(output)), patience);
  const loser = rivals.find((rival) => rival !== winner);
  await loser.exited;
  await winner.kill();
  expect(loser.output).toContain('Another Morrow process is using the data folder');
  expect(winner.output).not.toContain('unsynced');

  const database = await Database.open({ folder });
  const [{ count }] = await database.query('select count(*) from public.items');
  await database.close();
  expect(count).toBeGreaterThanOrEqual(winner.output.match(/synced/g).length);
});

it('refuses a folder of another Postgres, untouched', async () => {
  const folder = join(root, 'old');
  mkdirSync(join(folder, 'postgres'), { recursive: true });
  writeFileSync(join(folder, 'postgres/PG_VERSION'), '18\n');
  await expect(Database.open({ folder })).rejects.toThrow(/Postgres 18.*morrow export.*morrow import/);
  expect(readdirSync(folder, { recursive: true }).sort()).toEqual(['postgres', join('postgres', 'PG_VERSION')]);
});
