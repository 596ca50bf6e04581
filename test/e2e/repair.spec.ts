import { setTimeout as sleep } from 'node:timers/promises';
import { runMorrow, until } from '../stack/index.js';
import { inSeconds, range, told, useHooks } from './hooks.fixture.js';
import { api, unique, withOwnStack } from './stack.fixture.js';

const hooks = useHooks();

/** These ask to be sent again while other tests cause a backlog. */
const post = (path: string, body?: object) =>
  until(`POST ${path} is past the backlog`, async () => {
    const answer = await api.call('POST', path, body);
    return answer.status !== 503 && answer;
  });
const move = async (name: string, body = {}) => (await post(`/v1/workflows/${name}/migrate`, body)).body;
const resume = (run: string, body = {}) => post(`/v1/runs/${run}/resume`, body);
const waitingRuns = async (name: string) => (await api.get(`/v1/workflows/${name}`)).waitingRuns;
const morrow = (...args: string[]) => runMorrow(args, { env: { MORROW_URL: api.url, MORROW_API_KEY: api.key } });
const untilRun = (id: string, status: string) =>
  until(`the run is ${status}`, async () => {
    const run = await api.get(`/v1/runs/${id}`);
    return run.status === status && run;
  });

/** A run whose step `x` was refused. */
async function failedRun(more = {}) {
  const name = unique('resume');
  hooks.script(name, 400);
  await api.publish(name, [hooks.step('a', `${name}-a`), hooks.step('x', name), hooks.step('b', `${name}-b`)], more);
  await api.send({ type: name, subject: name, data: { n: 1 } });
  const [{ id }] = await api.untilEnded({ workflow: name });
  return { name, id };
}

it.concurrent('moves runs, tells first what it would do, and lists those that stay', async () => {
  const name = unique('move');
  const wait = (id: string, delay: string, when: string) => ({
    id,
    if: `subject.id == '${when}'`,
    steps: [{ id: `${id}-wait`, delay }],
  });
  await api.publish(name, [
    hooks.step('a', name),
    wait('old', '1 day', 'stays'),
    wait('kept', '1 day', 'moves'),
    hooks.step('b', `${name}-wrong`),
  ]);
  await api.send(['stays', 'moves'].map((subject) => ({ type: name, subject, data: { n: 1 } })));
  const waits = await api.untilWaits({ workflow: name }, 2);
  const [stays, moves] = ['stays', 'moves'].map((subject) => waits.find((each) => each.subject === subject).run);
  await api.publish(name, [
    hooks.step('new', name),
    wait('kept', '1 ms', 'moves'),
    hooks.step('c', name),
    hooks.step('b', name),
  ]);

  const answer = {
    count: 1,
    examples: [{ run: moves, version: 1 }],
    refused: [{ run: stays, code: 'step_removed' }],
    next: null,
  };
  expect(await move(name, { dryRun: true, retime: true })).toMatchObject(answer);
  expect(await waitingRuns(name)).toEqual([{ version: 1, count: 2 }]);
  expect(await move(name)).toMatchObject(answer);
  expect(await move(name, { subject: 'moves' })).toMatchObject({ count: 0, refused: [] });
  expect(await waitingRuns(name)).toEqual([2, 1].map((version) => ({ version, count: 1 })));
  expect(await api.list('/v1/waits', { workflow: name })).toEqual(waits);
  expect(
    (await api.list('/v1/audit', { action: 'workflow.migrate' })).filter(({ target }) => target === name),
  ).toMatchObject([{ count: 1 }]);

  expect(await morrow('move', name, '--run', moves, '--retime')).toMatchObject({ code: 0, stdout: '1 run moved.\n' });
  const run = await untilRun(moves, 'completed');
  expect(run).toMatchObject({ version: 2, notes: [{ code: 'migrated' }] });
  expect(told(run)).toMatchObject({
    a: 'completed',
    new: 'skipped added',
    'kept-wait': 'completed already_passed retimed',
    c: 'completed',
  });
  expect(new Set(hooks.hits(name).map(({ id }) => id)).size).toBe(4);
  expect((await post(`/v1/workflows/${name}/migrate`, { to: 3 })).body.errors).toMatchObject([{ code: 'no_version' }]);
  expect((await post(`/v1/workflows/${name}/migrate`, { run: moves })).status).toBe(404);
});

it.concurrent('moves and resumes no run that has come since the dry run', async () => {
  const name = unique('as-of');
  hooks.script(name, 400, 400);
  await api.publish(name, [
    { id: 'wait', if: 'event.data.n == 0', steps: [{ id: 'day', delay: '1 day' }] },
    { ...hooks.step('x', name), needs: [], if: 'event.data.n == 1' },
  ]);
  async function start(count: number) {
    await api.send([0, 1].map((n) => ({ type: name, data: { n } })));
    await api.untilWaits({ workflow: name }, count);
    await until(
      'the failures',
      async () => (await api.list('/v1/runs', { workflow: name, status: 'completed_with_errors' })).length === count,
    );
  }
  const asOf = async (...words: string[]) =>
    /--as-of \S+/.exec((await morrow(...words, '--dry-run')).stdout)[0].split(' ');
  await start(1);
  const [moves, resumes] = await Promise.all([asOf('move', name, '--retime'), asOf('resume', '--workflow', name)]);
  await start(2);
  await api.publish(name, [{ id: 'wait', steps: [{ id: 'day', delay: '2 days' }] }, hooks.step('x', name)]);
  expect((await morrow('move', name, ...moves)).stdout).toBe('1 run moved.\n');
  expect((await morrow('resume', '--workflow', name, ...resumes)).stdout).toBe('1 run resumed.\n');
});

