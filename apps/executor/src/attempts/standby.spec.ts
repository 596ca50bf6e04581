import { afterAll, afterEach, expect, it, jest } from '@jest/globals';
import { issuePasses, recallPasses } from '@morrow/catalog';
import { newId, PASS_MS } from '@morrow/contracts';
import { Bus } from '@morrow/messaging';
import { startExecutor, startReceiver, times, until, webhook } from '../executor.fixture.js';
import { Standby } from './standby.js';

const executor = await startExecutor();
const receiver = await startReceiver();
const { database } = executor;
const [bus, standby] = [executor.get(Bus), executor.get(Standby)];
const orders = [];
bus.subscribe('timers', async ({ messages, tx }) => tx.afterCommit(() => orders.push(...messages)));
afterEach(() => jest.restoreAllMocks());
afterAll(() => Promise.all([executor.close(), receiver.close()]));

/** Attempts that are due in an hour, handed over with their passes. */
async function rehearse(count: number, body = '{}') {
  const dueAt = Date.now() + 3_600_000;
  const { revision } = (await executor.catalog.latest()).get('default');
  const all = times(count, () => {
    const attempt = webhook(receiver.url, { body }, { dueAt });
    const timer = { workspace: 'default', id: `${attempt.run}.call`, generation: 1, dueAt };
    return { workspace: 'default', pass: newId(dueAt), revision, timer, attempt };
  });
  await issuePasses(
    database,
    all.map(({ attempt, pass, timer }) => ({ run: attempt.run, id: pass, alarm: timer.id, rehearsal: '' })),
  );
  await bus.publish('actions', all);
  await bus.drained('actions');
  return all;
}

/** Stops the clock at an instant, and lets the standby look at it. */
async function reach(instant: number) {
  jest.spyOn(database, 'now').mockReturnValue(instant);
  await standby.runOnce();
  jest.restoreAllMocks();
  await bus.drained('timers');
}

const ordersFor = ({ timer }) =>
  orders.filter(({ id }) => id === timer.id).map(({ snooze }) => (snooze ? 'snooze' : 'fire'));
const hasRow = async ({ attempt }) => (await executor.count(`run = '${attempt.run}'`)) === 1;

it('sends an attempt once, at its instant, though it was handed over twice', async () => {
  const [one] = await rehearse(1);
  await bus.publish('actions', [one]);
  await bus.drained('actions');
  await reach(one.timer.dueAt - 1);
  expect(await hasRow(one)).toBe(false);
  await reach(one.timer.dueAt);
  expect(await executor.outcomes([one.attempt])).toMatchObject([{ status: 200 }]);
  expect(receiver.hits.filter(({ id }) => id === one.attempt.actionId)).toHaveLength(1);
  expect(await recallPasses(database, [one.attempt.run])).toMatchObject([{ takenAt: one.timer.dueAt }]);
});

it('leaves to its timer an attempt whose pass was recalled, and sends the others', async () => {
  const [recalled, kept] = await rehearse(2);
  await recallPasses(database, [recalled.attempt.run]);
  await reach(kept.timer.dueAt);
  expect([await hasRow(recalled), await hasRow(kept)]).toEqual([false, true]);
  expect([ordersFor(recalled), ordersFor(kept)]).toEqual([['snooze', 'fire'], ['snooze']]);
});

it.each([
  ['its workspace has changed', () => executor.changeWorkspace({ vars: '{"a":1}' }), 0],
  ['a switch has changed', () => executor.setSwitches('any'), 0],
  ['it is reached too late', () => undefined, PASS_MS],
  ['the executor stops', () => standby.standDown(), 0],
])('leaves an attempt to its timer when %s', async (_, happen, lateMs) => {
  const [one] = await rehearse(1);
  await happen();
  await reach(one.timer.dueAt + lateMs);
  expect([await hasRow(one), ordersFor(one)]).toEqual([false, ['snooze', 'fire']]);
  expect(await recallPasses(database, [one.attempt.run])).toEqual([]);
});

it.each([
  ['its own workspace', 'default', false],
  ['another workspace', 'other', true],
])('notices a change to %s that this process has yet to read', async (_, name, isSent) => {
  await executor.catalog.change((change) =>
    executor.catalog.addWorkspace(change, { name: 'other', kafkaTopics: [], mailSenders: [] }),
  );
  const [one] = await rehearse(1);
  const stale = executor.catalog.lastRead;
  await executor.catalog.change(({ tx, revision }) =>
    tx.query('update catalog.workspaces set revision = $1 where name = $2', [revision, name]),
  );
  jest.spyOn(executor.catalog, 'lastRead', 'get').mockReturnValue(stale);
  await reach(one.timer.dueAt);
  expect([await hasRow(one), (await recallPasses(database, [one.attempt.run])).length]).toEqual([isSent, +isSent]);
});

it('holds only as much as its memory allows, and does not snooze the rest', async () => {
  const all = await rehearse(70, 'x'.repeat(1_000_000));
  await until('the snoozes', () => ordersFor(all[60]).length > 0);
  await bus.drained('timers');
  expect(ordersFor(all.at(-1))).toEqual([]);
  await standby.standDown();
});
