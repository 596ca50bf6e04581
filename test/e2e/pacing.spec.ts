import { until } from '../stack/index.js';
import { mostWithin, range, told, useHooks } from './hooks.fixture.js';
import { api, unique } from './stack.fixture.js';

const hooks = useHooks();
const lineOf = async (name: string) => (await api.list('/v1/queues')).find((line) => line.name === name);

it.concurrent(
  'gives the waits of a shared queue slots one after the other, and leaves the gap of a cancelled one',
  async () => {
    const [name, other] = [unique('slots'), unique('slots')];
    for (const workflow of [name, other])
      await api.publish(workflow, [{ id: 'p', delay: { for: '1 hour', queue: name } }]);
    await api.send(range(40).map((n) => ({ type: n % 2 ? name : other })));
    const waits = [
      ...(await api.untilWaits({ workflow: name }, 20)),
      ...(await api.untilWaits({ workflow: other }, 20)),
    ];
    const slots = waits.map(({ dueAt }) => Date.parse(dueAt)).sort((a, b) => a - b);
    expect(slots.map((slot) => (slot - slots[0]) / 3_600_000)).toEqual(range(40));
    await api.ok('POST', '/v1/waits/cancel', { workflow: other });
    const queue = await lineOf(name);
    expect([queue.kind, queue.depth, Date.parse(queue.lastSlot)]).toEqual(['queue', 20, slots[39]]);
  },
);

it.concurrent('releases a queue in order and never closer than its spacing', async () => {
  const name = unique('queue');
  await api.publish(name, [{ id: 'p', delay: { for: '300 ms', queue: true } }, hooks.step('x', name)]);
  await api.send(range(8).map((n) => ({ type: name, subject: name, data: { n } })));
  const runs = await api.untilEnded({ workflow: name }, 8);
  const left = runs.sort((a, b) => a.event.data.n - b.event.data.n).map((run) => Date.parse(run.steps[0].endedAt));
  expect(Math.min(...left.slice(1).map((at, index) => at - left[index]))).toBeGreaterThanOrEqual(290);
  expect(await lineOf(`${name}/p`)).toMatchObject({ shared: false, depth: 0 });
});

it.concurrent("keeps a lock until a cancelled holder's call has answered", async () => {
  const [name, stop] = [unique('lock'), unique('stop')];
  let answer;
  hooks.script(name, () => new Promise((resolve) => (answer = resolve)));
  await api.publish(name, [hooks.step('x', name, { lock: name })], { cancelOn: [{ event: stop, match: 'data.n' }] });
  await api.send([1, 2].map((n) => ({ type: name, subject: name, data: { n } })));
  await hooks.until(name);
  await api.send({ type: stop, subject: name, data: { n: 1 } });
  const [cancelled] = await api.untilEnded({ workflow: name });
  expect(await lineOf(name)).toMatchObject({ kind: 'lock', depth: 2, first: { run: cancelled.id } });
  expect(hooks.numbers(name)).toEqual([1]);

  answer(200);
  // The cancelled run has ended already, so the end of the other does not show that the log has its answer.
  await until('the answer is logged', async () =>
    told(await api.get(`/v1/runs/${cancelled.id}`)).x.includes('already_begun'),
  );
  const runs = (await api.untilEnded({ workflow: name }, 2)).sort((a, b) => b.event.data.n - a.event.data.n);
  expect(runs.map((run) => told(run).x)).toEqual(['completed lock_wait', 'cancelled cancelled_by_event already_begun']);
  await until('the lock is gone', async () => !(await lineOf(name)));
});

it.concurrent('throttles attempts as the receiver sees them, retries included', async () => {
  const name = unique('throttle');
  hooks.script(name, 500, 500);
  const throttle = { key: name, limit: 4, per: '1 second' };
  await api.publish(name, [hooks.step('x', name, { throttle, retry: { backoff: '10 ms' } })]);
  await api.send(range(10).map((n) => ({ type: name, data: { n } })));
  await api.untilEnded({ workflow: name }, 10);
  expect(hooks.hits(name)).toHaveLength(12);
  expect(
    mostWithin(
      hooks.hits(name).map(({ at }) => at),
      1000,
    ),
  ).toBeLessThanOrEqual(4);
});

it.concurrent('withdraws the attempt of a run that is cancelled behind a throttle', async () => {
  const [name, stop] = [unique('withdraw'), unique('stop')];
  const step = hooks.step('x', name, { lock: name, throttle: { key: name, limit: 1, per: '1 hour' } });
  await api.publish(name, [step], { cancelOn: [{ event: stop, match: 'data.n' }] });
  await api.send([1, 2].map((n) => ({ type: name, subject: name, data: { n } })));
  await api.untilEnded({ workflow: name });
  await until(
    'the second has its attempt',
    async () => (await api.list('/v1/runs', { workflow: name, status: 'running' })).length,
  );
  await api.send({ type: stop, data: { n: 2 } });
  // The lock goes only when the executor has answered for the attempt.
  await until('the lock is gone', async () => !(await lineOf(name)));
  expect(hooks.numbers(name)).toEqual([1]);
});
