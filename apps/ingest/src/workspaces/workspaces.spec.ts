import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { Catalog } from '@morrow/catalog';
import { refusal, startIngest, withKey, workflow } from '../ingest.fixture.js';

let api;
beforeAll(async () => {
  api = await startIngest({ SMTP_URL: 'smtp://127.0.0.1:1' });
});
afterAll(() => api.close());

describe('settings', () => {
  it('keep a calendar that a schedule needs while it is on', async () => {
    const schedule = { every: 'day', calendar: 'office', dayOff: 'skip' };
    await api.ok('PUT', '/v1/workspace', { calendars: { office: {} } });
    await api.ok('PUT', '/v1/workflows/daily', {
      name: 'daily',
      trigger: { schedule },
      steps: [{ id: 'a', log: 'a' }],
    });
    await api.ok('POST', '/v1/workflows/daily/publish');
    expect(await api.call('PUT', '/v1/workspace', {})).toMatchObject({
      status: 422,
      body: { code: 'bad_schedule', detail: expect.stringMatching(/"daily".*no calendar named "office"/) },
    });
    await api.ok('DELETE', '/v1/workflows/daily');
    await api.ok('PUT', '/v1/workspace', {});
  });

  it('are merged by PATCH and replaced by PUT, and what was read can be put back', async () => {
    await api.ok('PUT', '/v1/workspace', { timezone: 'Europe/Berlin', dateOrder: 'dmy', vars: { a: 1, b: 2 } });
    const patched = await api.ok('PATCH', '/v1/workspace', {
      dateOrder: null,
      vars: { b: null, c: 3 },
      synonyms: { tea: '4pm' },
    });
    expect(patched).toEqual({
      name: 'default',
      timezone: 'Europe/Berlin',
      synonyms: { tea: '4pm' },
      calendars: {},
      vars: { a: 1, c: 3 },
    });
    expect(await api.ok('PUT', '/v1/workspace', await api.ok('GET', '/v1/workspace'))).toEqual(patched);
    expect((await api.get(Catalog).latest()).get('default')).toMatchObject({
      settings: { timezone: 'Europe/Berlin' },
      vars: { c: 3 },
    });
    expect(await api.ok('PUT', '/v1/workspace', {})).toEqual({
      name: 'default',
      timezone: 'UTC',
      synonyms: {},
      calendars: {},
      vars: {},
    });
  });

  it('keep awkward vars', async () => {
    const vars = String.raw`{"__proto__":{"n":9223372036854775807},"nul":"\u0000\ud800"}`;
    await api.ok('PATCH', '/v1/workspace', `{"vars":${vars}}`);
    expect((await api.call('GET', '/v1/workspace')).text).toContain(vars);
  });

  it.each([
    [{ timezone: 'Mars/Olympus' }, 'timezone'],
    [{ timeZone: 'UTC' }, 'timeZone'],
    [{ name: 'other' }, 'name'],
    [{ vars: [] }, 'vars'],
    [{ synonyms: { tea: ['4pm'] } }, 'synonyms.tea'],
    [{ calendars: { uk: { holidays: ['2027-02-30'] } } }, 'calendars.uk'],
  ])('refuse %j', async (change, path) => {
    expect(refusal(await api.call('PATCH', '/v1/workspace', change))).toEqual([422, expect.stringContaining(path)]);
  });

  it('cannot be grown past their limit a piece at a time', async () => {
    const piece = 'x'.repeat(200 * 1024);
    await api.ok('PATCH', '/v1/workspace', { vars: { a: piece } });
    expect((await api.call('PATCH', '/v1/workspace', { vars: { b: piece } })).status).toBe(413);
  });

  it('move the schedules when the zone changes', async () => {
    await api.publish('daily', { trigger: { schedule: { every: 'day', at: '09:00' } } });
    await api.publish('on-event');
    await api.take('commands');
    await api.ok('PATCH', '/v1/workspace', { vars: null });
    await api.ok('PATCH', '/v1/workspace', { timezone: 'Asia/Tokyo' });
    expect(await api.take('commands')).toMatchObject([{ kind: 'sync-schedule', workflow: 'daily' }]);
  });
});

describe('a new workspace', () => {
  let acme;
  beforeAll(async () => {
    acme = withKey((await api.ok('POST', '/v1/workspaces', { name: 'acme' })).key);
  });

  it('is listed, and its name is taken', async () => {
    expect((await api.ok('GET', '/v1/workspaces')).items).toMatchObject([
      { name: 'acme', kafkaTopics: [], mailSenders: [] },
      { name: 'default', kafkaTopics: ['*'], mailSenders: ['*'] },
    ]);
    expect((await api.call('POST', '/v1/workspaces', { name: 'acme' })).status).toBe(409);
    expect((await api.call('POST', '/v1/workspaces', { name: 'a.b' })).status).toBe(422);
  });

  it('sees and starts nothing of another', async () => {
    await api.publish('private');
    await api.ok('PUT', '/v1/secrets/token', { value: 'x', hosts: ['example.com'] });
    const { id } = await api.ok('POST', '/v1/keys', { role: 'viewer' });
    for (const path of ['/v1/workflows/private', '/v1/secrets/token', `/v1/keys/${id}`]) {
      expect((await api.call('DELETE', path, undefined, acme)).status).toBe(404);
    }
    expect((await api.ok('GET', '/v1/workflows', undefined, acme)).items).toEqual([]);
    expect((await api.call('POST', '/v1/keys', { role: 'admin', workspace: 'default' }, acme)).status).toBe(403);
    await api.ok('POST', '/v1/events', { type: 'private' }, acme);
    expect(await api.take('triggers')).toEqual([]);
  });

  it('may send mail only once the root key allows it', async () => {
    const steps = [{ id: 'mail', email: { from: 'a@acme.example', to: 'b@example.com', subject: 'Hi', text: 'Hi' } }];
    const publish = (headers?) =>
      api.call('PUT', '/v1/workflows/mail?publish=true', workflow('mail', { steps }), headers);
    const allowed = { mailSenders: ['@Acme.example'] };
    expect([(await publish()).status, (await publish(acme)).status]).toEqual([200, 422]);
    expect((await api.call('PATCH', '/v1/workspaces/acme', allowed, acme)).status).toBe(403);
    await api.ok('PATCH', '/v1/workspaces/acme', allowed);
    expect((await publish(acme)).status).toBe(200);
  });
});
