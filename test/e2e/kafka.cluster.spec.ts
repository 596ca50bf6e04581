import kafkajs from 'kafkajs';
import { sql, startStack, until, withKafkaAdmin } from '../stack/index.js';
import { DAY_SECONDS, inSeconds, useHooks } from './hooks.fixture.js';

const hooks = useHooks();
let stack, api, kafka, producer, prefix;
beforeAll(async () => {
  stack = await startStack({ mode: 'cluster', layout: [['ingest', 'resolver', 'timer', 'executor', 'log']] });
  ({ api } = stack);
  prefix = stack.env.MORROW_TOPIC_PREFIX;
  kafka = new kafkajs.Kafka({ brokers: stack.env.KAFKA_BROKERS.split(','), logLevel: kafkajs.logLevel.NOTHING });
  producer = kafka.producer({ createPartitioner: kafkajs.Partitioners.DefaultPartitioner });
  await producer.connect();
}, 400_000);
afterAll(async () => {
  await producer?.disconnect();
  await stack?.stop();
});

const produce = (key: string, event: object) =>
  producer.send({ topic: `${prefix}.events`, messages: [{ key, value: JSON.stringify(event) }] });

/** Reads topics from their start until `enough` says so. */
async function read(topics: string[], enough: (records) => unknown) {
  const records = [];
  const consumer = kafka.consumer({ groupId: `${prefix}-reader-${topics.length}`, maxWaitTimeInMs: 100 });
  await consumer.subscribe({ topics, fromBeginning: true });
  await consumer.run({
    eachMessage: async ({ topic, message }) =>
      void records.push({ topic, key: String(message.key), value: String(message.value) }),
  });
  await until('the records arrive', () => enough(records)).finally(() => consumer.disconnect());
  return records;
}

it.concurrent("starts a run at a record's append time, moves its wait from Kafka, and publishes a record", async () => {
  const topic = `reminders-of-${prefix}`;
  await withKafkaAdmin(stack.env.KAFKA_BROKERS, (admin) =>
    admin.createTopics({ topics: [{ topic }], waitForLeaders: false }),
  );
  const record = { topic, key: '{{ subject.id }}', value: { visit: '{{ subject.visit }}' } };
  await api.publish('booked', [{ id: 'k', delay: { until: '{{ subject.visit }}' }, kafka: record }]);
  await produce('u1', { type: 'morrow.subject.updated', data: { visit: inSeconds(DAY_SECONDS) } });
  const [{ logAppendTime }] = await produce('u1', { type: 'booked' });
  await api.untilWaits({ subject: 'u1' });
  const visit = inSeconds(1);
  await produce('u1', { type: 'morrow.subject.updated', data: { visit } });

  const [run] = await api.untilEnded({ workflow: 'booked' });
  expect([run.status, Date.parse(run.startedAt)]).toEqual(['completed', Number(logAppendTime)]);
  expect(await read([topic], (records) => records.length > 0)).toEqual([
    { topic, key: 'u1', value: JSON.stringify({ visit }) },
  ]);
  await withKafkaAdmin(stack.env.KAFKA_BROKERS, (admin) => admin.deleteTopics({ topics: [topic] }));
});

it.concurrent('leaves a secret in no record, row or log line, even when the receiver echoes it', async () => {
  const value = 'a-token-of-great-value';
  await api.ok('PUT', '/v1/secrets/TOKEN', { value, hosts: ['127.0.0.1'] });
  hooks.script('secret', ({ headers }) => ({ body: `You sent ${headers.authorization}` }));
  await api.publish('secret', [
    { id: 'a', http: { url: hooks.url('secret'), headers: { authorization: { secret: 'TOKEN' } } } },
  ]);
  await api.send({ type: 'secret' });
  await api.untilEnded({ workflow: 'secret' });

  const topics = ['actions', 'results'].map((name) => `${prefix}.${name}`);
  const mentions = (records, topic: string) =>
    records.some((record) => record.topic === topic && /TOKEN|You sent/.test(record.value));
  const records = await read(topics, (found) => topics.every((topic) => mentions(found, topic)));
  const rows = await sql(
    stack.env.DATABASE_URL,
    `select query_to_xml(format('select * from %I.%I', schemaname, tablename), true, true, '')::text
     from pg_tables where schemaname not in ('pg_catalog', 'information_schema')`,
  );
  expect(JSON.stringify(rows)).toContain('You sent');
  expect(JSON.stringify([records, rows, stack.processes[0].output])).not.toContain(value);
});

