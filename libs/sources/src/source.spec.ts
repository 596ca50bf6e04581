import { readSource } from '@morrow/workflow';
import { mapped, NOW, sourceOf } from './source.fixture.js';

const webhook = { verify: 'token', secret: 'S' };
const kafka = { topic: 'orders' };

it('maps the body, the headers and the query of a request', async () => {
  const source = sourceOf({
    webhook,
    if: 'body.live && query.shop == vars.shop',
    event: {
      type: "shop.{{ headers['X-Topic'] }}",
      id: '{{ body.id }}',
      subject: '{{ body.customer | default: nil }}',
      time: '{{ body.created | date }}',
      data: { total: '{{ body.total }}', topic: '{{ headers.x-topic }}' },
    },
  });
  const given = { headers: { 'x-topic': 'paid' }, query: { shop: 'north' } };
  const body = '\ufeff{"live":true,"id":12345678901234567890,"created":1800000000,"total":12345678901234567.89}';
  expect((await mapped(source, body, given)).events).toEqual([
    {
      id: '12345678901234567890',
      source: 'mine',
      type: 'shop.paid',
      time: '2027-01-15T08:00:00+00:00',
      data: { total: '12345678901234567.89', topic: 'paid' },
    },
  ]);
  expect(await mapped(source, { live: false }, given)).toEqual({ events: [] });
});

it.each([
  ['{"id":', {}, 'The body cannot be read. It is not valid JSON'],
  [Buffer.from([255]), {}, 'not valid UTF-8'],
  ['['.repeat(200) + ']'.repeat(200), {}, 'nested deeper'],
  [{}, { subject: '{{ body.customer }}' }, 'event.subject: {{ body.customer }} has no value'],
  [{ id: {} }, { id: '{{ body.id }}' }, 'event.id: The id must be text or a number'],
  [{ id: 'a\0' }, { id: '{{ body.id }}' }, 'NUL'],
  [{ type: 'morrow.subject.deleted' }, { type: '{{ body.type }}' }, 'is reserved'],
  [{ at: 'noon' }, { time: '{{ body.at }}' }, 'RFC 3339'],
  [{ text: 'x'.repeat(300_000) }, {}, '256 KiB'],
])('says why it cannot map %#', async (body, event, reason) => {
  expect(await mapped(sourceOf({ webhook, event }), body)).toEqual({
    events: [],
    reason: expect.stringContaining(reason),
  });
});

it("lets no sender raise one of Morrow's own events by the usual type", async () => {
  const source = sourceOf({ webhook: { ...webhook, verify: 'standard' } });
  expect((await mapped(source, { type: 'morrow.run.errored' })).reason).toContain('reserved');
});

it('maps each item by itself, and later only those that failed', async () => {
  const source = sourceOf({
    webhook,
    each: 'body.events',
    if: "item.kind != 'ping'",
    event: { subject: '{{ item.to }}' },
  });
  const body = { events: [{ kind: 'open', to: 'a' }, { kind: 'ping' }, { kind: 'open' }, { kind: 'open', to: 'd' }] };
  expect(await mapped(source, body)).toMatchObject({
    events: [{ id: 'place-0', subject: 'a', type: 'mine', data: body.events[0] }, { id: 'place-3' }],
    reason: expect.stringMatching(/^Item 2: event.subject/),
    items: [2],
  });
  const mended = sourceOf({ webhook, each: 'body.events' });
  expect((await mapped(mended, body, { items: [2] })).events).toMatchObject([{ id: 'place-2' }]);
  const swollen = sourceOf({ webhook, each: 'body.events', event: { data: '{{ body }}' } });
  expect(await mapped(swollen, { events: Array(9000).fill('twenty characters...') })).toEqual({
    events: [],
    reason: expect.stringContaining('10 MiB'),
  });
});

it('knows a record by its place, its key and its timestamp', async () => {
  const given = { key: 'u1', timestamp: NOW - 1500, headers: { Kind: 'paid' } };
  expect((await mapped(sourceOf({ kafka }), { n: 1 }, given)).events).toEqual([
    { id: 'place', source: 'mine', type: 'mine', subject: 'u1', time: '2027-03-15T09:29:58.500Z', data: { n: 1 } },
  ]);
  const source = sourceOf({ kafka, event: { type: '{{ headers.Kind }}', data: ['{{ key }}', '{{ timestamp }}'] } });
  expect((await mapped(source, {}, { ...given, key: { id: 7 } })).events).toMatchObject([
    { type: 'paid', subject: undefined, data: [{ id: 7 }, '2027-03-15T09:29:58.500Z'] },
  ]);
  expect(
    (await mapped(sourceOf({ kafka }), {}, { key: Buffer.from([0, 0, 0, 0, 0, 0, 0, 7]) })).events[0].subject,
  ).toBeUndefined();
  expect((await mapped(sourceOf({ kafka }), Buffer.from([0, 0, 0, 0, 1, 2]))).reason).toContain('format registry');
});

it('makes an event of a tombstone only where "if" asks for it', async () => {
  for (const more of [{}, { if: 'body.paid' }, { each: 'body.items' }]) {
    expect(await mapped(sourceOf({ kafka, ...more }), null, { key: 'u1' })).toEqual({ events: [] });
  }
  expect((await mapped(sourceOf({ kafka, if: 'body == null' }), null, { key: 'u1' })).events).toMatchObject([
    { subject: 'u1', data: {} },
  ]);
});

