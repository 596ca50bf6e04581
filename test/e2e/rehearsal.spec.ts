import { setTimeout as sleep } from 'node:timers/promises';
import { Api, startReceiver, until } from '../stack/index.js';
import { api, shared, unique } from './stack.fixture.js';

let receiver, endSlowCall;
const slowAnswer = new Promise((resolve) => (endSlowCall = () => resolve(200)));
beforeAll(async () => (receiver = await startReceiver(({ path }) => (path.startsWith('/slow') ? slowAnswer : 200))));
afterAll(() => receiver.close());

/** In a workspace of its own, since any change to a workspace voids its rehearsals. Resolves 6 seconds before it is due. */
async function nearlyDue(title: string) {
  const name = unique(title);
  const own = new Api(shared.url, (await api.ok('POST', '/v1/workspaces', { name })).key);
  await own.ok('PATCH', '/v1/workspace', { vars: { word: 'old' } });
  const http = { url: `${receiver.url}/${name}`, body: { word: '{{ vars.word }}' } };
  await own.publish(name, [{ id: 'call', delay: '1 day', http }]);
  await own.send([{ type: name }]);
  const [wait] = await own.untilWaits({ workflow: name }, 1);
  const { dueAt } = await own.ok('POST', `/v1/waits/${wait.id}/reschedule`, { for: '7 seconds' });
  await sleep(1000);
  const ended = async () => (await own.untilEnded({ workflow: name }))[0];
  return { name, own, wait, dueAt: Date.parse(dueAt), ended, hits: () => receiver.hitsAt(`/${name}`) };
}

it.concurrent('sends a variable as it is when the wait ends, though it changed in the last seconds', async () => {
  const { own, dueAt, ended, hits } = await nearlyDue('vars');
  await own.ok('PATCH', '/v1/workspace', { vars: { word: 'new' } });
  expect(await ended()).toMatchObject({ status: 'completed' });
  expect(hits().map(({ body }) => body)).toEqual([{ word: 'new' }]);
  expect(hits()[0].at).toBeGreaterThanOrEqual(dueAt);
});

it.concurrent('sends nothing for a step that was switched off in the last seconds', async () => {
  const { name, own, ended, hits } = await nearlyDue('off');
  await own.ok('PUT', `/v1/workflows/${name}/steps/call/enabled`, { enabled: false });
  expect((await ended()).steps).toMatchObject([{ status: 'skipped' }]);
  expect(hits()).toEqual([]);
});

it.concurrent('sends nothing for a wait that was cancelled in the last seconds', async () => {
  const { own, wait, dueAt, ended, hits } = await nearlyDue('cancel');
  await own.ok('POST', `/v1/waits/${wait.id}/cancel`);
  expect(await ended()).toMatchObject({ status: 'cancelled' });
  await sleep(Math.max(0, dueAt + 1000 - Date.now()));
  expect(hits()).toEqual([]);
});

it.concurrent('lists no wait once its call has come, and shows a slow call as under way', async () => {
  const { name, own, wait, ended, hits } = await nearlyDue('slow');
  await receiver.untilHits(`/${name}`);
  expect((await own.get('/v1/waits')).items).toEqual([]);
  await until('the log shows the call', async () => (await own.get(`/v1/runs/${wait.run}`)).status === 'running');
  endSlowCall();
  expect(await ended()).toMatchObject({ status: 'completed' });
  expect(hits()).toHaveLength(1);
});
