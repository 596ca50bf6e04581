import { afterAll, beforeAll, beforeEach, describe, expect, it } from '@jest/globals';
import { Catalog } from '@morrow/catalog';
import { Database } from '@morrow/database';
import { refusal, startIngest, workflow } from '../ingest.fixture.js';

const YAML = { 'content-type': 'application/yaml' };
const source = (name) =>
  `# Asks for a review.\nname: ${name}\ntrigger: { event: paid }\nsteps:\n  - id: q # a week\n    later: { for: 7 days }\n    steps:\n      - { id: ask, log: hi }\n`;
const mail = {
  steps: [{ id: 'mail', email: { from: 'a@example.com', to: 'b@example.com', subject: 'Hi', text: 'Hi' } }],
};

let api;
beforeAll(async () => {
  api = await startIngest();
});
afterAll(() => api.close());
beforeEach(() => api.take('commands'));

const live = async (name) => (await api.get(Catalog).latest()).get('default').workflows.get(name);

describe('a draft', () => {
  it('keeps its text, reads back as sentences, and is not live', async () => {
    await api.ok('PUT', '/v1/workflows/draft', source('draft'), YAML);
    expect(await api.ok('GET', '/v1/workflows/draft')).toMatchObject({
      version: null,
      triggerSentence: expect.stringContaining('paid'),
      published: null,
      unpublishedChanges: true,
      draft: {
        source: source('draft'),
        document: { trigger: { event: 'paid' } },
        steps: [
          { id: 'q', kind: 'later', sentence: expect.stringContaining('7 days'), enabled: true },
          { id: 'ask', parent: 'q' },
        ],
      },
    });
    expect(await live('draft')).toBeUndefined();
  });

  it('is refused with the line of its fault, and nothing is saved', async () => {
    const { status, body } = await api.call(
      'PUT',
      '/v1/workflows/bad',
      source('bad').replace('7 days', '7 dayz'),
      YAML,
    );
    expect([status, body.errors[0].path, body.errors[0].line]).toEqual([422, 'steps[0].later.for', 6]);
    expect(refusal(await api.call('PUT', '/v1/workflows/bad', workflow('other')))).toEqual([422, 'name name_mismatch']);
    expect((await api.call('PUT', '/v1/workflows/bad', `${source('bad')}#\0`)).status).toBe(422);
    expect((await api.call('PUT', '/v1/workflows/bad', source('bad') + '#'.repeat(256 * 1024))).status).toBe(413);
    expect((await api.call('GET', '/v1/workflows/bad')).status).toBe(404);
  });

  it('may use a service that is not set up, but cannot then be published', async () => {
    await api.ok('PUT', '/v1/workflows/mail', workflow('mail', mail));
    const { status, body } = await api.call('POST', '/v1/workflows/mail/publish');
    expect([status, body.detail]).toEqual([422, expect.stringContaining('SMTP_URL')]);
  });

  it('can be checked without being saved', async () => {
    const check = (text) => api.ok('POST', '/v1/workflows/checked/check', text);
    expect(await check(source('checked'))).toMatchObject({
      valid: true,
      errors: [],
      steps: [{ id: 'q' }, { id: 'ask' }],
    });
    expect(await check('name: [')).toMatchObject({ valid: false, errors: [{ line: 1 }], steps: [] });
    expect(await check(workflow('checked', mail))).toMatchObject({ valid: false, steps: [{ id: 'mail' }] });
    expect((await api.call('GET', '/v1/workflows/checked')).status).toBe(404);
  });
});

describe('publishing', () => {
  it('makes a version only when the document changed', async () => {
    await api.ok('PUT', '/v1/workflows/w', source('w'), YAML);
    const first = await api.ok('POST', '/v1/workflows/w/publish');
    expect(await api.take('commands')).toMatchObject([{ kind: 'sync-schedule', workspace: 'default', workflow: 'w' }]);

    const reordered = Object.fromEntries(Object.entries(first.draft.document).reverse());
    const same = await api.ok('PUT', '/v1/workflows/w?publish=true', reordered);
    expect(same).toMatchObject({ version: 1, publishedAt: first.publishedAt, unpublishedChanges: false });
    expect(await api.take('commands')).toEqual([]);

    await api.ok('PUT', '/v1/workflows/w', workflow('w'));
    expect((await live('w')).version).toBe(1);
    await api.ok('POST', '/v1/workflows/w/publish');
    expect(await live('w')).toMatchObject({ version: 2, enabledAt: Date.parse(first.publishedAt) });

    const page = await api.ok('GET', '/v1/workflows/w/versions?limit=1');
    const rest = await api.ok('GET', `/v1/workflows/w/versions?limit=1&cursor=${page.next}`);
    expect([page, rest]).toMatchObject([{ items: [{ version: 2 }] }, { items: [{ version: 1 }], next: null }]);
    expect((await api.ok('GET', '/v1/workflows/w/versions/1')).source).toBe(source('w'));
  });

  it('keeps long integers', async () => {
    await api.publish('long', { steps: [{ id: 'a', http: { url: 'https://example.com', body: { n: 2n ** 63n } } }] });
    expect((await api.call('GET', '/v1/workflows/long')).text).toContain('"body":{"n":9223372036854775808}');
  });

  it('goes on routing what older versions listen for', async () => {
    await api.publish('cart', { cancelOn: [{ event: 'refunded', match: 'subject' }] });
    await api.publish('cart');
    await api.ok('POST', '/v1/events', { type: 'refunded', subject: 'u1' });
    expect(await api.take('triggers')).toMatchObject([{ starts: [] }]);
  });

  it('lists workflows by name, a page at a time', async () => {
    for (const name of ['a-2', 'a-1', 'a-3']) await api.publish(name);
    const page = await api.ok('GET', '/v1/workflows?limit=2');
    const rest = await api.ok('GET', `/v1/workflows?limit=1&cursor=${page.next}`);
    expect([...page.items, ...rest.items]).toMatchObject(
      ['a-1', 'a-2', 'a-3'].map((name) => ({ name, version: 1, trigger: { event: name } })),
    );
  });
});

