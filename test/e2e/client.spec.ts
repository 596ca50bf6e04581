import { Morrow, verifyWebhook } from '@morrow/client';
import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { startReceiver } from '../stack/index.js';
import { api, shared, unique } from './stack.fixture.js';

const morrow = new Morrow(shared);
let receiver;
beforeAll(async () => void (receiver = await startReceiver()));
afterAll(() => receiver.close());

it('sends events, pages through their waits and operates on them, keeping every digit', async () => {
  const name = unique('client');
  const document = `{ name: ${name}, trigger: { event: ${name} }, steps: [{ id: say, delay: 1 day, log: Hello }] }`;
  await morrow.request('PUT /v1/workflows/{name}', { params: { name }, query: { publish: 'true' }, body: document });
  const data = { n: 9223372036854775807n };
  expect((await morrow.send(Array(5).fill({ type: name, data }))).ids).toHaveLength(5);
  await api.untilWaits({ workflow: name }, 5);

  const waits = [];
  for await (const wait of morrow.waits.list({ workflow: name, limit: 2 })) waits.push(wait);
  expect(new Set(waits.map(({ id }) => id)).size).toBe(5);
  await morrow.waits.runNow(waits[0].id);
  await expect(morrow.waits.cancel(waits[0].id)).rejects.toMatchObject({
    name: 'ProblemError',
    status: 409,
    code: 'too_late',
  });
  expect(await morrow.waits.rescheduleAll({ workflow: name }, { for: '2 days' })).toBe(4);
  await expect(morrow.waits.cancelAll({ workflow: undefined })).rejects.toMatchObject({
    errors: [{ code: 'no_filter' }],
  });
  expect(await morrow.waits.cancelAll({ workflow: name })).toBe(4);

  await api.untilEnded({ workflow: name }, 5);
  const run = await morrow.request('GET /v1/runs/{id}', { params: { id: waits[0].run } });
  expect(run).toMatchObject({ status: 'completed', event: { data } });
});

it('schedules a call whose webhook it can verify, and cancels another', async () => {
  const [key, dropped] = [unique('order/1 é'), unique('dropped')];
  const http = { url: `${receiver.url}/later`, body: { n: 9007199254740993n } };
  await morrow.later(dropped, { delay: '1 day', http });
  expect(await morrow.cancelLater(dropped)).toMatchObject({ status: 'cancelled' });
  expect(await morrow.later(key, { delay: '1 second', http })).toMatchObject({ key });

  const [{ headers, text, id }] = await receiver.untilHits('/later');
  const { secret } = await morrow.request('GET /v1/workspace/signing-secret');
  expect(text).toBe('{"n":9007199254740993}');
  expect(await verifyWebhook({ secret, headers, body: text })).toMatchObject({ id });
});
