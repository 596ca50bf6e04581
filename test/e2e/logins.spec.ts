import { until } from '../stack/index.js';
import { useHooks } from './hooks.fixture.js';
import { api, unique } from './stack.fixture.js';

const hooks = useHooks();
const hosts = ['127.0.0.1'];
const echo = (status: number) => (hit) => ({ status, body: JSON.stringify({ saw: hit.headers.authorization }) });

it.concurrent('logs in by OAuth, fails with the cause, and replays once the secret is mended', async () => {
  const name = unique('oauth');
  const save = (clientSecret: string) =>
    api.ok('PUT', `/v1/secrets/${name}`, {
      oauth2: { tokenUrl: hooks.url(`${name}-token`), clientId: 'id', clientSecret },
      hosts,
    });
  const issue = ({ headers }) =>
    headers.authorization === `Basic ${btoa('id:hush-right')}`
      ? { body: JSON.stringify({ access_token: 'hush-token', expires_in: '3600' }) }
      : { status: 401, body: '{"error":"invalid_client","error_description":"Not hush-wrong"}' };
  hooks.script(`${name}-token`, ...Array(9).fill(issue));
  hooks.script(name, echo(200));
  await save('hush-wrong');
  await api.publish(name, [{ id: 'call', http: { url: hooks.url(name), auth: { secret: name } } }]);
  await api.send({ type: name });
  const [failed] = await api.untilEnded({ workflow: name });
  expect(failed.steps).toMatchObject([
    {
      status: 'failed',
      notes: [{ code: 'login_failed', message: expect.stringContaining('401 invalid_client: Not ***') }],
      attempts: [{ request: { auth: { secret: name } } }],
    },
  ]);

  await save('hush-right');
  const { run } = await api.ok('POST', `/v1/actions/${failed.steps[0].action}/replay`);
  const replay = await until('the replay has ended', async () => {
    const { body } = await api.call('GET', `/v1/runs/${run}`);
    return body.endedAt && body;
  });
  expect(hooks.hits(name)).toMatchObject([
    { id: failed.steps[0].attempts[0].webhookId, headers: { authorization: 'Bearer hush-token' } },
  ]);
  expect(replay.steps[0].attempts[0].answer.body).toEqual({ saw: 'Bearer ***' });
  expect(JSON.stringify([failed, replay])).not.toContain('hush');
});

it.concurrent('logs in by Basic in a call for later, which only an admin may ask for', async () => {
  const name = unique('basic');
  hooks.script(name, echo(200));
  await api.ok('PUT', `/v1/secrets/${name}`, { basic: { username: 'me', password: 'hush' }, hosts });
  const call = (secret: string) => ({ delay: '1 second', http: { url: hooks.url(name), auth: { secret } } });
  const scheduler = api.withKey((await api.ok('POST', '/v1/keys', { role: 'scheduler' })).key);
  for (const secret of [name, 'MISSING'])
    expect((await scheduler.call('PUT', `/v1/later/${name}`, call(secret))).status).toBe(403);
  expect((await api.call('PUT', `/v1/later/${name}`, call('MISSING'))).body.errors).toMatchObject([
    { path: 'http.auth', code: 'unknown_secret' },
  ]);

  await expect(api.publish(name, [{ id: 'a', http: { url: { secret: name } } }])).rejects.toThrow('secret_kind');

  const { run } = await api.ok('PUT', `/v1/later/${name}`, call(name));
  expect(await hooks.until(name)).toMatchObject([{ headers: { authorization: `Basic ${btoa('me:hush')}` } }]);
  const attempt = await until('it is logged', async () => (await api.get(`/v1/runs/${run}`)).steps.at(-1)?.attempts[0]);
  expect(attempt).toMatchObject({ request: { auth: { secret: name } }, answer: { body: { saw: '***' } } });
});
