import { until } from '../stack/index.js';
import { range, told, useHooks } from './hooks.fixture.js';
import { api, deletePastBacklog, unique } from './stack.fixture.js';

const hooks = useHooks();

it.concurrent('retries under one webhook-id, logs each attempt, raises the error event, and replays', async () => {
  const [name, alarm] = [unique('retry'), unique('alarm')];
  hooks.script(name, { status: 503, headers: { 'retry-after': '1' } }, { status: 500, body: 'down' });
  const trigger = { event: 'morrow.run.errored', if: `event.data.workflow == '${name}'` };
  await api.publish(alarm, [hooks.step('x', alarm, {}, '{{ event.data.run }} {{ event.data.errors[0].code }}')], {
    trigger,
  });
  await api.publish(name, [hooks.step('x', name, { delay: '1 second', retry: { attempts: 2, backoff: '100 ms' } })]);
  await api.send({ type: name, data: { n: 1 } });

  const [run] = await api.untilEnded({ workflow: name });
  expect(run.steps).toMatchObject([
    {
      status: 'failed',
      sentence: expect.stringContaining('1 second'),
      explanation: expect.any(Array),
      attempts: [{ number: 1 }, { number: 2 }],
    },
  ]);
  expect(await hooks.until(alarm)).toMatchObject([{ body: { n: `${run.id} exhausted` } }]);

  const [action] = await api.list('/v1/actions', { workflow: name, status: 'failed' });
  const replay = await api.ok('POST', `/v1/actions/${action.id}/replay`);
  const [first, second, third] = await hooks.until(name, 3);
  expect(second.at - first.at).toBeGreaterThanOrEqual(1000);
  expect([second, third]).toMatchObject(Array(2).fill({ id: first.id, text: first.text }));
  expect((await api.untilEnded({ workflow: name }, 2))[0]).toMatchObject({ id: replay.run, status: 'completed' });
});

it.concurrent('lists a retry as a wait that can be hurried or cancelled', async () => {
  const name = unique('retry-wait');
  hooks.script(name, 500, 500);
  await api.publish(name, [hooks.step('x', name, { retry: { backoff: '1 day' } }, 1), { id: 'after', log: 'after' }]);
  await api.send({ type: name });
  const [first] = await api.untilWaits({ workflow: name });
  await api.ok('POST', `/v1/waits/${first.id}/run-now`);
  const [second] = await api.untilWaits({ workflow: name });
  expect([first.kind, (await api.call('POST', `/v1/waits/${first.id}/cancel`)).status]).toEqual(['retry', 409]);
  await api.ok('POST', `/v1/waits/${second.id}/cancel`);
  const [run] = await api.untilEnded({ workflow: name });
  expect(told(run)).toEqual({ x: 'cancelled run_now cancelled', after: 'cancelled cancelled' });
  expect(hooks.hits(name)).toHaveLength(2);
});

it.concurrent("cancels the runs concerned when a run, a subject or a workflow's log is deleted", async () => {
  const name = unique('delete');
  await api.publish(name, [hooks.step('x', name, { delay: '9 days' }, 1)]);
  await api.send(range(260).map((n) => ({ type: name, subject: `${name}-${Math.min(n, 2)}` })));
  await api.untilWaits({ workflow: name }, 260);
  await until('the log has them all', async () => (await api.list('/v1/runs', { workflow: name })).length === 260);
  const waitsOf = (n: number) => api.list('/v1/waits', { subject: `${name}-${n}` });

  const [{ run }] = await waitsOf(0);
  expect(await deletePastBacklog(api, `/v1/runs/${run}`)).toMatchObject({ status: 204 });
  await api.ok('PUT', `/v1/subjects/${name}-1`, { a: 1 });
  expect(await deletePastBacklog(api, `/v1/subjects/${name}-1`)).toMatchObject({ status: 204 });
  expect([await waitsOf(0), await waitsOf(1)]).toEqual([[], []]);
  for (const path of [`runs/${run}`, `subjects/${name}-1`])
    expect((await api.call('GET', `/v1/${path}`)).status).toBe(404);

  expect(await deletePastBacklog(api, `/v1/runs?workflow=${name}`)).toMatchObject({ status: 200 });
  expect([await waitsOf(2), await api.list('/v1/runs', { workflow: name }), hooks.hits(name)]).toEqual([[], [], []]);
});
