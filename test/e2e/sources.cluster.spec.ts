import { createRequire } from 'node:module';
import kafkajs from 'kafkajs';
import { runMorrow, sql, startRegistry, startSmtp, startStack, until, withKafkaAdmin } from '../stack/index.js';
import { DAY_SECONDS, inSeconds, useHooks } from './hooks.fixture.js';

const require = createRequire(import.meta.url);
const confluent = (file: string) => require(`@confluentinc/schemaregistry/dist/${file}.js`);
const hooks = useHooks();
const topics = new Set<string>();
let stack, api, producer, registry, smtp;

const admin = (work) => withKafkaAdmin(stack.env.KAFKA_BROKERS, work);

beforeAll(async () => {
  [registry, smtp] = await Promise.all([startRegistry(), startSmtp()]);
  const env = { SCHEMA_REGISTRY_URL: registry.url, SMTP_URL: smtp.url, MORROW_MAIL_FROM: 'billing@example.com' };
  stack = await startStack({ mode: 'cluster', env, layout: [['ingest'], ['resolver', 'timer', 'executor', 'log']] });
  ({ api } = stack);
  const kafka = new kafkajs.Kafka({ brokers: stack.env.KAFKA_BROKERS.split(','), logLevel: kafkajs.logLevel.NOTHING });
  producer = kafka.producer({
    createPartitioner: kafkajs.Partitioners.DefaultPartitioner,
    allowAutoTopicCreation: false,
  });
  await producer.connect();
}, 400_000);
afterAll(async () => {
  await Promise.all([producer?.disconnect(), registry?.close(), smtp?.close()]);
  await stack?.stop();
  await admin((client) => client.deleteTopics({ topics: [...topics] }));
});

const topicOf = (name: string) => `${name}-of-${stack.env.MORROW_TOPIC_PREFIX}`;

async function createTopic(topic: string, config = {}) {
  const configEntries = Object.entries(config).map(([name, value]) => ({ name, value }));
  await admin((client) =>
    client.createTopics({ topics: [{ topic, numPartitions: 2, configEntries }], waitForLeaders: false }),
  );
  topics.add(topic);
  return topic;
}

const encoded = (value) =>
  value === null || typeof value === 'string' || Buffer.isBuffer(value) ? value : JSON.stringify(value);
const produce = (topic: string, ...records: [unknown, unknown][]) =>
  until(`${topic} takes records`, () =>
    producer.send({ topic, messages: records.map(([key, value]) => ({ key: encoded(key), value: encoded(value) })) }),
  );

async function newWorkspace(name: string) {
  const own = api.withKey((await api.ok('POST', '/v1/workspaces', { name, kafkaTopics: [`${name}-*`] })).key);
  const save = (source: string, document: object) => own.ok('PUT', `/v1/sources/${source}`, { source, ...document });
  const untilFault = (source: string, fault: RegExp | null) =>
    until(`the fault ${fault}`, async () => {
      const found = (await own.get(`/v1/sources/${source}`)).fault;
      return fault ? fault.test(found) : found === null;
    });
  return { own, save, untilFault };
}

it.concurrent('runs the Stripe example from the signed request to the last call', async () => {
  const files = ['source', 'workflow'].map((name) => `examples/stripe-dunning/${name}.yaml`);
  await api.ok('PUT', '/v1/secrets/STRIPE_HOOK', { value: 'whsec_example' });
  await api.ok('PATCH', '/v1/workspace', { vars: { app: hooks.url('app') } });
  expect(
    await runMorrow(['publish', ...files], { env: { MORROW_URL: stack.url, MORROW_API_KEY: stack.key } }),
  ).toMatchObject({ code: 0 });
  const deliver = (id: string, type: string, customer: string) => {
    const object = {
      id: `in_${customer}`,
      customer,
      customer_email: `${customer}@example.com`,
      number: 'A-1',
      hosted_invoice_url: 'https://pay.example/1',
    };
    const payload = JSON.stringify({ id, type, data: { object } });
    const signature = require('stripe').webhooks.generateTestHeaderString({ payload, secret: 'whsec_example' });
    return api.withKey(undefined).ok('POST', '/hooks/default/stripe', payload, { 'stripe-signature': signature });
  };
  await deliver('evt_1', 'invoice.payment_failed', 'late');
  await deliver('evt_2', 'invoice.payment_failed', 'late');
  await deliver('evt_3', 'invoice.payment_failed', 'pays');
  expect(await deliver('evt_4', 'charge.failed', 'pays')).toEqual({ ids: [] });
  const query = { workflow: 'stripe-dunning' };
  await api.untilWaits(query, 2);
  await deliver('evt_5', 'invoice.paid', 'pays');
  await until('the days have been skipped', async () => {
    await api.ok('POST', '/v1/waits/run-now', query);
    return hooks.hits('app/accounts/late/suspend').length > 0;
  });
  expect((await api.untilEnded(query, 2)).map(({ subject, status }) => `${subject} ${status}`).sort()).toEqual([
    'late completed',
    'pays cancelled',
  ]);
  expect(smtp.mails.map(({ to }) => to[0])).toEqual(['late@example.com', 'late@example.com']);
});

