import { Webhook } from 'standardwebhooks';
import { startReceiver } from '../stack/index.js';
import { api, unique } from './stack.fixture.js';

let receiver;
beforeAll(async () => (receiver = await startReceiver()));
afterAll(() => receiver.close());

const hook = (id: string, path: string, more = {}) => ({
  id,
  http: { url: `${receiver.url}/${path}`, body: { n: '{{ event.data.n }}' } },
  ...more,
});

it.concurrent('waits after an event, sends a signed webhook when it is due, and logs the run', async () => {
  const name = unique('main');
  await api.publish(name, [
    { id: 'wait', later: { for: '2 seconds' }, steps: [hook('late', `${name}/late`)] },
    hook('soon', `${name}/soon`),
  ]);
  const sentAt = Date.now();
  const accepted = await api.call('POST', '/v1/events', `{"type":"${name}","data":{"n":9007199254740993}}`);
  expect(accepted).toMatchObject({ status: 202, body: { ids: [expect.any(String)] } });

  const [run] = await api.untilEnded({ workflow: name });
  expect(run).toMatchObject({ workflow: name, version: 1, status: 'completed' });
  expect(run.steps).toMatchObject(['wait', 'late', 'soon'].map((id) => ({ id, status: 'completed' })));
  expect(Date.parse(run.steps[0].dueAt)).toBe(Date.parse(run.startedAt) + 2000);

  const [late, ...repeats] = receiver.hitsAt(`/${name}/late`);
  expect(repeats).toEqual([]);
  expect(late.at).toBeGreaterThanOrEqual(sentAt + 1999);
  expect(late.text).toBe('{"n":9007199254740993}');
  expect(late.id).not.toBe(receiver.hitsAt(`/${name}/soon`)[0].id);
  const verifier = new Webhook((await api.get('/v1/workspace/signing-secret')).secret);
  expect(() => verifier.verify(late.text, late.headers)).not.toThrow();
  expect(() => verifier.verify('{"n":1}', late.headers)).toThrow();
});

it.concurrent('cancels, runs now and reschedules long waits, each only while it waits', async () => {
  const name = unique('operate');
  await api.publish(name, [{ id: 'wait', later: { for: '45 days' }, steps: [hook('call', name)] }]);
  await api.send([1, 2, 3].map((n) => ({ type: name, subject: `${name}-${n}`, data: { n } })));
  const waits = await api.untilWaits({ workflow: name }, 3);
  const [cancelled, hurried, moved] = waits.toSorted((a, b) => a.subject.localeCompare(b.subject));

  const dueAt = Date.now() + 2000;
  await api.ok('POST', `/v1/waits/${cancelled.id}/cancel`);
  await api.ok('POST', `/v1/waits/${hurried.id}/run-now`);
  await api.ok('POST', `/v1/waits/${moved.id}/reschedule`, { until: new Date(dueAt).toISOString() });

  const runs = await api.untilEnded({ workflow: name }, 3);
  const statuses = [cancelled, hurried, moved].map((wait) => runs.find((run) => run.id === wait.run).status);
  expect(statuses).toEqual(['cancelled', 'completed', 'completed']);
  const hits = receiver.hitsAt(`/${name}`);
  expect(hits.map((hit) => hit.body.n).sort()).toEqual([2, 3]);
  expect(hits.find((hit) => hit.body.n === 3).at).toBeGreaterThanOrEqual(dueAt);
  for (const path of [`${cancelled.id}/run-now`, `${hurried.id}/cancel`]) {
    expect(await api.call('POST', `/v1/waits/${path}`)).toMatchObject({ status: 409, body: { code: 'too_late' } });
  }
});

it.concurrent('starts one run for an event, however often it arrives', async () => {
  const name = unique('repeat');
  await api.publish(name, [hook('call', name, { delay: { for: '1 second' } })]);
  // Events of one subject apply in order, so the last one's run shows that every repeat has been seen.
  const event = (n: number) => ({ id: `${name}-${n}`, source: 'shop', type: name, subject: name, data: { n } });
  const events = Array.from({ length: 20 }, (_, n) => event(n));
  await api.send([...events, ...events]);
  await api.untilEnded({ workflow: name }, 20);
  await api.send([...events, event(20)]);
  await api.untilEnded({ workflow: name, event: `${name}-20` });

  expect(await api.list('/v1/runs', { workflow: name })).toHaveLength(21);
  const numbers = receiver.hitsAt(`/${name}`).map((hit) => hit.body.n);
  expect(numbers.sort((a, b) => a - b)).toEqual([...Array(21).keys()]);
});
