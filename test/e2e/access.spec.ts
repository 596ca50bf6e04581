import { until } from '../stack/index.js';
import { useHooks } from './hooks.fixture.js';
import { api, deletePastBacklog, unique } from './stack.fixture.js';

const hooks = useHooks();

/** Who may call what, written from the manual. A route that is in no list fails the test. */
const ROUTES = {
  'nobody viewer producer scheduler operator admin root':
    'GET /health/live, GET /health/ready, GET /metrics, POST /hooks/{workspace}/{name}',
  'viewer producer scheduler operator admin root': 'GET /v1/me',
  'viewer scheduler operator admin root': 'GET /v1/later/{key}',
  'scheduler admin root': 'PUT /v1/later/{key}, DELETE /v1/later/{key}',
  'viewer operator admin root': `GET /v1/workflows, GET /v1/workflows/{name}, POST /v1/workflows/{name}/check,
    GET /v1/workflows/{name}/versions, GET /v1/workflows/{name}/versions/{version}, GET /v1/workspace, GET /v1/secrets,
    GET /v1/secrets/{name}, POST /v1/time/resolve, POST /v1/time/occurrences, POST /v1/simulations, GET /v1/waits,
    GET /v1/waits/forecast, GET /v1/subjects/{id}, GET /v1/schedules, GET /v1/schedules/{workflow}, GET /v1/queues,
    GET /v1/pauses, GET /v1/event-log, GET /v1/event-log/tail, GET /v1/event-log/unrouted, GET /v1/event-log/deliveries,
    GET /v1/subjects/{id}/erasure,
    GET /v1/runs, GET /v1/runs/{id}, GET /v1/actions, GET /v1/actions/{id}, GET /v1/dead-letters,
    GET /v1/dead-letters/{id}, GET /v1/stats, GET /v1/time/zone, GET /v1/time/zones, GET /v1/sources, GET /v1/sources/{name},
    POST /v1/sources/{name}/check, POST /v1/sources/{name}/test`,
  'producer scheduler admin root':
    'POST /v1/events, PUT /v1/subjects/{id}, PATCH /v1/subjects/{id}, DELETE /v1/subjects/{id}',
  'operator admin root': `PUT /v1/workflows/{name}/enabled, PUT /v1/workflows/{name}/steps/{id}/enabled,
    POST /v1/waits/{id}/cancel, POST /v1/waits/{id}/run-now, POST /v1/waits/{id}/reschedule, POST /v1/waits/cancel,
    POST /v1/waits/run-now, POST /v1/waits/reschedule, POST /v1/schedules/{workflow}/run-now,
    POST /v1/schedules/{workflow}/cancel, POST /v1/actions/{id}/replay, POST /v1/actions/replay,
    POST /v1/runs/{id}/resume, POST /v1/runs/resume, POST /v1/queues/reset,
    POST /v1/dead-letters/{id}/replay, POST /v1/dead-letters/replay, POST /v1/pauses, DELETE /v1/pauses/{id}`,
  'admin root': `PUT /v1/workflows/{name}, DELETE /v1/workflows/{name}, POST /v1/workflows/{name}/publish,
    POST /v1/workflows/{name}/migrate,
    POST /v1/workflows/{name}/test, PUT /v1/workspace, PATCH /v1/workspace, GET /v1/workspace/signing-secret,
    POST /v1/workspace/signing-secret/rotate, PUT /v1/secrets/{name}, DELETE /v1/secrets/{name}, GET /v1/keys,
    POST /v1/keys, DELETE /v1/keys/{id}, DELETE /v1/runs/{id}, DELETE /v1/runs, DELETE /v1/dead-letters/{id},
    PUT /v1/sources/{name}, DELETE /v1/sources/{name}, GET /v1/audit, POST /v1/backtests`,
  root: `GET /v1/workspaces, POST /v1/workspaces, GET /v1/workspaces/{name}, PATCH /v1/workspaces/{name},
    POST /v1/workspaces/rotate-key`,
};
const allowed = Object.fromEntries(
  Object.entries(ROUTES).flatMap(([roles, routes]) => routes.split(/,\s+/).map((route) => [route, roles])),
);

