import { runMorrow, until } from '../stack/index.js';
import { range, useHooks } from './hooks.fixture.js';
import { api, deletePastBacklog, shared, unique } from './stack.fixture.js';

const hooks = useHooks();

/** The traffic of the workspace's own programs, which the log accounts for. */
const TRAFFIC = /^\/(v1\/events|hooks\/|v1\/subjects\/|v1\/later\/)/;
const CHANGES_NOTHING =
  /^\/v1\/(time\/|simulations|backtests|(workflows|sources)\/\{name\}\/check|sources\/\{name\}\/test)/;

async function newWorkspace() {
  const name = unique('audit');
  const own = api.withKey((await api.ok('POST', '/v1/workspaces', { name })).key);
  let seen = 1;
  /** The entries since the last call, oldest first. */
  async function news() {
    const entries = (await own.list('/v1/audit')).reverse().slice(seen);
    seen += entries.length;
    return entries;
  }
  /** A request that must leave just this entry. */
  async function leaves(route: string, body, entry: object) {
    const [method, path] = route.split(' ');
    const answer = await (method === 'DELETE' ? deletePastBacklog(own, path) : own.call(method, path, body));
    expect([route, answer.status < 300 || answer.text, await news()]).toMatchObject([
      route,
      true,
      [{ key: 'First admin key', ...entry }],
    ]);
    return answer.body;
  }
  return { name, own, news, leaves };
}

it('audits every route that changes something', async () => {
  const { paths } = await api.get('/openapi.json');
  const forgotten = Object.entries(paths).flatMap(([path, operations]) =>
    Object.entries(operations)
      .filter(
        ([method, route]) =>
          method !== 'get' && !route['x-audit'] && !TRAFFIC.test(path) && !CHANGES_NOTHING.test(path),
      )
      .map(([method]) => `${method} ${path}`),
  );
  expect(forgotten).toEqual([]);
});

it.concurrent('records changes to the set-up, without any value, and nothing that is refused', async () => {
  const { name, own, news, leaves } = await newWorkspace();
  const flow = { name: 'w', trigger: { event: 'w' }, steps: [{ id: 'a', log: 'x' }] };
  await leaves('PUT /v1/workflows/w', flow, { action: 'workflow.save', target: 'w' });
  await leaves(
    'POST /v1/workflows/w/publish',
    {},
    { action: 'workflow.publish', details: { version: 1, isNew: true } },
  );
  await leaves('PUT /v1/workflows/w?publish=true', flow, { action: 'workflow.publish', details: { isNew: false } });
  const off = { enabled: false };
  await leaves('PUT /v1/workflows/w/enabled', off, { action: 'workflow.switch', details: off });
  await leaves('PUT /v1/workflows/w/steps/a/enabled', off, { target: 'w', details: { step: 'a', ...off } });
  const { run } = await leaves('POST /v1/workflows/w/test', {}, { action: 'workflow.test', details: { send: false } });
  expect(await own.untilEnded({ workflow: 'w' })).toMatchObject([{ id: run }]);
  await leaves('DELETE /v1/workflows/w', undefined, { action: 'workflow.delete' });

  const changed = ['timezone', 'vars.token'];
  await leaves('PATCH /v1/workspace', { timezone: 'Asia/Tokyo', vars: { token: 'hush' } }, { details: { changed } });
  await leaves('PUT /v1/workspace', {}, { action: 'settings.save', details: { changed } });
  const login = { basic: { username: 'hush', password: 'hush-hush' }, hosts: ['shop.example'] };
  await leaves('PUT /v1/secrets/S', login, { action: 'secret.save', target: 'S', details: { hosts: login.hosts } });
  await leaves('PUT /v1/secrets/S', { value: 'hush' }, { action: 'secret.save' });
  await leaves(
    'PUT /v1/sources/s',
    { source: 's', webhook: { verify: 'token', secret: 'S' }, event: { type: 't' } },
    { action: 'source.save' },
  );
  await leaves('DELETE /v1/sources/s', undefined, { action: 'source.delete', target: 's' });
  await leaves('DELETE /v1/secrets/S', undefined, { action: 'secret.delete' });
  const { secret } = await leaves('POST /v1/workspace/signing-secret/rotate', {}, { action: 'signing-secret.rotate' });
  const { id, key } = await leaves('POST /v1/keys', { role: 'admin', name: 'ci' }, { action: 'key.create' });
  await api.withKey(key).ok('DELETE', `/v1/keys/${id}`);
  expect(await news()).toMatchObject([{ action: 'key.revoke', key: 'ci', keyId: id, target: id, workspace: name }]);

  for (const [method, path, body, headers] of [
    ['PUT', '/v1/workflows/w', { ...flow, steps: 1 }],
    ['PUT', '/v1/workflows/w', flow, { 'if-match': '*' }],
    ['PATCH', '/v1/workspace', { timezone: 'Mars/Olympus' }],
    ['DELETE', '/v1/secrets/S'],
    ['POST', `/v1/waits/${run}:a/cancel`],
    ['POST', '/v1/schedules/w/cancel'],
  ]) {
    expect(`${path} ${(await own.call(method, path, body, headers)).status}`).toMatch(/ 4\d\d$/);
  }
  await own.send({ type: 'w' });
  await own.ok('PUT', '/v1/subjects/u', { a: 1 });
  await own.ok('PUT', '/v1/later/k', { delay: '9 days', http: { url: hooks.url('never') } });
  await own.ok('POST', '/v1/waits/cancel', { workflow: 'none' });
  expect(await news()).toEqual([]);
  const { text } = await own.call('GET', '/v1/audit');
  expect(['hush', secret, key, own.key].filter((value) => text.includes(value))).toEqual([]);
});