describe('switches', () => {
  it('outlast a new version', async () => {
    await api.publish('switched');
    await api.ok('PUT', '/v1/workflows/switched/enabled', { enabled: false });
    await api.ok('PUT', '/v1/workflows/switched/steps/note/enabled', { enabled: false });
    const detail = await api.publish('switched', { steps: [{ id: 'note', log: 'new' }] });
    expect(detail).toMatchObject({ enabled: false, published: { steps: [{ enabled: false }] } });
    expect([...(await live('switched')).disabledSteps]).toEqual(['note']);
    await api.ok('POST', '/v1/events', { type: 'switched' });
    expect(await api.take('triggers')).toEqual([]);

    await api.take('commands');
    await api.ok('PUT', '/v1/workflows/switched/enabled', { enabled: true });
    const [{ kind, at }] = await api.take('commands');
    expect([kind, at]).toEqual(['sync-schedule', (await live('switched')).enabledAt]);
  });

  it('reach a step that only an older version has, and no unknown one', async () => {
    await api.publish('older');
    await api.publish('older', { steps: [{ id: 'other', log: 'x' }] });
    expect((await api.ok('PUT', '/v1/workflows/older/steps/note/enabled', { enabled: false })).disabledSteps).toEqual([
      'note',
    ]);
    expect((await api.call('PUT', '/v1/workflows/older/steps/nope/enabled', { enabled: false })).status).toBe(404);
  });
});

describe('deleting', () => {
  it('cancels the runs, and a new workflow of the name starts afresh but numbers on', async () => {
    await api.publish('gone', { cancelOn: [{ event: 'x', match: 'subject' }] });
    await api.ok('PUT', '/v1/workflows/gone/enabled', { enabled: false });
    await api.take('commands');
    expect((await api.call('DELETE', '/v1/workflows/gone')).status).toBe(204);
    expect(await api.take('commands')).toMatchObject([
      { kind: 'sync-schedule' },
      { kind: 'cancel-runs', of: { workflow: 'gone' } },
    ]);
    expect(await live('gone')).toBeUndefined();
    expect((await api.call('DELETE', '/v1/workflows/gone')).status).toBe(404);
    expect((await api.get(Catalog).version(api.get(Database), 'default', 'gone', 1)).cancelOn).toHaveLength(1);

    await api.publish('gone');
    expect(await live('gone')).toMatchObject({ version: 2, firstVersion: 2, enabled: true, listensFor: [] });
    expect((await api.call('GET', '/v1/workflows/gone/versions/1')).status).toBe(404);
  });
});

describe('a test', () => {
  it("runs the draft with an event of its trigger's type, sending nothing", async () => {
    await api.ok('PUT', '/v1/workflows/tried', workflow('tried', mail));
    const { status, body } = await api.call('POST', '/v1/workflows/tried/test');
    expect(status).toBe(202);
    expect(await api.take('commands')).toMatchObject([
      { kind: 'test', run: body.run, send: false, event: { type: 'tried' } },
    ]);
    expect((await api.call('POST', '/v1/workflows/tried/test', { send: true })).status).toBe(422);
  });

  it('takes an unsaved document, one step and a sample', async () => {
    const event = { subject: 7, data: { n: 2n ** 63n } };
    await api.ok('POST', '/v1/workflows/unsaved/test', { document: source('unsaved'), step: 'ask', send: true, event });
    const [command] = await api.take('commands');
    expect(command).toMatchObject({
      step: 'ask',
      send: true,
      event: { subject: '7', data: '{"n":9223372036854775808}' },
    });
    expect(JSON.parse(command.document).name).toBe('unsaved');

    const refused = async (more) =>
      refusal(await api.call('POST', '/v1/workflows/unsaved/test', { document: workflow('unsaved'), ...more }));
    expect(await refused({ step: 'nope' })).toEqual([422, 'step unknown_step']);
    expect(await refused({ event: { order_id: 1 } })).toEqual([422, 'event.order_id unknown_key']);
  });
});
