import { until } from '../stack/index.js';
import { DAY_SECONDS, inSeconds, range, told, useHooks } from './hooks.fixture.js';
import { api, unique } from './stack.fixture.js';

const hooks = useHooks();
const log = (id: string, more = {}) => ({ id, log: id, ...more });

async function runOnce(name: string, steps: object[], event = {}, more = {}) {
  await api.publish(name, steps, more);
  await api.send({ type: name, ...event });
  return (await api.untilEnded({ workflow: name }))[0];
}

it.concurrent('starts runs by a condition, by any of several events, and by all of them', async () => {
  const [any, all, subject] = [unique('any'), unique('all'), unique('u')];
  const [a, b] = [unique('a'), unique('b')];
  await api.publish(any, [hooks.step('x', any)], {
    trigger: { any: [{ event: a, if: 'event.data.n + 1 > 2' }, { event: b }] },
  });
  await api.publish(all, [hooks.step('x', all)], { trigger: { all: [{ event: a }, { event: b }], within: '1 day' } });
  await api.send(
    [
      [a, 1],
      [a, 2],
      [b, 3],
      [b, 4],
      [a, 'text'],
    ].map(([type, n]) => ({ type, subject, data: { n } })),
  );
  const runs = await api.untilEnded({ workflow: any }, 4);
  await api.untilEnded({ workflow: all }, 2);
  expect([hooks.numbers(any).sort(), hooks.numbers(all).sort()]).toEqual([
    [2, 3, 4],
    [3, 'text'],
  ]);
  expect(runs.filter((run) => run.status !== 'completed')).toMatchObject([{ notes: [{ code: 'bad_condition' }] }]);
});

it.concurrent('follows filters, needs, onError and stop', async () => {
  const name = unique('order');
  hooks.script(`${name}/bad`, 400);
  hooks.script(`${name}/find`, { status: 404, body: '{"id":12345678901234567890}' });
  const run = await runOnce(name, [
    { id: 'filter', if: 'false', steps: [log('inside')] },
    hooks.step('bad', `${name}/bad`, { onError: 'continue' }, 0),
    { id: 'find', http: { url: hooks.url(`${name}/find`), method: 'GET', accept: [404] } },
    log('unmet', { needs: ['bad', 'find'] }),
    {
      id: 'form',
      needs: { any: ['bad', 'find'] },
      http: { url: hooks.url(name), form: { id: '{{ steps.find.output.body.id }}', q: 'a&b' } },
    },
    { id: 'end', stop: true, if: 'steps.find.output.status == 404' },
    log('never'),
  ]);
  expect(run.status).toBe('completed_with_errors');
  expect(told(run)).toEqual({
    filter: 'skipped condition_unmet',
    inside: 'skipped condition_unmet',
    bad: 'failed rejected',
    find: 'completed',
    unmet: 'skipped dependency_unmet',
    form: 'completed',
    end: 'completed',
    never: 'skipped stopped',
  });
  expect(hooks.hits(name)).toMatchObject([{ text: 'id=12345678901234567890&q=a%26b' }]);
});

it.concurrent('lets each item of a long loop wait and fail alone', async () => {
  const name = unique('loop');
  const items = range(600).map((n) => ({ n, wait: n === 7 ? 'soonish' : '1 second', padding: 'x'.repeat(20) }));
  const steps = [
    {
      id: 'each',
      loop: 'event.data.items',
      steps: [hooks.step('x', name, { delay: '{{ item.wait }}' }, '{{ item.n }}')],
    },
    log('end'),
  ];
  const run = await runOnce(name, steps, { data: { items } });
  expect(told(run)).toMatchObject({
    each: 'completed_with_errors',
    'x#6': expect.stringMatching(/^completed/),
    'x#7': 'failed unreadable',
  });
  expect(hooks.numbers(name).sort((a, b) => a - b)).toEqual(range(600).filter((n) => n !== 7));
});

it.concurrent('reads the subject, the variables, the condition and the switches when a wait ends', async () => {
  const [name, subject] = [unique('late'), unique('u')];
  const variable = name.replace('-', '_');
  const wait = { delay: '9 days', needs: [] };
  await api.ok('PUT', `/v1/subjects/${subject}`, { plan: 'old', active: true });
  await api.publish(name, [
    hooks.step('tokens', name, wait, `{{ subject.plan }} {{ vars.${variable} }}`),
    log('condition', { ...wait, if: 'subject.active' }),
    log('off', wait),
  ]);
  await api.send({ type: name, subject });
  await api.untilWaits({ workflow: name }, 3);
  expect(await api.ok('PATCH', `/v1/subjects/${subject}`, { plan: 'new', active: false })).toEqual({
    plan: 'new',
    active: false,
  });
  await api.ok('PATCH', '/v1/workspace', { vars: { [variable]: 'set' } });
  await api.ok('PUT', `/v1/workflows/${name}/steps/off/enabled`, { enabled: false });
  expect(await api.ok('POST', '/v1/waits/run-now', { workflow: name })).toEqual({ count: 3, next: null });
  const [run] = await api.untilEnded({ workflow: name });
  expect(told(run)).toEqual({
    tokens: 'completed run_now',
    condition: 'skipped run_now condition_unmet',
    off: 'skipped run_now not_live',
  });
  expect(hooks.numbers(name)).toEqual(['new set']);
});

