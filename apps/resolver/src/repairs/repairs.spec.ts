import { afterAll, expect, it, jest } from '@jest/globals';
import { Bus } from '@morrow/messaging';
import { startResolver } from '../resolver.fixture.js';

const resolver = await startResolver({ MORROW_LOG_LEVEL: 'silent' });
afterAll(() => resolver.close());

const loop = (log: string) => [
  {
    id: 'each',
    loop: [1, 2],
    steps: [
      { id: 'x', log },
      { id: 'wait', delay: '1 day' },
    ],
  },
];
const expiries = async (run: string) =>
  (await resolver.rows('entries')).filter(({ collection }) => collection.endsWith(run)).map((row) => row.expires_at);

async function failedRun(name: string): Promise<string> {
  await resolver.publish(name, loop('{{ event.data.typo }}'));
  await resolver.deliver('triggers', await resolver.triggers([{ type: name }]));
  return (await resolver.runs(name))[0].id;
}

it('keeps the frames of a failed run until it leaves the log, and for good once it goes on', async () => {
  const [deleted, resumed] = [await failedRun('deleted'), await failedRun('resumed')];
  expect(await expiries(deleted)).toEqual([expect.any(Number), expect.any(Number)]);
  await resolver.call('DELETE', `/v1/runs/${deleted}`);
  await resolver.publish('resumed', loop('mended'));
  await resolver.call('POST', `/v1/runs/${resumed}/resume`, { to: 2 });
  expect([await expiries(deleted), await expiries(resumed)]).toEqual([[], [null, null]]);
});

it('logs a run that fails again at once as one, and ignores a command that comes again', async () => {
  const id = await failedRun('again');
  const publish = jest.spyOn(resolver.get(Bus), 'publish');
  expect((await resolver.call('POST', `/v1/runs/${id}/resume`)).body.count).toBe(1);
  const [topic, commands] = publish.mock.calls[0];
  await resolver.deliver(
    topic,
    commands.map((command) => ({ ...command, at: Number.MAX_SAFE_INTEGER })),
  );
  expect(await resolver.runs('again')).toMatchObject([
    { id, status: 'completed_with_errors', notes: [{ code: 'resumed' }] },
  ]);
  expect((await resolver.call('GET', '/v1/stats?workflow=again')).body).toMatchObject({ started: 1, errors: 1 });
});

it('finds no run of another workspace', async () => {
  const id = await failedRun('mine');
  const { key } = (await resolver.call('POST', '/v1/workspaces', { name: 'other' })).body;
  const answer = await resolver.call('POST', `/v1/runs/${id}/resume`, {}, { authorization: `Bearer ${key}` });
  expect(answer.status).toBe(404);
});
