import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '../stack/index.js';
import { api, unique, withOwnStack } from './stack.fixture.js';

const pause = { id: 'p', delay: '1 day' };
const LATER = { delay: '1 day', http: { url: 'https://api.example/' } };
const many = (count, make) => Array.from({ length: count }, (_, n) => make(n));

async function workspace(root, limits = {}) {
  const created = await root.ok('POST', '/v1/workspaces', { name: unique('w'), ...limits });
  return Object.assign(root.withKey(created.key), { name: created.name });
}

it.concurrent("applies a workspace's events, and ends its listening waits, in the middle of another's import", () =>
  withOwnStack(
    async (stack) => {
      const [a, b] = [await workspace(stack.api), await workspace(stack.api)];
      const IMPORT = 4000;
      for (let n = 0; n < 20; n++) await a.publish(`import-${n}`, [pause], { trigger: { event: 'import' } });
      await a.publish('other', [{ id: 'say', log: 'hello' }]);
      await b.publish('remind', [{ id: 'say', delay: '1 ms', log: 'hello' }], {
        cancelOn: [{ event: 'undo', match: 'subject' }],
      });
      await b.send({ type: 'remind', subject: 'warm' });
      await b.untilEnded({ workflow: 'remind' });
      for (let from = 0; from < IMPORT; from += 1000)
        await a.send(many(1000, (n) => ({ type: 'import', subject: `s${from + n}` })));

      await Promise.all([b.send({ type: 'remind', subject: 's' }), a.send({ type: 'other', subject: 'apart' })]);
      await Promise.all([b.untilEnded({ workflow: 'remind' }, 2), a.untilEnded({ workflow: 'other' })]);
      expect((await a.get('/v1/stats?workflow=import-0')).started).toBeLessThan(IMPORT);
    },
    { layout: [['ingest', 'resolver', 'timer', 'executor', 'log']] },
  ),
);

it.concurrent('holds a workspace to its events a second, and says when to come back', async () => {
  const [slow, free] = [await workspace(api, { eventsPerSecond: 2 }), await workspace(api)];
  const events = many(200, () => ({ type: 'anything' }));
  await slow.send(events);
  const [refused, call] = [
    await slow.call('POST', '/v1/events', events[0]),
    await slow.call('PUT', '/v1/later/k', LATER),
  ];
  expect([refused.status, refused.body.code, call.body.code]).toEqual([429, 'rate_limited', 'rate_limited']);
  expect(Number(refused.headers['retry-after'])).toBeGreaterThan(30);
  await free.send(events);

  const lifted = await api.ok('PATCH', `/v1/workspaces/${slow.name}`, { eventsPerSecond: null });
  expect(lifted).toMatchObject({ eventsPerSecond: null, waitingRuns: null });
  await slow.send(events);
  expect((await slow.call('PATCH', `/v1/workspaces/${slow.name}`, { eventsPerSecond: 9 })).status).toBe(403);
});

it.concurrent('refuses a workspace more runs than it may have, and still takes what ends them', async () => {
  const full = await workspace(api, { waitingRuns: 3 });
  await full.publish('order', [pause], { cancelOn: [{ event: 'undo', match: 'subject' }] });
  await full.ok('PUT', '/v1/later/first', LATER);
  await full.send(many(2, (n) => ({ type: 'order', subject: `s${n}` })));
  await full.untilWaits({}, 3);
  // Each process counts the runs twice a second.
  await sleep(600);
  const codeOf = async (...request) => (await full.call(...request)).body.code;
  expect(await codeOf('POST', '/v1/events', { type: 'order' })).toBe('too_many_runs');
  expect(await codeOf('PUT', '/v1/later/second', LATER)).toBe('too_many_runs');
  await full.ok('PUT', '/v1/later/first', { ...LATER, delay: '2 days' });

  await full.send({ type: 'undo', subject: 's0' });
  await until('there is room again', async () => !(await codeOf('POST', '/v1/events', { type: 'order' })));
});
