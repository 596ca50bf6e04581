import { startReceiver, until } from '../stack/index.js';
import { withOwnStack } from './stack.fixture.js';

it('loses no wait and no accepted event to kill -9 of every process, and then stops cleanly on SIGTERM', async () => {
  let answer = () => {};
  const held = new Promise((resolve) => (answer = () => resolve(200)));
  const receiver = await startReceiver((hit) => (hit.path === '/slow' ? held : 200));
  await withOwnStack(async (stack) => {
    const { api } = stack;
    const http = { url: `${receiver.url}/due`, body: { n: '{{ event.data.n }}' } };
    await api.publish('remind', [{ id: 'call', delay: { for: '{{ event.data.wait }}' }, http }]);
    const events = (from: number, count: number, wait: string) =>
      Array.from({ length: count }, (_, n) => ({ type: 'remind', data: { n: from + n, wait } }));

    await api.send(events(0, 1, '30 days'));
    const [distant] = await api.untilWaits({ workflow: 'remind' });
    const sentAt = Date.now();
    await api.send(events(1, 20, '8 seconds'));
    await until('the waits are stored', async () => (await api.list('/v1/waits')).length + receiver.hits.length >= 21);
    // These have been accepted, and most likely no more than that.
    await api.send(events(21, 20, '8 seconds'));
    await stack.kill('SIGKILL');
    await stack.start();

    const runs = await api.untilEnded({ workflow: 'remind' }, 40);
    expect(runs.map((run) => run.status)).toEqual(Array(40).fill('completed'));
    expect(new Set(receiver.hits.map((hit) => hit.body.n))).toEqual(
      new Set(Array.from({ length: 40 }, (_, n) => n + 1)),
    );
    expect(new Set(receiver.hits.map((hit) => hit.id)).size).toBe(40);
    expect(Math.min(...receiver.hits.map((hit) => hit.at))).toBeGreaterThanOrEqual(sentAt + 7999);
    expect(await api.list('/v1/waits')).toEqual([distant]);

    // An attempt that is under way at SIGTERM is let finish, so it is not sent again.
    await api.publish('slow', [{ id: 'call', http: { url: `${receiver.url}/slow` } }]);
    await api.send({ type: 'slow' });
    await receiver.untilHits('/slow');
    const exits = stack.kill('SIGTERM');
    await until('the executor is stopping', () => stack.of('executor')[0].output.includes('Stopping'));
    answer();
    expect(await exits).toEqual(stack.processes.map(() => 0));
    await stack.start();
    expect(await api.untilEnded({ workflow: 'slow' })).toMatchObject([{ status: 'completed' }]);
    expect(receiver.hitsAt('/slow')).toHaveLength(1);
  }).finally(() => receiver.close());
}, 400_000);