it.concurrent("runs the change-stream example from Debezium's records to the call", async () => {
  const topic = await createTopic('clinic.public.appointments', {
    'cleanup.policy': 'compact',
    'message.timestamp.type': 'LogAppendTime',
  });
  const own = api.withKey((await api.ok('POST', '/v1/workspaces', { name: 'clinic', kafkaTopics: ['clinic.*'] })).key);
  await own.ok('PATCH', '/v1/workspace', { vars: { app: hooks.url('clinic') } });
  const wrapped = (payload) => ({ schema: { type: 'struct', fields: [] }, payload });
  const row = (id: number, seconds: number) => ({
    id,
    phone: `+4930${id}`,
    starts_at: inSeconds(seconds).replace('Z', '000Z'),
  });
  const change = (op: string, before, after) => [
    wrapped({ id: (after ?? before).id }),
    wrapped({ op, before, after, source: { table: 'appointments' } }),
  ];
  await produce(
    topic,
    change('r', null, row(1, 9 * DAY_SECONDS)),
    change('r', null, row(2, 9 * DAY_SECONDS)),
    change('r', null, row(3, -DAY_SECONDS)),
  );
  const files = ['source', 'workflow'].map((name) => `examples/change-stream/${name}.yaml`);
  expect(
    await runMorrow(['publish', ...files], { env: { MORROW_URL: stack.url, MORROW_API_KEY: own.key } }),
  ).toMatchObject({ code: 0 });
  await own.untilWaits({ workflow: 'row-reminder' }, 2);

  const sooner = row(1, DAY_SECONDS + 1);
  await produce(topic, change('u', null, sooner), change('d', { id: 2 }, null), [wrapped({ id: 2 }), null]);
  const [{ body, at }] = await hooks.until('clinic/reminders');
  expect([body, at >= Date.parse(sooner.starts_at) - DAY_SECONDS * 1000]).toEqual([
    { to: '+49301', at: sooner.starts_at },
    true,
  ]);
  await own.untilEnded({ workflow: 'row-reminder' }, 3);
  await produce(topic, change('u', null, { ...sooner, phone: '+49309' }));
  await until('the row is current', async () => (await own.get('/v1/subjects/appointment-1')).phone === '+49309');
  expect((await own.list('/v1/runs')).map(({ subject, status }) => `${subject} ${status}`).sort()).toEqual([
    'appointment-1 completed',
    'appointment-2 cancelled',
    'appointment-3 completed',
  ]);
  expect([
    (await own.call('GET', '/v1/subjects/appointment-2')).status,
    await own.list('/v1/dead-letters'),
    hooks.hits('clinic/reminders').length,
  ]).toEqual([404, [], 1]);
});

