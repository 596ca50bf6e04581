import { until } from '../stack/index.js';
import { range, told, useHooks } from './hooks.fixture.js';
import { api, unique } from './stack.fixture.js';

const hooks = useHooks();

it.concurrent('collects events into a run that is listed, explained, and closed by Run now', async () => {
  const name = unique('digest');
  const collect = { key: '{{ event.data.team }}', for: '1 day', quiet: '1 hour' };
  await api.publish(name, [hooks.step('send', name, {}, '{{ events | map: "data" | map: "n" }}')], { collect });
  const text = 'x'.repeat(5000);
  await api.send(range(3).map((n) => ({ id: `${name}-${n}`, type: name, data: { team: 'a', n, text } })));
  const effects = await until('the last has joined', async () => {
    const [item] = await api.list('/v1/event-log', { id: `${name}-2` });
    return item?.effects.length && item.effects;
  });
  const [wait] = await api.untilWaits({ workflow: name });
  expect([wait.kind, effects]).toMatchObject(['collect', [{ code: 'joined', workflow: name, run: wait.run }]]);
  expect((await api.get(`/v1/runs/${wait.run}`)).steps[0]).toMatchObject({
    kind: 'collect',
    wait: wait.id,
    dueAt: wait.dueAt,
    explanation: expect.arrayContaining([expect.stringContaining('when no event has come for 1 hour')]),
  });
  await api.ok('POST', `/v1/waits/${wait.id}/run-now`);
  const [run] = await api.untilEnded({ workflow: name });
  expect([hooks.numbers(name), run.steps[0].notes.at(-1).message]).toEqual([[[0, 1, 2]], 'Collected 3 events.']);
});

it.concurrent('masks the credentials of every collected event where the run repeats them', async () => {
  const name = unique('masked');
  const log = '{% for each in events %}{{ each.data.access_token }} {% endfor %}';
  await api.publish(name, [{ id: 'say', log }], { collect: { max: 2 } });
  await api.send(['first-t0ken', 'second-t0ken'].map((token) => ({ type: name, data: { access_token: token } })));
  const [run] = await api.untilEnded({ workflow: name });
  expect((await api.get(`/v1/actions/${run.id}.say`)).attempts[0].request.text).toBe('*** *** ');
});

it.concurrent('polls in rounds, each with an id of its own, and retries a status that is named', async () => {
  const name = unique('poll');
  hooks.script(name, 404, { status: 200, body: '{"done":false}' }, { status: 200, body: '{"done":true}' });
  const poll = hooks.step('poll', name, { retry: { on: [404], backoff: '10 ms' } }, '{{ index }}');
  await api.publish(name, [
    { id: 'r', repeat: { every: '1 day', until: 'steps.poll.output.body.done' }, steps: [poll] },
    hooks.step('tell', name, {}, '{{ steps.r.output }}'),
  ]);
  await api.send({ type: name });
  const [wait] = await api.untilWaits({ workflow: name, step: 'r' });
  expect([wait.kind, told(await api.get(`/v1/runs/${wait.run}`))]).toEqual([
    'round',
    { r: 'delayed', 'poll#0': 'completed', tell: 'pending' },
  ]);
  await api.ok('POST', `/v1/waits/${wait.id}/run-now`);
  const [run] = await api.untilEnded({ workflow: name });
  expect(hooks.numbers(name)).toEqual([0, 0, 1, { rounds: 2, met: true }]);
  expect(new Set(hooks.hits(name).map(({ headers }) => headers['webhook-id'])).size).toBe(3);
  expect(told(run)).toMatchObject({ r: 'completed run_now until_met', 'poll#0': 'completed', 'poll#1': 'completed' });
});

it.concurrent('keeps a call recurring through a failure, until it is replaced or cancelled', async () => {
  const key = unique('recurring');
  const put = (schedule: object, more = {}) =>
    api.call('PUT', `/v1/later/${key}`, { schedule, http: { url: hooks.url(key) }, ...more });
  hooks.script(key, 400);
  const often = { every: '1 second', starts: '2020-01-01' };
  const { run } = (await put(often)).body;
  await hooks.until(key, 2);
  expect((await put(often)).body.run).toBe(run);
  for (const refused of [put({ every: 'day', ends: '2020-01-01' }), put({ cron: '0 0 30 2 *' })])
    expect(await refused).toMatchObject({ status: 422, body: { code: 'bad_schedule' } });
  expect((await put(often, { delay: '1 day' })).status).toBe(422);

  const yearly = (await put({ cron: '0 0 1 1 *' })).body;
  expect(yearly.dueAt).toBe(`${new Date().getUTCFullYear() + 1}-01-01T00:00:00Z`);
  expect(await api.list('/v1/waits', { run: yearly.run })).toMatchObject([{ kind: 'round', dueAt: yearly.dueAt }]);
  expect(await api.list('/v1/waits', { run })).toEqual([]);
  expect(await api.ok('DELETE', `/v1/later/${key}`)).toEqual({ ...yearly, status: 'cancelled' });
});
