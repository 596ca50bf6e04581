import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { allowsHost, Catalog, SIGNING_SECRET } from '@morrow/catalog';
import { Database } from '@morrow/database';
import { refusal, startIngest, withKey } from '../ingest.fixture.js';

let api, catalog;
beforeAll(async () => {
  api = await startIngest();
  catalog = api.get(Catalog);
});
afterAll(() => api.close());

const stored = async (table) => JSON.stringify(await api.get(Database).query(`select * from catalog.${table}`));
const delivery = () => catalog.delivery(api.get(Database), 'default');

describe('a key', () => {
  it('is shown once, stored hashed, and stops working when revoked', async () => {
    const { id, key, prefix } = await api.ok('POST', '/v1/keys', { name: 'shop', role: 'producer' });
    expect(await api.ok('GET', '/v1/me', undefined, withKey(key))).toEqual({
      workspace: 'default',
      role: 'producer',
      root: false,
      services: { email: false, kafka: false },
    });
    const listed = await api.call('GET', '/v1/keys');
    expect(listed.body.items).toMatchObject([{ id, name: 'shop', prefix }]);
    expect(listed.text + (await stored('keys'))).not.toContain(key.slice(prefix.length));
    await api.ok('DELETE', `/v1/keys/${id}`);
    expect((await api.call('GET', '/v1/me', undefined, withKey(key))).status).toBe(401);
  });

  it('opens only the routes of its role', async () => {
    const routes = {
      'POST /v1/events': 'producer admin',
      'GET /v1/workflows': 'viewer operator admin',
      'POST /v1/workflows/w/check': 'viewer operator admin',
      'GET /v1/workspace': 'viewer operator admin',
      'PUT /v1/workflows/w/enabled': 'operator admin',
      'PUT /v1/workflows/w/steps/s/enabled': 'operator admin',
      'PUT /v1/workflows/w': 'admin',
      'POST /v1/workflows/w/publish': 'admin',
      'POST /v1/workflows/w/test': 'admin',
      'DELETE /v1/workflows/w': 'admin',
      'PATCH /v1/workspace': 'admin',
      'GET /v1/workspace/signing-secret': 'admin',
      'PUT /v1/secrets/s': 'admin',
      'POST /v1/keys': 'admin',
      'GET /v1/workspaces': '',
    };
    for (const role of ['viewer', 'producer', 'operator', 'admin']) {
      const { key } = await api.ok('POST', '/v1/keys', { role });
      for (const [route, roles] of Object.entries(routes)) {
        const { status } = await api.call(...route.split(' '), undefined, withKey(key));
        expect([role, route, status < 500 && status !== 403]).toEqual([role, route, roles.includes(role)]);
      }
    }
  });
});

describe('a secret', () => {
  it('can be read only by decrypting it', async () => {
    const put = await api.call('PUT', '/v1/secrets/crm', {
      value: 'Bearer hunter2\n',
      hosts: ['API.example.com.', '*.bücher.example', '[0::1]'],
    });
    expect(put.body.hosts).toEqual(['api.example.com', '*.xn--bcher-kva.example', '::1']);
    const seen = [put, await api.call('GET', '/v1/secrets'), await api.call('GET', '/v1/secrets/crm')];
    expect(seen.map(({ status }) => status)).toEqual([200, 200, 200]);
    expect(seen.map(({ text }) => text).join() + (await stored('secrets'))).not.toContain('hunter2');

    const secret = (await delivery()).secrets.get('crm');
    expect(catalog.vault.decrypt('default', 'crm', secret.sealed)).toBe('Bearer hunter2');
    const allows = (host) => allowsHost(secret, new URL(`https://${host}`).hostname);
    expect(['api.example.com', 'a.bücher.example', '[::1]'].filter(allows)).toHaveLength(3);
    expect(['example.com', 'x.api.example.com', 'bücher.example', 'api.example.com.test'].filter(allows)).toEqual([]);

    await api.ok('DELETE', '/v1/secrets/crm');
    expect((await delivery()).secrets.size).toBe(0);
  });

  const hosts = ['api.example.com'];
  const basic = { username: 'me', password: 'hunter2' };
  const oauth2 = { tokenUrl: 'https://id.example.com/token', clientId: 'me', clientSecret: 'hunter2', scope: 'a b' };

  it.each(Object.entries({ basic, oauth2 }))('may be a %s login, of which only the kind shows', async (kind, login) => {
    const pasted = Object.fromEntries(Object.entries(login).map(([key, text]) => [key, ` ${text}\n`]));
    const put = await api.ok('PUT', '/v1/secrets/login', { [kind]: pasted, hosts });
    expect(put).toEqual({ name: 'login', kind, hosts, savedAt: expect.any(String) });
    expect(await stored('secrets')).not.toContain('hunter2');
    const secret = (await delivery()).secrets.get('login');
    expect([secret.kind, JSON.parse(catalog.vault.decrypt('default', 'login', secret.sealed))]).toEqual([kind, login]);
    expect(await api.ok('PUT', '/v1/secrets/login', { value: 'x' })).toMatchObject({ kind: 'value', hosts: [] });
  });

  it.each([
    [{ hosts }, 'value required'],
    [{ value: 'x', basic, hosts }, 'basic invalid_value'],
    [{ basic }, 'hosts required'],
    [{ oauth2, hosts: [] }, 'hosts invalid_value'],
    [{ basic: { username: 'a:b', password: 'c' }, hosts }, 'basic.username invalid_value'],
    [{ basic: { username: '', password: '' }, hosts }, 'basic invalid_value'],
    [{ oauth2: { ...oauth2, tokenUrl: 'id.example.com:443/token' }, hosts }, 'oauth2.tokenUrl invalid_value'],
    [{ oauth2: { ...oauth2, tokenUrl: 'https://me:hunter2@id.example.com' }, hosts }, 'oauth2.tokenUrl invalid_value'],
    [{ oauth2: { ...oauth2, clientSecret: undefined }, hosts }, 'oauth2.clientSecret required'],
  ])('is refused as %j', async (body, error) => {
    const answer = await api.call('PUT', '/v1/secrets/s', body);
    expect(refusal(answer)).toEqual([422, error]);
    expect(answer.text).not.toContain('hunter2');
  });

  it.each(['*', '*.com', 'https://example.com', 'example.com:8443', 'example.com/a', ''])(
    'is not bound to %j',
    async (host) => {
      expect(refusal(await api.call('PUT', '/v1/secrets/s', { value: 'x', hosts: [host] }))).toEqual([
        422,
        'hosts[0] invalid_value',
      ]);
    },
  );
});

describe('the signing secret', () => {
  it('signs beside its successor for a day, unless ended at once', async () => {
    const { secret: old } = await api.ok('GET', '/v1/workspace/signing-secret');
    expect(old).toMatch(/^whsec_.{44}$/);
    expect(await stored('workspaces')).not.toContain(old.slice(6));

    const { secret, previousSignsUntil } = await api.ok('POST', '/v1/workspace/signing-secret/rotate');
    const until = Date.parse(previousSignsUntil);
    expect((until - Date.now()) / 3_600_000).toBeCloseTo(24, 1);
    const { workspace } = await delivery();
    const signing = async () =>
      (await delivery()).signingSecrets.map((each) => [
        catalog.vault.decrypt(workspace, SIGNING_SECRET, each.sealed),
        each.until,
      ]);
    expect(await signing()).toEqual([
      [secret, undefined],
      [old, until],
    ]);

    const third = await api.ok('POST', '/v1/workspace/signing-secret/rotate', { keepPrevious: false });
    expect(await signing()).toEqual([[third.secret, undefined]]);
  });
});