async function documentedRoutes(): Promise<string[]> {
  const { paths } = await api.get('/openapi.json');
  return Object.entries(paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => `${method.toUpperCase()} ${path}`),
  );
}

const ask = (caller, method: string, path: string, body?) =>
  method === 'DELETE' ? deletePastBacklog(caller, path, body) : caller.call(method, path, body);

async function newWorkspace() {
  return api.withKey((await api.ok('POST', '/v1/workspaces', { name: unique('access') })).key);
}

it.concurrent('opens every route to its roles and to no other, and always sends the security headers', async () => {
  const admin = await newWorkspace();
  const callers = { nobody: api.withKey(undefined), unknown: api.withKey(`${api.key}x`) };
  for (const role of ['viewer', 'producer', 'scheduler', 'operator']) {
    callers[role] = api.withKey((await admin.ok('POST', '/v1/keys', { role, name: role })).key);
  }
  Object.assign(callers, { admin, root: api });

  const found = {};
  for (const route of await documentedRoutes()) {
    const [method, path] = route.replace(/\{\w+\}/g, 'none').split(' ');
    // Other tests share the root key's workspace, and a body that cannot be read changes nothing in it.
    const body = method === 'GET' ? undefined : '{';
    const admitted = await Promise.all(
      Object.entries(callers).map(async ([role, caller]) => {
        const { status, headers } = await ask(caller, method, path, body);
        expect([route, status < 500, headers]).toMatchObject([
          route,
          true,
          {
            'content-security-policy': "default-src 'none'; frame-ancestors 'none'",
            'x-content-type-options': 'nosniff',
            'referrer-policy': 'no-referrer',
            'cache-control': 'no-store',
          },
        ]);
        expect(headers['access-control-allow-origin']).toBeUndefined();
        const refusal = role === 'nobody' || role === 'unknown' ? 401 : 403;
        return status === refusal ? [] : [role];
      }),
    );
    found[route] = admitted.flat().join(' ').replace('nobody unknown', 'nobody');
  }
  expect(found).toEqual(allowed);
});

it.concurrent('refuses, on every route, a query parameter or a field that it does not know', async () => {
  const admin = await newWorkspace();
  // The body of these is the caller's own data, and a check reports a fault as its answer.
  const open = [
    'PUT /v1/subjects/{id}',
    'PATCH /v1/subjects/{id}',
    'POST /v1/workflows/{name}/check',
    'POST /v1/sources/{name}/check',
  ];
  const valid = {
    'POST /v1/events': { type: 'none' },
    'POST /v1/waits/reschedule': {},
    'POST /v1/queues/reset': { name: 'none' },
    'POST /v1/dead-letters/replay': { source: 'none' },
    'PUT /v1/sources/{name}': { source: 'none' },
    'PUT /v1/workflows/{name}': { name: 'none', trigger: { event: 'none' }, steps: [{ id: 'a', log: 'x' }] },
  };
  const refusal = {
    status: 422,
    body: { errors: expect.arrayContaining([expect.objectContaining({ path: 'notKnown' })]) },
  };
  for (const route of (await documentedRoutes()).filter((each) => !each.includes('/hooks/'))) {
    const [method, path] = route
      .replace('{version}', '1')
      .replace(/\{\w+\}/g, 'none')
      .split(' ');
    const caller = path.startsWith('/v1/workspaces') ? api : admin;
    const needed = { 'DELETE /v1/runs': 'workflow=none', 'GET /v1/time/zone': 'name=UTC' }[route] ?? '';
    const body = method === 'GET' ? undefined : { ...valid[route], notKnown: true };
    expect([route, await caller.call(method, `${path}?${needed}&notKnown=true`, valid[route])]).toMatchObject([
      route,
      refusal,
    ]);
    if (!body || open.includes(route)) continue;
    expect([route, await caller.call(method, `${path}?${needed}`, body)]).toMatchObject([route, refusal]);
  }
});