it.concurrent('counts what is done to waits, page by page, and outlasts the clearing of the log', async () => {
  const { own, news, leaves } = await newWorkspace();
  await own.publish('w', [{ id: 'a', delay: '9 days', log: 'x' }]);
  await own.send(range(263).map((n) => ({ type: 'w', subject: `u${n}` })));
  const [first, second, third, fourth] = await own.untilWaits({ workflow: 'w' }, 263);
  await news();
  await leaves(`POST /v1/waits/${first.id}/cancel`, {}, { action: 'wait.cancel', target: first.id });
  await leaves(`POST /v1/waits/${second.id}/run-now`, {}, { action: 'wait.run-now' });
  await leaves(`POST /v1/waits/${third.id}/reschedule`, { for: '8 days' }, { details: { for: '8 days' } });
  await leaves(`DELETE /v1/runs/${fourth.run}`, undefined, { action: 'run.delete', target: fourth.run });
  const filter = { workflow: 'w', dueAfter: '2020-01-01T00:00:00Z' };
  await leaves(
    'POST /v1/waits/reschedule',
    { ...filter, for: '7 days' },
    { action: 'wait.reschedule', filter, count: 260 },
  );
  await leaves('POST /v1/waits/run-now', { subject: third.subject }, { action: 'wait.run-now', count: 1 });
  await leaves('POST /v1/waits/cancel', { all: true }, { action: 'wait.cancel', filter: { all: true }, count: 259 });
  await own.untilEnded({ workflow: 'w', subject: third.subject });
  await deletePastBacklog(own, '/v1/runs?workflow=w');
  await until('the runs are counted', async () => {
    const entries = (await own.list('/v1/audit', { action: 'run.delete' })).filter(
      (entry) => entry.filter?.workflow === 'w',
    );
    return entries.reduce((sum, { count = 0 }) => sum + count, 0) === 262;
  });
  expect(await own.list('/v1/audit', { action: 'wait', limit: 2 })).toHaveLength(6);
});

