import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { IN_INDEX_ORDER } from '@morrow/database';
import { aRun, lifeOf, many, NOW, startLog, type TestLog } from '../log.fixture.js';
import { FIND_ENDED, FIND_OPEN } from './history.reader.js';
import { listEnded, listOpen } from './list-statements.js';

let log: TestLog;
beforeAll(async () => void (log = await startLog()));
afterAll(() => log.close());

describe.each(['without', 'with'])('query plans %s statistics', (statistics) => {
  beforeAll(async () => {
    if (statistics === 'with') return void (await log.database.query('analyze'));
    const runs = many(8000, (index) => aRun({ workflow: 'bulk', subject: `u${index}`, startedAt: NOW - index }));
    await log.write(runs.map((run) => lifeOf(run)));
    await log.database.query(
      `insert into resolver.runs (id, started_at, created_at, armed_at, actions, status, workspace, workflow, subject, event_id, state, run_start)
       select id, started_at, 0, 0, 2, 'waiting', workspace, workflow, subject, event_id, '', '' from log.runs`,
    );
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
    const queries = [listOpen, listEnded].map((list) => list({ workspace: 'default', ...filter }, 10));
    for (const query of queries.filter(Boolean)) expect(await pagesRead(...query)).toBeLessThan(120);
  });

  it('find runs by their keys', async () => {
    for (const { sql } of [FIND_OPEN, FIND_ENDED]) expect(await pagesRead(sql, [[aRun().id]])).toBeLessThan(30);
  });
});