it.concurrent("reads human time in the workflow's zone, and explains the wait", async () => {
  const name = unique('human');
  const timing = { until: 'first Monday of next month at 9am', offset: '2 business days' };
  await api.publish(name, [{ id: 'p', delay: timing }], { timezone: 'Asia/Kolkata' });
  await api.send({ type: name });
  const [wait] = await api.untilWaits({ workflow: name });
  expect([wait.dueAt.slice(11, 16), new Date(wait.dueAt).getUTCDay()]).toEqual(['03:30', 3]);
  const run = await until('the log has the run', () => api.get(`/v1/runs/${wait.run}`));
  expect(run).toMatchObject({ status: 'waiting', steps: [{ status: 'delayed', dueAt: wait.dueAt, wait: wait.id }] });
  expect(run.steps[0].explanation.join(' ')).toContain('2 business days');
});

it.concurrent('answers an event with its redirect', async () => {
  const [name, subject] = [unique('redirect'), unique('u')];
  await api.ok('PUT', `/v1/subjects/${subject}`, { plan: 'a/b' });
  await api.publish(name, [
    hooks.step('x', name, {}, 0),
    { id: 'go', redirect: 'https://shop.example/{{ subject.plan }}' },
  ]);
  expect(await api.send({ type: name, subject })).toMatchObject({ redirect: 'https://shop.example/a%2Fb' });
  expect(await api.untilEnded({ workflow: name })).toMatchObject([{ status: 'completed' }]);
});

it.concurrent('skips what is left at notAfter, refuses a wait past the limit, and ends a run at its own', async () => {
  const name = unique('limits');
  const steps = [
    log('expires', { delay: '1 day', notAfter: '1 second' }),
    log('far', { needs: [], delay: { until: '{{ event.data.far }}' } }),
    log('long', { needs: [], delay: { until: '{{ event.data.near }}' } }),
  ];
  const data = { far: inSeconds(40 * DAY_SECONDS), near: inSeconds(DAY_SECONDS) };
  const run = await runOnce(name, steps, { data }, { limits: { delay: '31 days', run: '25 seconds' } });
  expect([run.status, told(run)]).toEqual([
    'timed_out',
    { expires: 'skipped expired', far: 'failed too_far', long: 'cancelled deadline' },
  ]);
  const tooLong = {
    name,
    trigger: { event: name },
    limits: { run: '1 day' },
    steps: [{ id: 'p', delay: '1 day' }, log('a')],
  };
  expect(await api.call('PUT', `/v1/workflows/${name}?publish=true`, tooLong)).toMatchObject({ status: 422 });
});

it.concurrent('keeps a run on its version, ignores a draft, and cancels on deletion', async () => {
  const name = unique('versions');
  const steps = (n: number) => [hooks.step('x', name, { delay: '9 days' }, n)];
  await api.publish(name, steps(1));
  await api.send([{ type: name }, { type: name }]);
  const [first] = await api.untilWaits({ workflow: name }, 2);
  await api.publish(name, steps(2));
  await api.ok('PUT', `/v1/workflows/${name}`, { name, trigger: { event: name }, steps: steps(3) });
  await api.send({ type: name });
  const last = (await api.untilWaits({ workflow: name }, 3))[2];
  for (const { id } of [first, last]) await api.ok('POST', `/v1/waits/${id}/run-now`);
  await api.untilEnded({ workflow: name }, 2);
  await api.ok('DELETE', `/v1/workflows/${name}`);
  const runs = await api.untilEnded({ workflow: name }, 3);
  expect(runs.map(({ version, status }) => `${version} ${status}`).sort()).toEqual([
    '1 cancelled',
    '1 completed',
    '2 completed',
  ]);
  expect([hooks.numbers(name).sort(), await api.list('/v1/waits', { workflow: name })]).toEqual([[1, 2], []]);
});

it.concurrent('starts no run while a workflow is off', async () => {
  const [name, subject] = [unique('switch'), unique('u')];
  await api.publish(name, [hooks.step('x', name)]);
  for (const [n, enabled] of [
    [1, false],
    [2, true],
  ]) {
    await api.ok('PUT', `/v1/workflows/${name}/enabled`, { enabled });
    await api.send({ type: name, subject, data: { n } });
  }
  expect(await api.untilEnded({ workflow: name })).toHaveLength(1);
  expect(hooks.numbers(name)).toEqual([2]);
});