it.concurrent('records schedules, replays and dead letters', async () => {
  const { name, own, news, leaves } = await newWorkspace();
  const hook = unique('audit');
  hooks.script(hook, 400, 400);
  await own.publish('w', [hooks.step('a', hook, {}, 1)]);
  await own.publish('s', [{ id: 'a', log: 'x' }], { trigger: { schedule: { cron: '0 0 1 1 *' } } });
  await own.send([{ type: 'w' }, { type: 'w' }]);
  await own.untilEnded({ workflow: 'w' }, 2);
  const [action] = await own.list('/v1/actions', { workflow: 'w' });
  await own.ok('PUT', '/v1/secrets/S', { value: 'token' });
  const save = (type: string) =>
    own.ok('PUT', '/v1/sources/s', { source: 's', webhook: { verify: 'token', secret: 'S' }, event: { type } });
  await save('{{ body.kind }}');
  for (const n of range(4)) await api.withKey('token').ok('POST', `/hooks/${name}/s`, { n });
  const letters = await until('four dead letters', async () => {
    const found = await own.list('/v1/dead-letters');
    return found.length === 4 && found;
  });
  await news();
  expect((await own.call('POST', `/v1/dead-letters/${letters[0].id}/replay`)).status).toBe(409);
  expect(await news()).toEqual([]);
  await save('mended');
  await news();

  await leaves('POST /v1/schedules/s/run-now', {}, { action: 'schedule.run-now', target: 's' });
  await leaves('POST /v1/schedules/s/cancel', {}, { action: 'schedule.cancel' });
  await leaves(`POST /v1/actions/${action.id}/replay`, {}, { action: 'action.replay', target: action.id });
  await leaves('POST /v1/actions/replay', { workflow: 'w' }, { filter: { workflow: 'w' }, count: 1 });
  await leaves(
    `POST /v1/dead-letters/${letters[0].id}/replay`,
    {},
    { action: 'dead-letter.replay', target: letters[0].id },
  );
  await leaves(`DELETE /v1/dead-letters/${letters[1].id}`, undefined, { action: 'dead-letter.delete' });
  await leaves('POST /v1/dead-letters/replay', { source: 's' }, { filter: { source: 's' }, count: 2 });
  await hooks.until(hook, 4);
});

it.concurrent("shows the root key's changes to it and to the workspace's admins, and to nobody else", async () => {
  const { name, own } = await newWorkspace();
  await api.ok('PATCH', `/v1/workspaces/${name}`, { waitingRuns: 5 });
  const made = await api.ok('POST', '/v1/keys', { role: 'admin', name: 'root', workspace: name });
  await api.withKey(made.key).ok('PUT', '/v1/secrets/S', { value: 'x' });
  const entries = await own.list('/v1/audit');
  expect(entries).toMatchObject([
    { action: 'secret.save', key: 'root', keyId: made.id },
    { action: 'key.create', key: 'root', keyId: 'root', target: made.id },
    { action: 'workspace.allow', keyId: 'root', target: name, details: { waitingRuns: 5 } },
    { action: 'workspace.create', keyId: 'root', target: name },
  ]);
  const ours = async (caller) =>
    (await caller.list('/v1/audit', { from: entries[3].at })).filter(({ workspace }) => workspace === name);
  expect(await ours(api)).toEqual(entries.slice(1));
  expect(await ours(api.withKey((await api.ok('POST', '/v1/keys', { role: 'admin' })).key))).toEqual([]);

  expect(await own.list('/v1/audit', { key: made.id })).toEqual([entries[0]]);
  const [from, to] = [entries[2].at, entries[0].at];
  expect(await own.list('/v1/audit', { from, to, limit: 1 })).toEqual(entries.slice(1, 3));
  const env = { MORROW_URL: shared.url, MORROW_API_KEY: own.key };
  const { stdout } = await runMorrow(['audit', '--action', 'secret'], { env });
  expect(stdout.split('\n')).toEqual([
    expect.stringMatching(/^AT/),
    expect.stringContaining(`root (${made.id})  secret.save`),
    '',
  ]);
});