it.concurrent('sends each call once, by one version, when moves race the timer', async () => {
  const name = unique('move-race');
  const steps = (path: string) => [{ id: 'wait', delay: { until: '{{ event.data.at }}' } }, hooks.step('x', path)];
  await api.publish(name, steps(`${name}-1`));
  await api.send(range(250).map((n) => ({ type: name, data: { n, at: inSeconds(3 + n / 250) } })));
  await api.publish(name, [{ id: 'first', log: 'new' }, ...steps(`${name}-2`)]);
  for (let turn = 0; (await waitingRuns(name)).length > 0 || turn === 0; turn++)
    await move(name, { to: 2 - (turn % 2), retime: true });
  const hits = hooks.all(`${name}-1`, `${name}-2`);
  expect(hits.map(({ body }) => body.n).sort((a, b) => a - b)).toEqual(range(250));
  expect((await api.get(`/v1/stats?workflow=${name}`)).runs).toMatchObject({ completed: 250, waiting: 0, running: 0 });
});

it.concurrent('resumes a run once, as the same run and under the same webhook-id', async () => {
  const { name, id } = await failedRun();
  expect((await resume(id, { dryRun: true })).body).toMatchObject({
    count: 1,
    examples: [{ changes: ['Step x goes on.'] }],
  });
  const answers = await Promise.all(range(4).map(() => resume(id)));
  expect(answers.map(({ status }) => status).sort()).toEqual([200, 409, 409, 409]);
  const run = await untilRun(id, 'completed');
  expect(run.steps.map(({ attempts }) => attempts.map(({ number }) => number))).toEqual([[1], [1, 2], [1]]);
  const [first, ...rest] = hooks.hits(name);
  expect([rest, hooks.hits(`${name}-a`).length]).toMatchObject([[{ id: first.id, text: first.text }], 1]);
  expect(await api.list('/v1/runs', { workflow: name })).toMatchObject([{ id, notes: [{ code: 'resumed' }] }]);
  expect(await api.list('/v1/actions', { workflow: name, status: 'failed' })).toEqual([]);
  expect(await api.get(`/v1/stats?workflow=${name}`)).toMatchObject({
    started: 1,
    errors: 0,
    runs: { completed: 1, running: 0 },
  });
  expect((await resume(id)).body).toMatchObject({ code: 'not_resumable', errors: [{ code: 'no_errors' }] });
});

it.concurrent('mends by a move a call that is being retried at a wrong URL, under the same webhook-id', async () => {
  const name = unique('retried');
  hooks.script(`${name}-wrong`, 503);
  const steps = (path: string) => [hooks.step('x', path, { retry: { backoff: '1 hour' } })];
  await api.publish(name, steps(`${name}-wrong`));
  await api.send({ type: name, data: { n: 1 } });
  await api.untilWaits({ workflow: name });
  await api.publish(name, [{ id: 'first', log: 'new' }, ...steps(name)]);
  expect((await post(`/v1/workflows/${name}/migrate`, {})).body).toMatchObject({ count: 1 });
  await api.ok('POST', '/v1/waits/run-now', { workflow: name });
  expect(await api.untilEnded({ workflow: name })).toMatchObject([{ status: 'completed' }]);
  const [wrong, ...more] = hooks.hits(`${name}-wrong`);
  expect([more, hooks.hits(name)]).toMatchObject([[], [{ id: wrong.id }]]);
});

it.concurrent('quotes no credential when it refuses a resume', async () => {
  const name = unique('quoted');
  hooks.script(name, 400);
  await api.publish(name, [hooks.step('x', name)]);
  await api.send({ type: name, data: { password: 'correct-horse-battery' } });
  const [{ id }] = await api.untilEnded({ workflow: name });
  await api.publish(name, [{ ...hooks.step('x', name), notAfter: '{{ event.data.password }}' }]);
  const one = (await resume(id, { to: 'newest' })).body;
  const all = (await post('/v1/runs/resume', { workflow: name, to: 'newest' })).body;
  expect([one.errors[0].code, all.refused[0].code]).toEqual(['unreadable', 'unreadable']);
  expect(JSON.stringify([one, all])).not.toContain('correct-horse');
  expect(one.detail).toContain('***');
});