it.concurrent(
  "reads Avro from the registry's own serializer, and holds records and listening waits while the registry is away",
  async () => {
    const { own, save, untilFault } = await newWorkspace('avro');
    const topic = await createTopic(topicOf('avro'));
    const client = new (confluent('schemaregistry-client').SchemaRegistryClient)({ baseURLs: [registry.url] });
    async function serialize(name: string, fields: object, value: object) {
      const schema = {
        type: 'record',
        name,
        fields: Object.entries(fields).map(([field, type]) => ({ name: field, type })),
      };
      const useSchemaId = await client.register(`${topic}-value`, {
        schemaType: 'AVRO',
        schema: JSON.stringify(schema),
      });
      return new (confluent('serde/avro').AvroSerializer)(client, 'VALUE', {
        useSchemaId,
        subjectNameStrategyType: 'TOPIC',
      }).serialize(topic, value);
    }
    const total = { type: 'bytes', logicalType: 'decimal', precision: 9, scale: 2 };
    const order = await serialize(
      'Order',
      { kind: 'string', total, at: { type: 'long', logicalType: 'timestamp-millis' } },
      { kind: 'ordered', total: Buffer.from([7, 198]), at: 1805103000123 },
    );
    const refund = await serialize('Refund', { kind: 'string' }, { kind: 'refunded' });
    await own.publish('ordered', [hooks.step('a', 'avro', { delay: '1 day' }, '{{ event.data }}')], {
      cancelOn: [{ event: 'refunded', match: 'subject' }],
    });
    await own.publish('plain', [hooks.step('a', 'plain', { delay: '1 second' }, 1)]);
    await save('orders', { kafka: { topic, format: 'registry' }, event: { type: '{{ body.kind }}' } });
    await produce(topic, ['keeps', order], ['returns', order], ['torn', order.subarray(0, 9)]);
    await own.untilWaits({ workflow: 'ordered' }, 2);

    registry.outage = 503;
    await produce(topic, ['returns', refund]);
    await untilFault('orders', /registry does not answer/);
    await own.ok('POST', '/v1/waits/run-now', { workflow: 'ordered' });
    await own.send({ type: 'plain' });
    await hooks.until('plain');
    expect(hooks.hits('avro')).toEqual([]);
    registry.outage = undefined;
    await own.untilEnded({ workflow: 'ordered' }, 2);
    expect(hooks.numbers('avro')).toEqual([{ kind: 'ordered', total: '19.90', at: '2027-03-15T09:30:00.123Z' }]);
    await untilFault('orders', null);
    expect(await own.list('/v1/dead-letters')).toMatchObject([
      { source: 'orders', key: 'torn', reason: expect.stringContaining('does not fit') },
    ]);
    const { sample } = await until('the delivery is kept', async () =>
      (await own.list('/v1/event-log/deliveries')).find(({ events }) => events[0]?.subject === 'keeps'),
    );
    expect((await own.ok('POST', '/v1/sources/orders/test', sample)).events).toMatchObject([
      { type: 'ordered', subject: 'keeps', data: { total: '19.90' } },
    ]);
  },
);

it.concurrent(
  'reports a topic that is missing or no longer allowed, holds nothing up for it, and misses none of its records',
  async () => {
    const { own, save, untilFault } = await newWorkspace('late');
    const topic = topicOf('late');
    await own.publish('orders', [hooks.step('a', 'late')]);
    await own.publish('listens', [hooks.step('a', 'listens', { delay: '10 ms' }, 1)], {
      cancelOn: [{ event: 'stop', match: 'subject' }],
    });
    const expectNoHoldUp = async (count: number) => {
      await own.send({ type: 'listens', subject: 's' });
      await hooks.until('listens', count);
    };
    expect(
      (await own.call('PUT', '/v1/sources/a', { source: 'a', kafka: { topic: topicOf('avro') } })).body.errors,
    ).toMatchObject([{ code: 'topic_not_allowed' }]);
    expect((await save('orders', { kafka: { topic } })).fault).toContain('does not exist');
    await expectNoHoldUp(1);
    expect(await admin((client) => client.listTopics())).not.toContain(topic);
    await produce(await createTopic(topic), ['k', { n: 1 }]);
    await hooks.until('late');
    await untilFault('orders', null);

    await api.ok('PATCH', '/v1/workspaces/late', { kafkaTopics: [] });
    await untilFault('orders', /kafkaTopics/);
    await produce(topic, ['k', { n: 2 }]);
    await expectNoHoldUp(2);
    expect(hooks.numbers('late')).toEqual([1]);
    await api.ok('PATCH', '/v1/workspaces/late', { kafkaTopics: [topic] });
    await hooks.until('late', 2);

    await admin((client) => client.deleteTopics({ topics: [topic] }));
    await expectNoHoldUp(3);
    await untilFault('orders', /does not exist/);
    await produce(await createTopic(topic), ['k', { n: 3 }], ['k', { n: 4 }], ['k', { n: 5 }]);
    await hooks.until('late', 5);
    expect(hooks.numbers('late').sort()).toEqual([1, 2, 3, 4, 5]);
    expect((await fetch(`${stack.of('ingest')[0].url}/health/ready`)).status).toBe(200);
  },
);

