import { verifyWebhook } from '@morrow/client';
import { runMorrow } from '../stack/index.js';
import { useHooks } from './hooks.fixture.js';
import { mode, unique, withOwnStack } from './stack.fixture.js';

const hooks = useHooks();

/** One key, as 0.1.0 would take it. */
const OLD = 'a phrase, with a comma and some spaces in it';
const NEW = 'n'.repeat(40);

const options = { env: { MORROW_ENCRYPTION_KEY: OLD }, layout: [['ingest'], ['resolver', 'timer', 'executor', 'log']] };

it('changes the encryption key while Morrow runs, whichever process gets it first', () =>
  withOwnStack(async (stack) => {
    const { api } = stack;
    const hook = unique('rotation');
    async function restart(morrow, key: string) {
      await morrow.kill('SIGTERM');
      morrow.options.env.MORROW_ENCRYPTION_KEY = key;
      await morrow.start();
    }
    const rotate = (env: object = { MORROW_URL: stack.url, MORROW_API_KEY: stack.key }) =>
      runMorrow(['rotate-key'], { env });
    async function sends(own, value: string) {
      const count = hooks.hits(hook).length + 1;
      await own.send({ type: 'w' });
      await hooks.until(hook, count);
      const { headers, text } = hooks.hits(hook).at(-1);
      expect(headers.token).toBe(value);
      await verifyWebhook({ secret: (await own.get('/v1/workspace/signing-secret')).secret, headers, body: text });
    }
    async function setUp(own, value: string) {
      await own.ok('PUT', '/v1/secrets/S', { value, hosts: ['127.0.0.1'] });
      await own.publish('w', [
        { id: 'a', http: { url: hooks.url(hook), headers: { token: { secret: 'S' } }, body: {} } },
      ]);
    }
    await setUp(api, 'from before');
    await api.ok('POST', '/v1/workspace/signing-secret/rotate');
    const { etag } = (await api.call('GET', '/v1/secrets/S')).headers;
    expect((await rotate()).stdout).toContain('only one key');

    const [ingest, other] = stack.processes;
    await expect(restart(ingest, NEW)).rejects.toThrow(/lacks the key .* workspace "default"/);
    await restart(ingest, `${NEW},${OLD}`);
    const acme = api.withKey((await api.ok('POST', '/v1/workspaces', { name: 'acme' })).key);
    await setUp(acme, 'from between');
    await sends(acme, 'from between');
    if (mode === 'cluster') {
      expect(await rotate()).toMatchObject({ code: 1, stderr: expect.stringContaining('Not every process') });
      await restart(other, `${NEW}, ${OLD}`);
    }

    // Where there is a server, the command can also work on its database.
    const direct = mode === 'cluster' ? { ...stack.env, MORROW_ENCRYPTION_KEY: `${NEW},${OLD}` } : undefined;
    expect((await rotate(direct)).stdout).toMatch(/^Encrypted 5 secrets again.* the old key can go/);
    expect((await rotate()).stdout).toMatch(/^Encrypted 0 secrets/);
    await sends(api, 'from before');
    expect(await api.list('/v1/audit', { action: 'encryption-key' })).toMatchObject([{ key: 'root', count: 5 }]);

    await Promise.all(stack.processes.map((morrow) => restart(morrow, NEW)));
    await sends(api, 'from before');
    await sends(acme, 'from between');
    expect((await api.call('GET', '/v1/secrets/S')).headers.etag).toBe(etag);
  }, options));
