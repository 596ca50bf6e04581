import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { freshDatabase } from '../../../test/stack/index.js';
import { ReplayService } from './actions/replay.service.js';
import { DAY_MS, dayOf } from './history/days.js';
import { aRun, lifeOf, many, NOW, startLog, type TestLog } from './log.fixture.js';
import { dropDay } from './retention/retention.store.js';

let server;
let log: TestLog;

beforeAll(async () => {
  server = await freshDatabase();
  log = await startLog({ DATABASE_URL: server.url });
});

afterAll(async () => {
  await log.close();
  await server.drop();
});

const lives = (count, workflow, options = {}) =>
  many(count, (index) => lifeOf(aRun({ workflow, version: 0 }), { items: index % 10 ? 0 : 55, ...options }));
const countOf = async (workflow) => (await log.readAll(`/v1/runs?workflow=${workflow}`)).length;

it('keeps every run when several transactions make its day at once', async () => {
  for (let day = 0; day < 10; day++) await Promise.all(many(4, () => log.write(lives(5, 'raced'), NOW + day * DAY_MS)));
  expect(await countOf('raced')).toBe(200);
});

it('keeps the other runs of a page while some are deleted at once', async () => {
  const entries = lives(30, 'deleted');
  await log.write(entries);
  await Promise.all(entries.slice(5).map(({ run }) => log.call('DELETE', `/v1/runs/${run.id}`)));
  expect(await countOf('deleted')).toBe(5);
});

it('sends each failed action once when two callers replay in bulk', async () => {
  await log.write(lives(50, 'failing', { fails: true }));
  await Promise.all(
    many(2, () =>
      log.get(ReplayService).replayAll({ workspace: 'default', workflow: 'failing' }, undefined, async () => {}),
    ),
  );
  const commands = await log.takeCommands();
  expect(commands).toHaveLength(45 + 5 * 55);
  expect(new Set(commands.map(({ of, action }) => of.run + action.id)).size).toBe(commands.length);
});

it('drops a day once when two replicas try, while runs go on ending', async () => {
  for (let age = 20; age > 15; age--) {
    const at = NOW - age * DAY_MS;
    await log.write(lives(20, 'expired'), at);
    const drop = () => log.database.transaction((tx) => dropDay(tx, dayOf(at)));
    await Promise.all([log.write(lives(2, 'new')), drop(), log.write(lives(2, 'new')), drop()]);
  }
  expect([await countOf('expired'), await countOf('new')]).toEqual([0, 20]);
});