it.concurrent.each(['gzip', 'snappy', 'lz4', 'zstd'])(
  'sets aside the poison in a %s batch, to be listed and replayed, and takes the rest',
  async (codec) => {
    const topic = `${prefix}.events.${codec}`;
    const configEntries = Object.entries({ 'compression.type': codec, 'message.timestamp.type': 'LogAppendTime' }).map(
      ([name, value]) => ({ name, value }),
    );
    await withKafkaAdmin(stack.env.KAFKA_BROKERS, (admin) =>
      admin.createTopics({ topics: [{ topic, numPartitions: 1, configEntries }], waitForLeaders: false }),
    );
    const own = api.withKey((await api.ok('POST', '/v1/workspaces', { name: codec })).key);
    await own.publish('sound', [{ id: 'a', log: 'x' }]);
    const poison = [Buffer.from([0, 255]), null, '{"type": "sound"', '{"type": "a\\u0000"}', '['.repeat(500_000)];
    const messages = [...poison, '{"type": "sound"}'].map((value) => ({ key: 'u1', value, headers: { note: 'a\0b' } }));
    await producer.send({ topic, messages });
    // It is sent packed, since the broker takes no more than a megabyte.
    poison.push(`[${'{},'.repeat(2_000_000)}{}]`);
    await producer.send({ topic, compression: kafkajs.CompressionTypes.GZIP, messages: [{ value: poison.at(-1) }] });
    await own.untilEnded({ workflow: 'sound' });
    const letters = (without?: string) =>
      until('all are set aside', async () => {
        const found = await own.list('/v1/dead-letters');
        return found.length === poison.length && found.every(({ id }) => id !== without) && found;
      });
    const binary = ({ bytes }) => bytes === 2;
    const { id } = (await letters()).find(binary);
    expect((await letters()).filter(({ reason }) => reason.includes('5 MiB at most'))).toHaveLength(1);

    // Nothing has mended it, so it comes back as a new letter with the same bytes.
    await own.ok('POST', `/v1/dead-letters/${id}/replay`);
    const again = await own.get(`/v1/dead-letters/${(await letters(id)).find(binary).id}`);
    expect(again).toMatchObject({ topic: 'events', key: 'u1', headers: { note: 'a\0b' }, payload: 'AP8=' });
  },
);

it.concurrent(
  "paces a workspace's topic to its limit, and sets aside the records that would start too many runs",
  async () => {
    const { key } = await api.ok('POST', '/v1/workspaces', { name: 'limited', waitingRuns: 2, eventsPerSecond: 1 });
    const limited = api.withKey(key);
    await limited.publish('order', [{ id: 'p', delay: '1 day' }]);
    const send = (count: number) =>
      producer.send({
        topic: `${prefix}.events.limited`,
        messages: Array(count).fill({ key: 'k', value: '{"type":"order"}' }),
      });
    await until('the topic takes records', () => send(200).catch(() => false));
    const letters = await until('the rest are set aside', async () => {
      const items = await limited.list('/v1/dead-letters');
      return items.length > 0 && items;
    });
    expect(letters[0].reason).toBe('The workspace may have 2 runs waiting.');
    expect(await limited.untilWaits({}, 2)).toHaveLength(2);
    expect((await limited.call('POST', '/v1/events', { type: 'other' })).body.code).toBe('rate_limited');
    await api.ok('PATCH', '/v1/workspaces/limited', { eventsPerSecond: null });
  },
);