it.concurrent.each(['producer', 'scheduler'])('shows a %s nothing of a subject that it changes', async (role) => {
  const writer = api.withKey((await api.ok('POST', '/v1/keys', { role })).key);
  const path = `/v1/subjects/${unique('private')}`;
  await api.ok('PUT', path, { email: 'ada@example.com', address: { city: 'Oslo' } });
  expect(await writer.ok('PATCH', path, {})).toEqual({});
  expect(await writer.ok('PATCH', path, { address: { zip: 1 } })).toEqual({ address: { zip: 1 } });
  expect(await api.ok('PATCH', path, {})).toEqual({ email: 'ada@example.com', address: { city: 'Oslo', zip: 1 } });
});

it.concurrent('lets a scheduler schedule, but neither use a secret nor learn which there are', async () => {
  const admin = await newWorkspace();
  await admin.ok('PUT', '/v1/secrets/TOKEN', { value: 'a-token-of-great-value', hosts: ['127.0.0.1'] });
  const scheduler = api.withKey((await admin.ok('POST', '/v1/keys', { role: 'scheduler' })).key);
  const put = (http: object) =>
    scheduler.call('PUT', '/v1/later/k', { delay: '9 days', http: { url: hooks.url('never'), ...http } });
  for (const secret of ['TOKEN', 'TOKEM']) {
    const used = { secret };
    for (const http of [
      { url: used },
      { headers: { a: used } },
      { body: { a: [{ b: used }] } },
      { form: { a: used } },
    ]) {
      const { status, text } = await put(http);
      expect([http, status, text]).toEqual([http, 403, expect.not.stringContaining('TOKEN')]);
    }
  }
  expect((await put({ body: { a: 1 } })).body).toMatchObject({ status: 'waiting' });
  expect(await scheduler.ok('DELETE', '/v1/later/k')).toMatchObject({ status: 'cancelled' });
});

it.concurrent.each(['/', '/?from=mail', '/docs'])(
  'lets %s be framed by nobody and run only its own scripts',
  async (path) => {
    const { status, headers } = await api.withKey(undefined).call('GET', path);
    expect([status, headers['x-content-type-options']]).toEqual([200, 'nosniff']);
    expect(headers['content-security-policy']).toMatch(/^default-src 'self';.*frame-ancestors 'none'/);
    expect(headers['content-security-policy']).not.toContain('script-src');
  },
);

it.concurrent('refuses a revoked key in every service within 5 seconds', async () => {
  const admin = await newWorkspace();
  const { id, key } = await admin.ok('POST', '/v1/keys', { role: 'viewer', name: 'brief' });
  const statuses = () =>
    Promise.all(
      ['workflows', 'waits', 'runs'].map(async (of) => (await api.withKey(key).call('GET', `/v1/${of}`)).status),
    );
  expect(await statuses()).toEqual([200, 200, 200]);
  await admin.ok('DELETE', `/v1/keys/${id}`);
  // A request is judged by when it was sent, so a slow machine cannot fail this.
  const limit = Date.now() + 5000;
  const last = await until('it is refused or the time is up', async () => {
    const [late, now] = [Date.now() > limit, await statuses()];
    return (late || now.every((status) => status === 401)) && now;
  });
  expect(last).toEqual([401, 401, 401]);
});