describe('a change stream', () => {
  const changes = async (subject: object, body, more = {}) => {
    const source = sourceOf({
      kafka,
      ...more,
      subject: { id: '{{ key.id }}', attributes: '{{ body.after }}', ...subject },
    });
    const { events, reason } = await mapped(source, body, { key: { id: 7 } });
    return reason ?? events.map(({ type, subject: id, data }) => [type.slice(15), id, data]);
  };
  const DELETED = [['deleted', '7', {}]];
  const removal = { op: 'd', before: { id: 7 }, after: null };

  it('updates and deletes, with or without being told how', async () => {
    const mark = '__debezium_unavailable_value';
    const after = { id: 7, note: null, large: mark, list: [mark], bytes: btoa(mark) };
    expect(await changes({}, { op: 'u', before: null, after })).toEqual([['updated', '7', { id: 7, note: null }]]);
    for (const subject of [{}, { deleted: "body.op == 'd'" }, { deleted: "body == null || body.op == 'd'" }]) {
      expect([await changes(subject, removal), await changes(subject, null)]).toEqual([DELETED, DELETED]);
    }
    expect(await changes({ deleted: 'body.after.gone' }, { after: { gone: true } })).toEqual(DELETED);
    expect(await changes({}, { after: [1] })).toContain('must be a mapping');
  });

  it('passes over a tombstone that says too little only if a record has marked the deletion', async () => {
    const id = '{{ body.after.id | default: body.before.id }}';
    expect(await changes({ id, deleted: "body.op == 'd'" }, null)).toEqual([]);
    expect(await changes({ deleted: "body.op == 'd'" }, null, { if: "body.source.table == 'users'" })).toEqual([]);
    expect(await changes({ id }, null)).toContain('subject.id');
    expect(await changes({}, null, { if: 'body.active' })).toEqual(DELETED);
    expect(await changes({}, null, { if: 'key.id > 9' })).toEqual([]);
  });

  it("reads Kafka Connect's wrapping by the schema in it", async () => {
    const columns = {
      total: [
        'B8Y=',
        { type: 'bytes', name: 'org.apache.kafka.connect.data.Decimal', parameters: { scale: '2' } },
        '19.90',
      ],
      rate: [{ scale: 3, value: '/w==' }, { type: 'struct', name: 'io.debezium.data.VariableScaleDecimal' }, '-0.001'],
      tiny: [
        { a: 'AQ==' },
        { type: 'map', values: { name: 'org.apache.kafka.connect.data.Decimal', parameters: { scale: '20000' } } },
        { a: '1e-20000' },
      ],
      day: [20892, { type: 'int32', name: 'io.debezium.time.Date' }, '2027-03-15'],
      local: [
        1805103000123456,
        { type: 'int64', name: 'io.debezium.time.MicroTimestamp' },
        '2027-03-15T09:30:00.123456',
      ],
      at: [-1, { type: 'int64', name: 'org.apache.kafka.connect.data.Timestamp' }, '1969-12-31T23:59:59.999Z'],
      opens: [34_200_000_000, { type: 'int64', name: 'io.debezium.time.MicroTime' }, '09:30:00'],
    };
    const row = (at: number) => Object.fromEntries(Object.entries(columns).map(([name, column]) => [name, column[at]]));
    const fields = Object.entries(row(1)).map(([field, schema]) => ({ field, ...schema }));
    const schema = { type: 'struct', fields: [{ field: 'after', type: 'struct', fields }] };
    expect(await changes({}, { schema, payload: { op: 'c', after: row(0) } })).toEqual([['updated', '7', row(2)]]);
    expect(await changes({}, { schema: null, payload: null })).toEqual(DELETED);
  });
});

it.each([
  [{}, 'conflict'],
  [{ webhook, kafka }, 'conflict'],
  [{ webhook: { secret: 'S' } }, 'required'],
  [{ webhook: { ...webhook, verify: 'none' } }, 'invalid_value'],
  [{ webhook: { ...webhook, secret: ['S', 'T'] } }, 'unknown_secret'],
  [{ webhook: { ...webhook, url: 'https://example.com' } }, 'misplaced'],
  [{ webhook, event: {}, subject: { id: 'a', attributes: {} } }, 'conflict'],
  [{ webhook, event: { type: '{{ event.type }}' } }, 'unknown_variable'],
  [{ webhook, event: { type: '{{ key }}' } }, 'unknown_variable'],
  [{ webhook, event: { type: '{{ item.type }}' } }, 'unknown_variable'],
  [{ webhook, event: { type: 'morrow.x' } }, 'reserved_event'],
  [{ webhook, event: { id: 'one' } }, 'same_id'],
  [{ webhook, each: 'body.events', event: { id: '{{ body.id }}' } }, 'same_id'],
  [{ webhook, if: 'body.live and true' }, 'bad_condition'],
  [{ kafka: { topic: 'payroll' } }, 'topic_not_allowed'],
  [{ kafka: { topic: 'morrow.triggers' } }, 'topic_not_allowed'],
  [{ kafka: { ...kafka, format: 'registry' } }, 'not_configured'],
])('refuses %j as %s', (document, code) => {
  const options = { secrets: ['S'], kafkaTopics: ['orders', 'morrow.*'], hasRegistry: false };
  expect(readSource(JSON.stringify({ source: 'mine', ...document }), options)).toMatchObject({
    errors: [{ code, line: 1 }],
  });
});
