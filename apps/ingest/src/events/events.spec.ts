import { afterAll, afterEach, beforeAll, describe, expect, it, jest } from '@jest/globals';
import { Database } from '@morrow/database';
import { Bus, Overloaded, Unavailable } from '@morrow/messaging';
import { CloudEvent, HTTP } from 'cloudevents';
import { refusal, startIngest } from '../ingest.fixture.js';

const TRACE = '00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01';
const nested = (levels) => '['.repeat(levels) + ']'.repeat(levels);

let api;
beforeAll(async () => {
  api = await startIngest();
  await api.publish('paid');
});
afterAll(() => api.close());
afterEach(() => void jest.restoreAllMocks());

const send = (body, headers?) => api.call('POST', '/v1/events', body, headers);

async function eventOf(body, headers?) {
  const answer = await send(body, headers);
  expect(answer).toMatchObject({ status: 202 });
  const [{ event }, ...others] = await api.take('triggers');
  expect([answer.body.ids, others]).toEqual([[event.id], []]);
  return event;
}

describe('an event', () => {
  it('needs only a type, and is stamped after it arrived', async () => {
    const before = Date.now();
    const { body } = await send({ type: 'paid' });
    const [trigger] = await api.take('triggers');
    expect(trigger).toMatchObject({
      workspace: 'default',
      starts: [{ workflow: 'paid', version: 1 }],
      event: { id: body.ids[0], source: 'api', type: 'paid', data: '{}' },
    });
    expect(trigger.acceptedAt).toBeGreaterThan(before);
    expect(Date.parse(trigger.event.time)).toBe(trigger.acceptedAt);
  });

  it('is never stamped before the one ahead of it, even if the clock steps back', async () => {
    await send({ type: 'paid' });
    for (const reading of ['now', 'nowAtMost'])
      jest.spyOn(api.get(Database), reading).mockReturnValue(Date.now() - 60_000);
    await send({ type: 'paid' });
    jest.restoreAllMocks();
    const [first, second] = await api.take('triggers');
    expect(second.acceptedAt).toBe(first.acceptedAt);
  });

  it('is stamped at the late end of what the clock may be', async () => {
    const atMost = Date.now() + 5;
    jest.spyOn(api.get(Database), 'now').mockReturnValue(atMost - 60_000);
    jest.spyOn(api.get(Database), 'nowAtMost').mockReturnValue(atMost);
    await send({ type: 'paid' });
    jest.restoreAllMocks();
    expect(await api.take('triggers')).toMatchObject([{ acceptedAt: atMost }]);
  });

  it('keeps its data exactly as written', async () => {
    const data = String.raw`{ "n": 9223372036854775807, "f": 1.50, "nul": "\u0000", "half": "\ud800", "__proto__": {"a": "}"} }`;
    expect((await eventOf(`\ufeff {"data": ${data}, "type": "paid"}\r\n`)).data).toBe(data);
  });

  it.each([
    ['42', '42'],
    ['42.0', '42'],
    ['9223372036854775807', '9223372036854775807'],
    ['9223372036854775807.0', '9223372036854775807'],
  ])('takes the number %s as an id or subject', async (number, text) => {
    expect(await eventOf(`{"type":"paid","id":${number},"subject":${number}}`)).toMatchObject({
      id: text,
      subject: text,
    });
  });

  it('reads null and empty attributes as absent', async () => {
    const event = await eventOf({ type: 'paid', id: '', subject: null, source: '', data: null, traceparent: '' });
    expect(event).toEqual({
      id: expect.stringMatching(/./),
      type: 'paid',
      source: 'api',
      time: event.time,
      data: '{}',
    });
  });

  it('keeps extensions, and takes the trace from its attribute before the header', async () => {
    const other = TRACE.replace('4bf9', '0000');
    expect((await eventOf({ type: 'paid', tenant: 'a', seq: 2n ** 63n }, { traceparent: TRACE })).extensions).toEqual({
      tenant: 'a',
      seq: '9223372036854775808',
      traceparent: TRACE,
    });
    expect((await eventOf({ type: 'paid', traceparent: other }, { traceparent: TRACE })).extensions.traceparent).toBe(
      other,
    );
    expect((await eventOf({ type: 'paid' }, { traceparent: 'junk' })).extensions).toBeUndefined();
  });

  it('is accepted and dropped when no workflow cares, and routed from the moment one does', async () => {
    expect((await send({ type: 'new' })).status).toBe(202);
    expect(await api.take('triggers')).toEqual([]);
    await api.publish('new');
    expect((await eventOf({ type: 'new' })).type).toBe('new');
  });

  it('may update a subject with no workflow listening', async () => {
    expect((await eventOf({ type: 'morrow.subject.updated', subject: 'u1', data: { a: 1 } })).data).toBe('{"a":1}');
  });

  it('is accepted right at each limit', async () => {
    const frame = '{"type":"paid","data":""}';
    await eventOf(frame.replace('""', `"${'x'.repeat(256 * 1024 - frame.length)}"`));
    await eventOf(`{"type":"paid","id":"${'x'.repeat(256)}","data":${nested(31)}}`);
  });

  it.each(
    [
      [{}, 422, 'type required'],
      [{ type: ['paid'] }, 422, 'type invalid_type'],
      [{ type: 'paid', subjet: 'u1' }, 422, 'subjet unknown_key'],
      [{ type: 'paid', Subject: 'u1' }, 422, 'Subject unknown_key'],
      [{ type: 'paid', order_id: 7 }, 422, 'order_id unknown_key'],
      [{ type: 'paid', payload: { a: 1 } }, 422, 'payload unknown_key'],
      ['{"type":"paid","__proto__":{"a":1}}', 422, '__proto__ unknown_key'],
      [{ type: 'paid', id: 'a\0' }, 422, 'id bad_character'],
      [{ type: 'paid', subject: '\ud800' }, 422, 'subject bad_character'],
      [{ type: 'paid', source: 'x'.repeat(257) }, 422, 'source too_long'],
      ['{"type":"paid","id":1.2345678901234568e18}', 422, 'id inexact'],
      [{ type: 'paid', time: '2027-02-30T00:00:00Z' }, 422, 'time bad_time'],
      [{ type: 'paid', traceparent: 'a\r\nb: c' }, 422, 'traceparent bad_traceparent'],
      [{ type: 'paid', specversion: '2.0' }, 422, 'specversion unsupported_version'],
      [{ type: 'paid', data: 1, data_base64: 'AA==' }, 422, 'data_base64 conflict'],
      [{ type: 'morrow.run.errored' }, 422, 'type reserved'],
      [{ type: 'morrow.subject.updated' }, 422, 'subject required'],
      [{ type: 'morrow.subject.updated', subject: 'u', data: [] }, 422, 'data invalid_type'],
      [`{"type":"paid","data":${nested(32)}}`, 422, 'too_deep'],
      [nested(1_000_000), 422, 'too_deep'],
      [{ type: 'paid', data: 'é'.repeat(128 * 1024) }, 413, 'too_large'],
      [Array(1001).fill({ type: 'paid' }), 413, 'too_many'],
      ['{"type":"paid"', 400, 'bad_json'],
      ['', 400, 'bad_json'],
      [Buffer.from('{"type":"caf\xe9"}', 'latin1'), 400, 'bad_encoding'],
    ].map(([body, status, error]) => [error, status, body]),
  )('is refused with %s', async (error, status, body) => {
    expect(refusal(await send(body))).toEqual([status, error]);
    expect(await api.take('triggers')).toEqual([]);
  });

  it.each([
    [503, Unavailable],
    [429, Overloaded],
  ])('gets a %d when it could not be stored', async (status, Fault) => {
    jest.spyOn(api.get(Bus), 'publish').mockRejectedValue(new Fault('No.'));
    expect((await send({ type: 'paid' })).status).toBe(status);
  });
});