/** One of everything, under the name `mine` where it has a name. Gives the ids by the prefix of their routes. */
async function furnish(owner, hook: string) {
  await owner.ok('PUT', '/v1/secrets/mine', { value: 'a-token-of-great-value', hosts: ['127.0.0.1'] });
  await owner.ok('PUT', '/v1/sources/mine', { source: 'mine', webhook: { verify: 'token', secret: 'mine' } });
  await owner.ok('PATCH', '/v1/workspace', { vars: { mine: 1 } });
  await owner.ok('PUT', '/v1/subjects/mine', { a: 'x'.repeat(200_000) });
  await owner.ok('PUT', '/v1/later/mine', { delay: '9 days', http: { url: hooks.url(hook) } });
  const { id: key } = await owner.ok('POST', '/v1/keys', { role: 'viewer', name: 'mine' });
  hooks.script(hook, 400);
  const steps = [
    hooks.step('a', hook, { needs: [] }, 1),
    { id: 'mine', needs: [], delay: { for: '1 day', queue: 'mine' } },
  ];
  await owner.publish('mine', steps, { cancelOn: [{ event: 'stop', match: 'subject' }] });
  await owner.publish('mine-daily', [{ id: 'a', log: 'x' }], { trigger: { schedule: { cron: '0 0 29 2 *' } } });
  await owner.send([
    { id: 'mine', type: 'mine', subject: 'mine' },
    { type: 'morrow.subject.updated', subject: 'mine', data: { b: 'x'.repeat(200_000) } },
  ]);
  const first = (path: string, query = {}) => until(path, async () => (await owner.list(path, query))[0]);
  await first('/v1/schedules');
  await first('/v1/runs', { workflow: '$later' });
  const [wait] = await owner.untilWaits({ workflow: 'mine' });
  const [action, letter] = [await first('/v1/actions', { status: 'failed' }), await first('/v1/dead-letters')];
  return {
    ...{
      workflows: 'mine',
      secrets: 'mine',
      sources: 'mine',
      subjects: 'mine',
      later: 'mine',
      schedules: 'mine-daily',
      keys: key,
    },
    ...{ waits: wait.id, runs: wait.run, actions: action.id, 'dead-letters': letter.id },
  };
}