it.concurrent('tests a draft or one step without waiting, and sends only when told to', async () => {
  const [name, subject] = [unique('test'), unique('u')];
  const steps = [
    { id: 'mark', set: { tested: true } },
    { id: 'q', later: { for: '7 days', queue: name }, steps: [hooks.step('x', name)] },
  ];
  await api.ok('PUT', `/v1/workflows/${name}`, { name, trigger: { event: name }, steps });
  async function test(n: number, more = {}) {
    const { run } = await api.ok('POST', `/v1/workflows/${name}/test`, {
      event: { type: name, subject, data: { n } },
      ...more,
    });
    return until('the test has ended', () => api.get(`/v1/runs/${run}`).then((found) => found.endedAt && found));
  }
  expect(told(await test(1))).toEqual({
    mark: 'completed',
    q: expect.stringMatching(/test_skipped_wait$/),
    x: 'completed',
  });
  expect(told(await test(2, { step: 'x', send: true }))).toEqual({ x: 'completed' });
  expect(hooks.numbers(name)).toEqual([2]);
  expect((await api.call('GET', `/v1/subjects/${subject}`)).status).toBe(404);
  expect((await api.list('/v1/queues')).filter((queue) => queue.name === name)).toEqual([]);
});

it.concurrent('gives a test sample answers for what it does not send or run, and a sample item', async () => {
  const name = unique('sample');
  const text = '{{ steps.find.output.body.id }} {{ item.email }} {{ index }}';
  const steps = [
    hooks.step('find', name),
    { id: 'each', loop: 'steps.find.output.body.people', steps: [{ id: 'say', log: text }] },
  ];
  const path = `/v1/workflows/${name}/test`;
  const document = { name, trigger: { event: name }, steps };
  async function test(more) {
    const { run } = await api.ok('POST', path, { document, event: { subject: name, data: { n: 1 } }, ...more });
    return until('the test has ended', () => api.get(`/v1/runs/${run}`).then((found) => found.endedAt && found));
  }
  const responses = { find: { body: { id: 7, people: [{ email: 'a@example.com' }] } } };
  const whole = await test({ responses });
  expect(told(whole).find).toBe('completed test_sample_answer');
  expect(JSON.stringify(whole.steps)).toContain('7 a@example.com 0');
  const alone = await test({ step: 'say', responses, item: { email: 'b@example.com' } });
  expect(JSON.stringify(alone.steps)).toContain('7 b@example.com 0');
  expect(told(await test({ step: 'find', responses: { find: 404 } })).find).toBe('failed test_sample_answer rejected');
  expect(hooks.numbers(name)).toEqual([]);
  expect(await api.call('POST', path, { document, responses: { fnid: 200 } })).toMatchObject({
    status: 422,
    body: { errors: [{ path: 'responses.fnid', code: 'unknown_step' }] },
  });
});

it.concurrent('acts in bulk on the waits that match, each once, and never with no filter', async () => {
  const name = unique('bulk');
  await api.publish(name, [{ id: 'first', delay: '9 days' }, { id: 'second', delay: '10 days' }, log('end')]);
  await api.send(range(300).map((n) => ({ type: name, subject: `${name}-${n % 2}` })));
  await api.untilWaits({ workflow: name }, 300);
  expect(await api.call('POST', '/v1/waits/cancel')).toMatchObject({ status: 422 });
  expect(await api.call('POST', '/v1/waits/reschedule', { workflow: name, until: 'soonish' })).toMatchObject({
    status: 422,
    body: { code: 'unreadable' },
  });
  expect(await api.ok('POST', '/v1/waits/reschedule', { workflow: name, for: '20 days' })).toEqual({
    count: 300,
    next: null,
  });
  expect(await api.list('/v1/waits', { workflow: name, dueBefore: inSeconds(19 * DAY_SECONDS) })).toEqual([]);
  await api.ok('POST', '/v1/waits/reschedule', { workflow: name, for: '1 day' });
  expect(await api.ok('POST', `/v1/waits/run-now?workflow=${name}`)).toEqual({ count: 300, next: null });
  expect(await api.ok('POST', '/v1/waits/cancel', { subject: `${name}-0` })).toEqual({ count: 150, next: null });
  const forecast = await api.get(`/v1/waits/forecast?workflow=${name}&hours=300`);
  expect(forecast).toMatchObject({ waiting: 150, overdue: 0, steps: [{ step: 'second', count: 150 }] });
  expect(forecast.hours.reduce((sum, { count }) => sum + count, 0)).toBe(150);
});

it.concurrent('plays a scenario on the server', async () => {
  const workflows = [{ name: 'w', trigger: { event: 'go' }, steps: [log('a', { delay: '6 months' })] }];
  const scenario = { workflows, start: '2027-01-31T10:00:00Z', end: '2028-01-01T00:00:00Z' };
  const timeline = [{ at: scenario.start, event: { type: 'go' } }];
  expect(await api.ok('POST', '/v1/simulations', { ...scenario, timeline })).toMatchObject({
    actions: [{ at: '2027-07-31T10:00:00Z' }],
  });
  expect(
    await api.call('POST', '/v1/simulations', { ...scenario, timeline: [{ at: scenario.start, evnt: {} }] }),
  ).toMatchObject({
    status: 422,
    body: { detail: expect.stringContaining('timeline[0].evnt') },
  });
});
