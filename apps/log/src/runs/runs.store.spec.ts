import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { TAKE_ENDED, TAKE_OPEN } from '../history/history.store.js';
import { aRun, lifeOf, many, NOW, startLog, type TestLog } from '../log.fixture.js';
import { FIND_RUNS, IN_INDEX_ORDER, listStatement } from './runs.store.js';

let log: TestLog;
beforeAll(async () => void (log = await startLog()));
afterAll(() => log.close());

describe.each(['without', 'with'])('query plans %s statistics', (statistics) => {
  beforeAll(async () => {
    if (statistics === 'with') return void (await log.database.query('analyze'));
    const runs = many(8000, (index) => aRun({ workflow: 'bulk', subject: `u${index}`, startedAt: NOW - index }));
    await log.write(runs.flatMap((run, index) => lifeOf(run).slice(0, index % 2 ? 1 : 3)));
  });

  async function pagesRead(sql, params) {
    const [row] = await log.database.transaction(async (tx) => {
      await tx.query(IN_INDEX_ORDER);
      return tx.query(`explain (analyze, buffers, format json) ${sql}`, params);
    });
    const { Plan: plan } = row['QUERY PLAN'][0];
    return plan['Shared Hit Blocks'] + plan['Shared Read Blocks'];
  }

  it.each([
    {},
    { workflow: 'none' },
    { workflow: 'bulk' },
    { workflow: 'bulk', subject: 'u7000' },
    { workflow: 'bulk', event: 'none' },
    { status: 'running' },
    { status: 'waiting' },
    { status: 'completed' },
    { workflow: 'bulk', status: 'timed_out' },
    { action: 'failed' },
    // Only statistics can tell whether the workflow or the failure narrows more.
    ...(statistics === 'with' ? [{ workflow: 'bulk', action: 'failed' }] : []),
    { action: 'skipped' },
    { action: 'delayed' },
    { to: NOW - 7000 },
    { through: { startedAt: NOW - 7000, id: aRun().id } },
  ])('list %j from an index', async (filter) => {
    expect(await pagesRead(...listStatement({ workspace: 'default', ...filter }, 10))).toBeLessThan(80);
  });

  it('find runs by their keys', async () => {
    const ids = [aRun().id, aRun().id];
    expect(await pagesRead(FIND_RUNS.sql, [ids])).toBeLessThan(30);
    expect(await pagesRead(TAKE_OPEN.sql, [ids])).toBeLessThan(30);
    expect(await pagesRead(TAKE_ENDED.sql, [ids, 0])).toBeLessThan(30);
  });
});