describe('a batch', () => {
  it('answers an id for each event, in order', async () => {
    const events = Array.from({ length: 1000 }, (_, n) => ({
      type: n % 2 ? 'paid' : 'other',
      id: n,
      subject: 'u',
      data: { n },
    }));
    expect((await send(events)).body.ids).toEqual(events.map(({ id }) => String(id)));
    expect((await api.take('triggers')).map(({ event }) => event.data)).toEqual(
      events.filter(({ id }) => id % 2).map(({ data }) => JSON.stringify(data)),
    );
    expect((await send([], { 'content-type': 'application/cloudevents-batch+json' })).body).toEqual({ ids: [] });
  });

  it('is refused whole, with each fault by its path', async () => {
    expect(refusal(await send([{ type: 'paid' }, {}, 5]))).toEqual([422, '[1].type required', '[2] invalid_type']);
    expect(await api.take('triggers')).toEqual([]);
  });
});

describe.each(['binary', 'structured'])("the CloudEvents SDK's %s message", (mode) => {
  it.each([
    ['an object', { data: { total: 20 } }, '{"total":20}'],
    ['a plain string', { data: 'hello' }, '"hello"'],
    ['text that looks like JSON', { data: '123', datacontenttype: 'text/plain' }, '"123"'],
    ['bytes', { data: new Uint8Array([255, 0, 1]), datacontenttype: 'application/octet-stream' }, '"/wAB"'],
    ['no data', {}, '{}'],
  ])('arrives with %s', async (_, more, data) => {
    const sent = new CloudEvent({ type: 'paid', source: '/shop', subject: 'Zoë 50%', tenant: 'a', ...more });
    const { headers, body } = HTTP[mode](sent);
    expect(await eventOf(ArrayBuffer.isView(body) ? Buffer.from(body) : body, headers)).toMatchObject({
      id: sent.id,
      source: '/shop',
      subject: 'Zoë 50%',
      time: sent.time,
      data,
      extensions: { tenant: 'a' },
    });
  });
});

describe('the binary mode', () => {
  it('decodes headers, and refuses broken JSON', async () => {
    expect((await eventOf('{}', { 'ce-type': 'paid', 'ce-subject': 'Zo%C3%AB%20%E2%82%AC' })).subject).toBe('Zoë €');
    expect(refusal(await send('{"a":', { 'ce-type': 'paid' }))).toEqual([400, 'data bad_json']);
    expect(refusal(await send(nested(32), { 'ce-type': 'paid' }))).toEqual([422, 'data too_deep']);
  });
});

describe('a redirect', () => {
  it("is answered from the event and its subject's attributes", async () => {
    const redirect = 'https://shop.example/{{ subject.plan | default: "free" }}?q={{ event.data.q }}';
    await api.publish('clicked', { steps: [{ id: 'go', redirect }] });
    await api
      .get(Database)
      .query(
        `insert into resolver.entries (workspace, collection, key, value) values ('default', 'subjects', 'u1', '{"plan":"pro"}')`,
      );
    const click = async (subject) => (await send({ type: 'clicked', subject, data: { q: 'a&b' } })).body.redirect;
    expect(await click('u1')).toBe('https://shop.example/pro?q=a%26b');
    expect(await click('u2')).toBe('https://shop.example/free?q=a%26b');
    expect(await api.take('triggers')).toHaveLength(2);
  });
});