it.concurrent(
  'ends with the newest of each row when a change stream is read anew, or its letters are replayed',
  async () => {
    const { own, save } = await newWorkspace('anew');
    const topic = await createTopic(topicOf('anew'), { 'message.timestamp.type': 'LogAppendTime' });
    const mapping = (from: string, attributes = '{{ body }}') => ({
      kafka: { topic, from },
      subject: { id: '{{ key }}', attributes },
    });
    const untilIs = (id: string, n: number) =>
      until(`${id} is ${n}`, async () => (await own.get(`/v1/subjects/${id}`)).n === n);
    await produce(topic, ['a', { n: 1 }], ['b', { n: 1 }]);
    await save('rows', mapping('latest'));
    await produce(topic, ['a', { n: 2 }]);
    await untilIs('a', 2);
    await save('rows', mapping('earliest'));
    await untilIs('b', 1);
    await own.ok('DELETE', '/v1/subjects/none');
    expect(await own.get('/v1/subjects/a')).toEqual({ n: 2 });

    await save('rows', mapping('earliest', '{{ body.row }}'));
    await produce(topic, ...[...'pqrstu'].map((name, n) => ['c', { [name]: 1, n }]));
    await until('they are set aside', async () => (await own.list('/v1/dead-letters')).length === 6);
    await save('rows', mapping('earliest'));
    await own.ok('POST', '/v1/dead-letters/replay', { source: 'rows' });
    await untilIs('c', 5);
    expect(
      Object.keys(await own.get('/v1/subjects/c'))
        .sort()
        .join(''),
    ).toBe('npqrstu');
  },
);

it('reads from the moment that a source is saved, through a crash and the loss of its group, and each record once', async () => {
  const { own, save } = await newWorkspace('latest');
  const topic = await createTopic(topicOf('latest'));
  const records = (...numbers: number[]) => produce(topic, ...numbers.map((n) => [`k${n}`, { n }]));
  await own.publish('orders', [hooks.step('a', 'latest')]);
  await records(1, 2, 3);
  await save('orders', { kafka: { topic } });
  await own.publish('late', [hooks.step('a', 'placed-late')]);
  await save('late', { kafka: { topic } });
  const [ingest] = stack.of('ingest');
  await ingest.kill();
  // As if Kafka had been away when this one was saved.
  await sql(stack.env.DATABASE_URL, `update catalog.sources set placed = false, since = since - 1 where name = 'late'`);
  await records(4, 5, 6);
  const writtenAt = Date.now();
  await until('it is no longer prompt', () => Date.now() > writtenAt + 2000);
  await ingest.start();
  await Promise.all([hooks.until('latest', 3), hooks.until('placed-late', 3)]);
  expect(hooks.numbers('placed-late').sort()).toEqual([4, 5, 6]);
  await own.ok('DELETE', '/v1/sources/late');

  await ingest.kill('SIGTERM');
  const groups = async (client) =>
    (await client.listGroups()).groups
      .map(({ groupId }) => groupId)
      .filter((id) => id.startsWith(`${stack.env.MORROW_TOPIC_PREFIX}.source.latest.orders.`));
  await until('the group is deleted', () =>
    admin(async (client) => (await client.deleteGroups(await groups(client))).length === 1),
  );
  await records(7);
  await ingest.start();
  await hooks.until('latest', 4);
  expect(hooks.numbers('latest').sort()).toEqual([4, 5, 6, 7]);

  await save('orders', { kafka: { topic, from: 'earliest' } });
  await own.untilEnded({ workflow: 'orders' }, 7);
  expect(hooks.numbers('latest').sort()).toEqual([1, 2, 3, 4, 5, 6, 7]);
});