it.concurrent("neither shows nor changes another workspace's things, by id or in bulk", async () => {
  const [owner, other, hook] = [await newWorkspace(), await newWorkspace(), unique('owned')];
  const ids = await furnish(owner, hook);
  const routes = (await documentedRoutes()).filter((route) => /\/v1\/(?!workspaces)/.test(route));
  const pathOf = (route: string) =>
    route
      .split(' ')[1]
      .replace('{version}', '1')
      .replace('steps/{id}', 'steps/mine')
      .replace(/\{\w+\}/, () => encodeURIComponent(ids[route.split('/')[2]]));
  const reads = routes.filter((route) => route.startsWith('GET') && !/stats|forecast|time|erasure/.test(route));
  const everything = () => Promise.all(reads.map((route) => owner.get(pathOf(route))));
  const before = await everything();

  for (const route of reads.filter((read) => !read.includes('{'))) {
    const { text } = await other.call('GET', pathOf(route));
    expect([route, text]).toEqual([route, expect.not.stringMatching(new RegExp(Object.values(ids).join('|')))]);
  }
  expect(await other.get('/v1/waits/forecast')).toMatchObject({ waiting: 0 });
  expect(await other.get('/v1/stats?workflow=mine')).not.toEqual(await owner.get('/v1/stats?workflow=mine'));
  expect(await other.get('/v1/workspace/signing-secret')).not.toEqual(await owner.get('/v1/workspace/signing-secret'));

  // These make the caller's own thing of that name.
  const own = {
    'PUT /v1/workflows/{name}': { name: 'mine', trigger: { event: 'mine' }, steps: [{ id: 'a', log: 'x' }] },
    'POST /v1/workflows/{name}/check': {},
    'PUT /v1/secrets/{name}': { value: 'another-token', hosts: ['example.com'] },
    'PUT /v1/sources/{name}': { source: 'mine', webhook: { verify: 'github', secret: 'mine' } },
    'POST /v1/sources/{name}/check': {},
    'PUT /v1/subjects/{id}': {},
    'PATCH /v1/subjects/{id}': { a: null },
    'PUT /v1/later/{key}': { delay: '1 day', http: { url: hooks.url(hook) } },
  };
  const bodies = { enabled: { enabled: false }, reschedule: { for: '1 second' }, test: {} };
  const bodyFor = (route: string) =>
    route.includes('/sources/') && route.endsWith('/test') ? { body: {} } : bodies[route.split('/').at(-1)];
  const statuses = {};
  const byId = routes.filter((route) => route.includes('{') && !own[route]);
  for (const route of byId) {
    statuses[route] = (await ask(other, route.split(' ')[0], pathOf(route), bodyFor(route))).status;
  }
  // A wait that is not found is one that has ended, for all that its caller can tell.
  const absent = Object.fromEntries(byId.map((route) => [route, route.includes('/waits/') ? 409 : 404]));
  expect(statuses).toEqual({ ...absent, 'DELETE /v1/subjects/{id}': 204 });

  for (const filter of [{ all: true }, { run: ids.runs }, { workflow: 'mine' }, { subject: 'mine' }]) {
    for (const [verb, more] of Object.entries({ cancel: {}, 'run-now': {}, reschedule: { for: '1 second' } })) {
      expect(await other.ok('POST', `/v1/waits/${verb}`, { ...filter, ...more })).toEqual({ count: 0, next: null });
    }
  }
  expect(await other.list('/v1/waits', { run: ids.runs })).toEqual([]);
  expect(await other.list('/v1/runs', { event: 'mine' })).toEqual([]);
  expect(await other.ok('POST', '/v1/actions/replay', { workflow: 'mine' })).toMatchObject({ replayed: 0 });
  for (const [route, body] of Object.entries(own)) await other.ok(route.split(' ')[0], pathOf(route), body);
  await other.publish('mine', [{ id: 'a', delay: '1 day' }], { cancelOn: [{ event: 'stop', match: 'subject' }] });
  await other.send(['mine', 'stop'].map((type) => ({ id: type, type, subject: 'mine' })));
  await other.untilEnded({ workflow: 'mine' });
  for (const path of ['runs?workflow=mine', 'workflows/mine', 'subjects/mine', 'secrets/mine', 'later/mine']) {
    const { status } = await deletePastBacklog(other, `/v1/${path}`);
    expect([path, status < 300]).toEqual([path, true]);
  }
  await other.untilEnded({ workflow: '$later' });

  expect(await everything()).toEqual(before);
  expect(hooks.hits(hook)).toHaveLength(1);
});

it.concurrent('shares no queue, lock, throttle, overlap key or secret between workspaces', async () => {
  const hook = unique('apart');
  const spaces = [await newWorkspace(), await newWorkspace()];
  for (const [index, space] of spaces.entries()) {
    await space.ok('PUT', '/v1/secrets/TOKEN', { value: `the-token-of-${index}`, hosts: ['127.0.0.1'] });
    const http = { url: hooks.url(hook), headers: { 'x-token': { secret: 'TOKEN' } } };
    const steps = [
      { id: 'call', http, throttle: { key: 'same', limit: 1, per: '1 hour' } },
      { id: 'pause', delay: { for: '1 day', queue: 'same' } },
    ];
    await space.publish('same', [{ id: 'all', lock: 'same', steps }], { overlap: { policy: 'replace', key: 'same' } });
    await space.send({ id: 'same', type: 'same' });
    const [{ dueAt }] = await space.untilWaits({ step: 'pause' });
    expect(Date.parse(dueAt) - Date.now()).toBeLessThan(25 * 3_600_000);
  }
  expect(hooks.hits(hook).map(({ headers }) => headers['x-token'])).toEqual(['the-token-of-0', 'the-token-of-1']);
  for (const space of spaces) {
    expect(await space.list('/v1/queues')).toMatchObject([
      { kind: 'lock', depth: 1 },
      { kind: 'queue', depth: 1 },
    ]);
  }
});