it.concurrent('mends a wrong URL by filter, also in a long loop', async () => {
  const name = unique('mend');
  hooks.script(`${name}-wrong`, ...range(62).map(() => 404));
  const steps = (path: string) => [
    { id: 'each', loop: 'event.data.items', steps: [hooks.step('x', path, {}, '{{ item }}')] },
  ];
  await api.publish(name, steps(`${name}-wrong`));
  await api.send([2, 60].map((count) => ({ type: name, data: { items: range(count) } })));
  const runs = await api.untilEnded({ workflow: name }, 2);
  await api.publish(name, [{ id: 'first', log: 'new' }, ...steps(name)]);
  expect((await post('/v1/runs/resume', {})).body.errors).toMatchObject([{ code: 'no_filter' }]);
  expect(await morrow('resume', '--workflow', name, '--to', 'newest')).toMatchObject({
    code: 0,
    stdout: '2 runs resumed.\n',
  });
  for (const { id } of runs) {
    const run = await untilRun(id, 'completed');
    expect(run.steps.filter((step) => step.id === 'x' && step.attempts.length === 2)).toHaveLength(
      run.event.data.items.length,
    );
  }
  const sent = (path: string) =>
    hooks
      .hits(path)
      .map(({ id, text }) => id + text)
      .sort();
  expect(sent(name)).toEqual(sent(`${name}-wrong`));
});

it.concurrent('obeys an event that was accepted just before', async () => {
  const undo = unique('undo');
  const { name, id } = await failedRun({ cancelOn: [{ event: undo, match: 'subject' }] });
  await api.send({ type: undo, subject: name });
  expect((await post('/v1/runs/resume', { workflow: name })).body).toMatchObject({
    count: 0,
    refused: [{ run: id, code: 'cancelled_by_event' }],
  });
  expect(told(await api.get(`/v1/runs/${id}`)).x).toBe('failed rejected');
});

it.concurrent.each(range(3))('sends once when a resume races a replay (%i)', async (turn) => {
  const { name, id } = await failedRun();
  await Promise.all([post(`/v1/actions/${id}.x/replay`), sleep(turn * 10).then(() => resume(id))]);
  await until('it is resumed', async () => (await resume(id)).body.errors?.[0].code === 'no_errors');
  expect([hooks.hits(name).length, hooks.hits(`${name}-b`).length]).toEqual([2, 1]);
});

it.concurrent('leaves no failed replay for a bulk replay to send again', async () => {
  const { name, id } = await failedRun();
  hooks.script(name, 400);
  await untilRun((await post(`/v1/actions/${id}.x/replay`)).body.run, 'completed_with_errors');
  expect((await resume(id)).status).toBe(200);
  await untilRun(id, 'completed');
  expect((await post('/v1/actions/replay', { workflow: name })).body.replayed).toBe(0);
});

it.concurrent('resumes a call', async () => {
  const key = unique('call');
  hooks.script(key, 400);
  const { run } = await api.ok('PUT', `/v1/later/${key}`, { delay: '1 ms', http: { url: hooks.url(key) } });
  await untilRun(run, 'completed_with_errors');
  await resume(run);
  await untilRun(run, 'completed');
  expect(await api.get(`/v1/later/${key}`)).toMatchObject({ run, status: 'completed' });
  expect(new Set(hooks.hits(key).map(({ id }) => id)).size).toBe(1);
});

it(
  'finishes a move and a resume that a crash cut off, when they are asked for again',
  () =>
    withOwnStack(
      async (stack) => {
        const { api } = stack;
        const [name, count] = [unique('crash'), 600];
        const wait = { id: 'wait', delay: '1 day' };
        await api.publish(name, [{ id: 'x', log: '{{ event.data.typo }}' }, wait]);
        await api.send(range(count).map(() => ({ type: name })));
        await until('all have failed', async () => (await api.get('/v1/stats')).errors === count);
        for (const log of ['two', 'three']) await api.publish(name, [{ id: 'x', log }, wait]);
        const on = async (version: number) =>
          (await api.get(`/v1/workflows/${name}`)).waitingRuns.find((each) => each.version === version)?.count;
        for (const [path, body, version] of [
          ['/v1/runs/resume', { workflow: name, to: 2 }, 2],
          [`/v1/workflows/${name}/migrate`, {}, 3],
        ] as const) {
          const asked = api.call('POST', path, body).catch(() => undefined);
          await until('a page is done', () => on(version), { everyMs: 5 });
          await stack.kill('SIGKILL');
          await asked;
          await stack.start();
          await until('all are done', async () => (await api.call('POST', path, body)).body.next === null);
          expect(await on(version)).toBe(count);
        }
        const runs = await api.list('/v1/runs', { limit: 1000 });
        expect(runs.map(({ notes }) => notes.map(({ code }) => code).join())).toEqual(
          range(count).map(() => 'resumed,migrated,migrated'),
        );
        expect(await api.get('/v1/stats')).toMatchObject({ started: count, errors: 0, runs: { waiting: count } });
      },
      { layout: [['ingest', 'resolver', 'timer', 'executor', 'log']] },
    ),
  300_000,
);
