import { afterAll, beforeEach, expect, it } from '@jest/globals';
import { Catalog, takePasses } from '@morrow/catalog';
import { startResolver } from './resolver.fixture.js';
import { overdueSince } from './upkeep/overdue.store.js';

const resolver = await startResolver({ MORROW_LOG_LEVEL: 'silent' });
const { sent, database } = resolver;
afterAll(() => resolver.close());
await resolver.publish('w', [{ id: 'x', delay: '1 day', http: { url: 'https://api.example/' } }]);

let timer, rehearsed;
beforeEach(async () => {
  await database.query('truncate resolver.runs, resolver.alarms, catalog.passes');
  for (const messages of Object.values(sent)) messages.length = 0;
  await resolver.deliver('triggers', await resolver.triggers([{ type: 'w' }]));
  [timer] = sent.timers;
  await resolver.deliver('soon', [timer, timer]);
  [rehearsed] = sent.actions;
});

async function take({ attempt, pass } = rehearsed) {
  const { revision } = await resolver.get(Catalog).read(database);
  return (await takePasses(database, [{ run: attempt.run, id: pass }], timer.dueAt + 4, revision)).size === 0;
}
const statuses = () => sent.log.map(({ run }) => run.status);
const passes = () => database.query('select from catalog.passes');

it('can be taken once, and the result then ends the run in one entry of the log', async () => {
  expect(sent.actions).toHaveLength(1);
  expect([await take(), await take()]).toEqual([true, false]);
  const { workspace, run, step, number } = rehearsed.attempt;
  const outcome = { kind: 'answered', status: 200, headers: {}, body: '' };
  await resolver.deliver('results', [{ workspace, run, step, number, beganAt: 0, endedAt: 0, outcome }, timer]);
  expect(statuses()).toEqual(['waiting', 'completed']);
  expect(sent.log[1].steps).toMatchObject([{ latenessMs: 4 }]);
  expect(sent.actions).toHaveLength(1);
  expect([await resolver.rows('runs'), await resolver.rows('alarms'), await passes()]).toEqual([[], [], []]);
});

it.each([
  ['cancel', undefined],
  ['run-now', undefined],
  ['reschedule', { for: '2 days' }],
])('cannot be taken after %s', async (verb, body) => {
  expect((await resolver.call('POST', `/v1/waits/${timer.id}/${verb}`, body)).status).toBe(200);
  expect(await take()).toBe(false);
});

it('cannot be taken once the timer has sent the attempt, or a later rehearsal has replaced it', async () => {
  await resolver.deliver('soon', [timer]);
  expect(await take()).toBe(false);
  await resolver.deliver('due', [timer]);
  expect(await take(sent.actions[1])).toBe(false);
  expect(sent.actions[2]).toEqual(rehearsed.attempt);
});

it('once taken, makes a cancel too late', async () => {
  await take();
  expect((await resolver.call('POST', `/v1/waits/${timer.id}/cancel`)).status).toBe(409);
  await resolver.settled();
  expect(statuses()).toEqual(['waiting', 'running']);
  expect(sent.actions).toHaveLength(1);
});

it('once taken, is applied even by a batch that only locks its run', async () => {
  await take();
  await resolver.deliver('soon', [timer]);
  expect(statuses()).toEqual(['waiting', 'running']);
  expect(await passes()).toEqual([]);
  expect(sent.actions).toHaveLength(1);
});

it('once taken, takes its wait off the list', async () => {
  const listed = async () => (await resolver.call('GET', '/v1/waits')).body.items.length;
  await database.query('update resolver.alarms set due_at = $1', [Date.now() - 1]);
  expect(await listed()).toBe(1);
  await take();
  expect(await listed()).toBe(0);
});

it('once taken, has a /v1/later call running, so that it is neither cancelled nor replaced', async () => {
  const put = (n: number) =>
    resolver.call('PUT', '/v1/later/k', { delay: '1 day', http: { url: 'https://api.example/', body: { n } } });
  for (const ask of [() => resolver.call('DELETE', '/v1/later/k'), () => put(2)]) {
    await database.query('truncate resolver.entries');
    await put(1);
    await resolver.settled();
    await resolver.deliver('soon', [sent.timers.at(-1)]);
    expect(await take(sent.actions.at(-1))).toBe(true);
    expect((await ask()).status).toBe(409);
    expect((await resolver.call('GET', '/v1/later/k')).body).toMatchObject({ status: 'running' });
  }
});

it('does not count a wait as overdue once its pass is taken', async () => {
  // Too recently for the sweep.
  const dueAt = database.now() - 100;
  await database.query('update resolver.alarms set due_at = $1, armed_at = 0', [dueAt]);
  expect(await overdueSince(database, ['default'], database.now())).toBe(dueAt);
  expect(await take()).toBe(true);
  expect(await overdueSince(database, ['default'], database.now())).toBeUndefined();
});
