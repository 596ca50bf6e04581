import { describe, expect, it } from '@jest/globals';
import { KEY_OF } from '@morrow/contracts';
import { freePort, sharedServers, until } from '../../../../test/stack/index.js';
import { collect, conformance, firstArrivals, gate, timer, timers } from '../conformance.fixture.js';
import { Rejected, Unavailable } from '../errors.js';
import { shardOf, SHARDS } from '../messages/shards.js';
import { openBus } from '../open-bus.js';
import { createPartitioner, useKafka } from './kafka.fixture.js';

const rig = useKafka();
const { open, createTopic } = rig;

describe('as a transport', () => {
  conformance({
    database: () => rig.database,
    mayRepeat: true,
    open: (options) => openBus({ ...options, kafka: rig.topics }),
    async inject(name, value, version) {
      const messages = [{ partition: 0, value, headers: { 'morrow-version': String(version) } }];
      await rig.producer.send({ topic: await createTopic(name), messages });
    },
  });
});

describe('on Kafka', () => {
  it('gives each shard to the replica that gets its messages, and all to the survivor', async () => {
    const replicas = [];
    for (const bus of [await open(), await open()]) {
      const replica = { bus, shards: [], seen: collect(bus, 'timers') };
      bus.onShards('timers', (shards) => (replica.shards = shards));
      replicas.push(replica);
    }
    await until('they share the shards', () => replicas.every(({ shards }) => shards.length === SHARDS / 2));
    const outsider = await open();
    await outsider.publish('timers', timers(200));
    await outsider.drained('timers');
    for (const { shards, seen } of replicas) {
      expect(firstArrivals(seen)).toEqual(timers(200).filter((each) => shards.includes(shardOf(KEY_OF.timers(each)))));
    }
    await replicas[0].bus.close();
    await until('the survivor has them all', () => replicas[1].shards.length === SHARDS);
    expect(replicas[0].shards).toEqual([]);
  });

  it('serves one topic while another is stuck for longer than a session, and keeps its place in the group', async () => {
    const bus = await open();
    const { open: release, opened } = gate();
    let calls = 0;
    const stuck = collect(bus, 'timers', async ({ tx }) => {
      calls += 1;
      const busy = setInterval(() => void tx.query('select 1'), 1000);
      await opened.finally(() => clearInterval(busy));
    });
    const due = collect(bus, 'due');
    await bus.publish('timers', [timer('slow')]);
    await until('the handler is stuck', () => calls > 0);
    const sessionOver = new Promise((resolve) => setTimeout(resolve, 11_000));
    await bus.publish('due', [timer('quick')]);
    await bus.drained('due');
    await sessionOver;
    const { groups } = await rig.admin.describeGroups([`${rig.topics.prefix}.timers`]);
    // Lag goes by committed offsets, which trail the handler, and a slow answer leaves a topic out.
    const lag = await until('the offset is committed', async () => {
      const { lag } = await bus.readings();
      return lag.due === 0 && 'timers' in lag && lag;
    });
    expect([lag.due, lag.timers > 0]).toEqual([0, true]);
    release();
    await bus.drained('timers');
    expect(groups[0].members).toHaveLength(1);
    expect({ due: firstArrivals(due), stuck, calls }).toEqual({
      due: [timer('quick')],
      stuck: [timer('slow')],
      calls: 1,
    });
  });

  it('stays in its group when another replica joins while it rests for a backlog', async () => {
    const topic = await createTopic('events');
    await rig.producer.send({
      topic,
      messages: Array.from({ length: 1200 }, (_, n) => ({ partition: n % 2, value: '{}' })),
    });
    let isBackedUp = true;
    const replicas = [];
    for (const bus of [await open(), await open()]) {
      const seen = collect(bus, 'events', ({ restWhile }) => restWhile(() => isBackedUp));
      await bus.addEventTopic('default');
      await until('it has a record', () => seen.length > 0);
      replicas.push(bus);
    }
    isBackedUp = false;
    await replicas[0].drained('triggers');
    expect(rig.logged.filter(({ reason }) => reason === 'The consumer has stopped.')).toEqual([]);
  });

  it('drains public topics before triggers, from another process, past aborted records and markers', async () => {
    const [ingest, resolver, outsider] = [await open(), await open(), await open()];
    const records = collect(ingest, 'events', ({ messages, tx }) => {
      const triggers = messages.map(({ workspace, value }) => ({ workspace, event: { id: String(value) } }));
      ingest.send(tx, 'triggers', triggers);
    });
    const triggers = collect(resolver, 'triggers');
    await ingest.addEventTopic('default');
    await ingest.addEventTopic('acme');
    const topic = `${rig.topics.prefix}.events.acme`;
    const retry = { retries: 30, maxRetryTime: 500 };
    const transactional = rig.kafka.producer({ createPartitioner, transactionalId: topic, retry });
    await transactional.connect();
    const before = Date.now();
    for (const [partition, end] of [
      [0, 'abort'],
      [0, 'commit'],
      [1, 'abort'],
    ]) {
      const transaction = await transactional.transaction();
      const message = { partition, key: 'k', value: end, timestamp: '1', headers: { ce_type: ['old', 'new'] } };
      await transaction.send({ topic, messages: [message] });
      await transaction[end]();
    }
    await transactional.disconnect();
    await rig.producer.send({ topic: `${rig.topics.prefix}.events`, messages: [{ value: null }] });

    await outsider.drained('triggers');
    const received = new Set(triggers.map(({ workspace, event }) => `${workspace} ${event.id}`));
    expect(received).toEqual(new Set(['acme commit', 'default null']));
    const record = records.find(({ workspace }) => workspace === 'acme');
    expect(record).toMatchObject({
      topic,
      partition: 0,
      offset: 2,
      key: Buffer.from('k'),
      headers: { ce_type: 'new' },
    });
    expect(record.acceptedAt).toBeGreaterThan(before - 60_000);
  });

  it('reads what the broker compressed with each codec, and replays a record that was set aside', async () => {
    const bus = await open();
    const codecs = ['gzip', 'lz4', 'snappy', 'zstd'];
    const padding = 'abc'.repeat(100_000);
    let mended = false;
    const letters = collect(bus, 'dead-letters');
    const records = collect(bus, 'events', ({ messages }) => {
      if (!mended && messages.some(({ key }) => String(key) === 'poison')) throw new Error('no');
    });
    for (const codec of codecs) {
      const topic = await createTopic(`events.${codec}`, { 'compression.type': codec });
      const poison = { key: 'poison', value: Buffer.from([0, 255]), headers: { codec } };
      await rig.producer.send({ topic, messages: [poison, { value: codec + padding }] });
      await bus.addEventTopic(codec);
    }
    await bus.drained('triggers');
    await bus.drained('dead-letters');
    // Anything may be delivered twice, and a dead letter then has the same id.
    expect(new Set(records.map(({ value }) => String(value).replace(padding, '')))).toEqual(new Set(codecs));
    expect([...new Map(letters.map(({ id, workspace }) => [id, workspace])).values()].sort()).toEqual(codecs);

    mended = true;
    await rig.database.transaction((tx) =>
      bus.replay(
        tx,
        letters.find(({ workspace }) => workspace === 'zstd'),
      ),
    );
    await bus.drained('triggers');
    expect(records.at(-1)).toMatchObject({
      key: Buffer.from('poison'),
      value: Buffer.from([0, 255]),
      headers: { codec: 'zstd' },
    });
  });

  it("writes to users' topics, but not to its own, and a missing one harms no other", async () => {
    const bus = await open();
    const topic = await createTopic('orders');
    await expect(bus.produce({ topic: `${topic}-missing`, value: '' })).rejects.toThrow(Unavailable);
    await expect(bus.produce({ topic, value: 'x'.repeat(1_100_000) })).rejects.toThrow(Rejected);
    for (const own of ['due', 'events', 'events.acme']) {
      await expect(bus.produce({ topic: `${rig.topics.prefix}.${own}`, value: '' })).rejects.toThrow(Rejected);
    }
    expect(await bus.produce({ topic, key: 'k', value: 'v' })).toMatchObject({ offset: 0 });
    await rig.admin.deleteTopics({ topics: [topic] });
    expect(await bus.produce({ topic: await createTopic('other'), value: 'v' })).toMatchObject({ offset: 0 });
  });

  it('signs in with SCRAM, and says so when the password is wrong', async () => {
    const { brokers, ...sasl } = sharedServers().kafka.scram;
    const bus = await open({ brokers: [brokers], sasl });
    const seen = collect(bus, 'due');
    await bus.publish('due', [timer('a')]);
    await bus.drained('due');
    expect(firstArrivals(seen)).toEqual([timer('a')]);

    const stranger = await open({ brokers: [brokers], sasl: { ...sasl, password: 'mistyped' } });
    await until('it says why', async () => /authentication failed/i.test((await stranger.health()).problems[0]));
  });

  it('is unready but not stalled while Kafka is away, and another process sends what it committed', async () => {
    const cutOff = await open({ brokers: [`127.0.0.1:${await freePort()}`] }, { stallMs: 1 });
    await rig.database.transaction(async (tx) => cutOff.send(tx, 'due', [timer('committed')]));
    await expect(cutOff.publish('due', [timer('refused')], { deadlineMs: 200 })).rejects.toThrow(Unavailable);
    expect(await cutOff.health()).toMatchObject({ ready: false, stalled: false });
    expect((await cutOff.readings()).outboxAgeMs).toBeGreaterThan(0);

    const bus = await open();
    const seen = collect(bus, 'due');
    await bus.drained('due');
    expect(seen[0]).toEqual(timer('committed'));
  });
});
