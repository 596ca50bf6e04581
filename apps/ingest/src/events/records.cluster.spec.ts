import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { CloudEvent, Kafka as Binding } from 'cloudevents';
import { Kafka, logLevel, Partitioners } from 'kafkajs';
import { freshDatabase, freshTopics } from '../../../../test/stack/index.js';
import { startIngest, withKey } from '../ingest.fixture.js';

let api, database, topics, producer;
beforeAll(async () => {
  [database, topics] = await Promise.all([freshDatabase(), freshTopics()]);
  const brokers = [topics.brokers].flat();
  api = await startIngest({
    DATABASE_URL: database.url,
    MORROW_PARTITIONS: '2',
    KAFKA_BROKERS: brokers.join(),
    MORROW_TOPIC_PREFIX: topics.prefix,
  });
  producer = new Kafka({ brokers, logLevel: logLevel.NOTHING }).producer({
    createPartitioner: Partitioners.DefaultPartitioner,
  });
  await producer.connect();
  await api.publish('paid');
}, 120_000);
afterAll(async () => {
  await producer?.disconnect();
  await api?.close();
  await Promise.all([database?.drop(), topics?.drop()]);
});

const known = new Set();

/** What a topic has brought for the first time, since Kafka may deliver anything again. */
async function takeNew(topic: string) {
  return (await api.take(topic)).filter((message) => {
    const { id } = message.event ?? message;
    return !known.has(id) && known.add(id);
  });
}

it('takes records in order, sets a bad one aside and goes on', async () => {
  const { headers, body } = Binding.binary(new CloudEvent({ id: 'b', type: 'paid', source: '/shop', data: { n: 2 } }));
  // The SDK lists unset attributes too, which kafkajs cannot encode.
  const given = Object.fromEntries(Object.entries(headers).filter(([, value]) => value !== undefined));
  const [{ logAppendTime }] = await producer.send({
    topic: `${topics.prefix}.events`,
    messages: [
      { key: 'u1', value: '{"type":"paid","data":{"n":12345678901234567890}}', timestamp: '1000' },
      { key: 'u1', value: '{"type":' },
      { key: 'u1', value: null },
      { key: 'u1', value: typeof body === 'string' ? body : JSON.stringify(body), headers: given },
    ],
  });
  const acceptedAt = Number(logAppendTime);
  expect(await takeNew('triggers')).toMatchObject([
    { acceptedAt, event: { subject: 'u1', data: '{"n":12345678901234567890}' } },
    { acceptedAt, event: { subject: 'u1', id: 'b', source: '/shop', data: '{"n":2}' } },
  ]);
  // Each letter has a key of its own, so they arrive in any order.
  const letters = (await takeNew('dead-letters')).sort((a, b) => b.payload.length - a.payload.length);
  expect(letters).toMatchObject([
    { workspace: 'default', topic: 'events', reason: expect.stringContaining('JSON') },
    { workspace: 'default', topic: 'events', reason: expect.stringContaining('empty') },
  ]);
});

it("reads a new workspace's own topic", async () => {
  const { key } = await api.ok('POST', '/v1/workspaces', { name: 'acme' });
  await api.publish('paid', {}, withKey(key));
  await producer.send({ topic: `${topics.prefix}.events.acme`, messages: [{ value: '{"type":"paid"}' }] });
  expect(await takeNew('triggers')).toMatchObject([{ workspace: 'acme' }]);
});

it('numbers concurrent publishes without gaps or repeats', async () => {
  const texts = Array.from({ length: 12 }, (_, n) => `text ${n}`);
  const answers = await Promise.all(texts.map((log) => api.publish('raced', { steps: [{ id: 'note', log }] })));
  expect(answers.map(({ published }) => published.document.steps[0].log)).toEqual(texts);
  expect(answers.map(({ version }) => version).sort((a, b) => a - b)).toEqual(texts.map((_, n) => n + 1));
});
