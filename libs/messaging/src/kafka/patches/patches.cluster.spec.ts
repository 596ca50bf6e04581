import { createServer } from 'node:net';
import { expect, it, jest } from '@jest/globals';
import { listen, LOOPBACK } from '../../../../../test/stack/ports.js';
import { sharedServers } from '../../../../../test/stack/servers.js';
import { until } from '../../../../../test/stack/until.js';
import { collect } from '../../conformance.fixture.js';
import { createKafka } from '../client.js';
import { createPartitioner, useKafka } from '../kafka.fixture.js';
import { internal } from './internals.js';

// Silent connections are in test/e2e/outage.cluster.spec.ts, and others' offline partitions in brokers.cluster.spec.ts.
const rig = useKafka();

async function readEvents(workspace = 'default') {
  const bus = await rig.open();
  const records = collect(bus, 'events');
  await bus.addEventTopic(workspace);
  await bus.drained('triggers');
  return [...new Map(records.map((record) => [record.offset, record])).values()];
}

it('asks for no topics where kafkajs would ask for all', async () => {
  await rig.createTopic('any');
  expect(await rig.admin.listTopics()).toEqual([]);
});

it('gets past a proxy before a lost broker, and does not begin there again', async () => {
  let tries = 0;
  const proxy = createServer((socket) => socket.once('data', () => socket.end(() => void tries++)));
  const brokers = [`${LOOPBACK}:${await listen(proxy)}`, sharedServers().kafka.brokers];
  const kafka = createKafka({ brokers, prefix: 'lost' });
  try {
    for (const admin of [kafka.admin(), kafka.admin()]) {
      await admin.connect();
      expect((await admin.describeCluster()).brokers).toHaveLength(1);
      await admin.disconnect();
    }
    expect(tries).toBe(1);
  } finally {
    proxy.close();
  }
});

it('stops a consumer just as it learns that a broker is gone', async () => {
  const topic = await rig.createTopic('stopping');
  const kafka = createKafka({ brokers: [sharedServers().kafka.brokers], prefix: 'stopping' });
  const consumer = kafka.consumer({ groupId: topic, maxWaitTimeInMs: 50 });
  await consumer.subscribe({ topic });
  await consumer.run({ eachBatch: async () => {} });
  let stopped;
  const asked = jest.spyOn(internal('consumer/consumerGroup').prototype, 'getNodeIds').mockImplementation(() => {
    // A loop that never yields would hang this test.
    if (asked.mock.calls.length > 1000) throw new Error('It spins.');
    stopped ??= consumer.disconnect();
    return ['2', '3'];
  });
  try {
    await until('it is stopping', () => asked.mock.calls.length > 0);
    await stopped;
    expect(asked.mock.calls.length).toBeLessThan(10);
  } finally {
    asked.mockRestore();
  }
});

it('leaves an idle connection without a timer', async () => {
  const queue = new (internal('network/requestQueue'))({ logger: { debug() {} } });
  queue.checkPendingRequests();
  expect(queue.throttleCheckTimeoutId).toBeNull();
  queue.pending.push({});
  queue.scheduleCheckPendingRequests();
  expect(queue.throttleCheckTimeoutId).not.toBeNull();
  queue.destroy();
});

it.each([0, 2])('sees nothing aborted, however transactions overlap, from the offset %d', async (offset) => {
  const topic = await rig.createTopic('events');
  const retry = { retries: 30, maxRetryTime: 500 };
  const producers = ['a', 'b', 'c'].map((name) =>
    rig.kafka.producer({ createPartitioner, transactionalId: topic + name, retry }),
  );
  await Promise.all(producers.map((producer) => producer.connect()));
  const [a, b, c] = await Promise.all(producers.map((producer) => producer.transaction()));
  // Such a key is what a marker of an abort has.
  const send = (to, value) => to.send({ topic, messages: [{ partition: 0, key: Buffer.alloc(4), value }] });
  for (const transaction of [a, b, a, b, a]) await send(transaction, 'aborted');
  await send(c, 'committed');
  await send(rig.producer, 'plain');
  await b.abort();
  await c.commit();
  await a.abort();
  const again = await producers[0].transaction();
  await send(again, 'again');
  await again.commit();
  await Promise.all(producers.map((producer) => producer.disconnect()));
  // The marker is written a moment after the commit is answered.
  await until('all have ended', async () =>
    (await rig.admin.fetchTopicOffsets(topic)).some(({ high }) => high === '12'),
  );
  await rig.admin.setOffsets({ groupId: topic, topic, partitions: [{ partition: 0, offset: String(offset) }] });
  expect((await readEvents()).map(({ value }) => String(value))).toEqual(['committed', 'plain', 'again']);
});

it.each(['gzip', 'snappy', 'lz4', 'zstd'])(
  'stops unpacking %s at a bound, and goes on with the next batch',
  async (codec) => {
    const topic = await rig.createTopic('events', { 'compression.type': codec, 'max.message.bytes': '8388608' });
    const send = (value) => rig.producer.send({ topic, compression: 1, messages: [{ partition: 0, value }] });
    await send(Buffer.alloc(34 * 2 ** 20, 'a'));
    await send('b'.repeat(2 ** 20));
    const [bomb, next] = await readEvents();
    expect(bomb.unreadable).toContain('A batch may unpack to 32 MiB');
    expect([bomb.value.length < 4 * 2 ** 20, next.value.length, next.unreadable]).toEqual([true, 2 ** 20, undefined]);
  },
);

/** How many records are taken from a fetch that holds so many copies of one gzipped batch. */
async function recordsTaken(records: object[], copies: number) {
  const Encoder = internal('protocol/encoder');
  const batch = await internal('protocol/recordBatch/v0').RecordBatch({ compression: 1, records });
  const head = new Encoder().writeInt32(0).writeInt16(0).writeInt32(0).writeInt32(1).writeString('t').writeInt32(1);
  const ends = head.writeInt32(0).writeInt16(0).writeInt64(1).writeInt64(1).writeInt64(0);
  const response = ends
    .writeInt32(0)
    .writeInt32(-1)
    .writeBytes(Buffer.concat(Array(copies).fill(batch.buffer)));
  const { responses } = await internal('protocol/requests/fetch/v11/response').decode(response.buffer);
  return responses[0].partitions[0].messages.length;
}

const recordOf = (value) => internal('protocol/recordBatch/record/v0')({ value });

it('reads a batch of 150,000 records', async () => {
  // The second batch is left for the next fetch.
  expect(await recordsTaken(Array(150_000).fill(recordOf('1')), 2)).toBe(150_000);
});

it('leaves for the next fetch the batches beyond 16 MiB unpacked', async () => {
  expect(await recordsTaken([recordOf(Buffer.alloc(4 * 2 ** 20))], 10)).toBe(4);
});
