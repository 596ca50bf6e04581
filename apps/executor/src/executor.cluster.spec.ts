import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, expect, it } from '@jest/globals';
import type { AttemptResult } from '@morrow/contracts';
import { Kafka, logLevel } from 'kafkajs';
import { freshDatabase, freshTopics } from '../../../test/stack/index.js';
import { Dispatcher } from './dispatch/dispatcher.js';
import { Lease } from './dispatch/lease.js';
import {
  attemptOf,
  gate,
  startExecutor,
  startReceiver,
  times,
  until,
  webhook,
  type TestExecutor,
} from './executor.fixture.js';

const results: AttemptResult[] = [];
const closers: (() => Promise<unknown>)[] = [];
let topics;
let env;
let a: TestExecutor;
let b: TestExecutor;

async function start() {
  const executor = await startExecutor(env, results);
  closers.push(executor.close);
  return executor;
}

async function receive(answer?) {
  const receiver = await startReceiver(answer);
  closers.push(receiver.close);
  return receiver;
}

const sortedIds = (rows) => rows.map(({ id, actionId }) => id ?? actionId).sort();

beforeAll(async () => {
  const database = await freshDatabase();
  topics = await freshTopics();
  closers.push(database.drop, topics.drop);
  env = {
    DATABASE_URL: database.url,
    KAFKA_BROKERS: String(topics.brokers),
    MORROW_TOPIC_PREFIX: topics.prefix,
    MORROW_PARTITIONS: '2',
    MORROW_ENDPOINT_CONCURRENCY: '4',
  };
  [a, b] = [await start(), await start()];
});
afterAll(async () => {
  for (const close of closers.reverse()) await close();
});

it('sends each attempt once when two executors are given the same batches at once', async () => {
  const receiver = await receive();
  const batches = times(10, () => times(50, () => webhook(receiver.url)));
  await Promise.all(
    [a, b].map(async (executor) => {
      for (const batch of batches) await executor.admit(batch);
    }),
  );
  await a.outcomes(batches.flat());
  expect(sortedIds(receiver.hits)).toEqual(sortedIds(batches.flat()));
});

it('sends each attempt once when two executors claim from one queue', async () => {
  const { answer, open } = gate();
  const receiver = await receive(() => answer);
  const attempts = times(600, () => webhook(receiver.url));
  await a.admit(attempts);
  await receiver.untilHits('/', 8);
  open();
  await a.outcomes(attempts);
  expect(sortedIds(receiver.hits)).toEqual(sortedIds(attempts));
});

it('keeps to each throttle at the receiver when two executors race on it', async () => {
  const receiver = await receive(({ body }) => sleep(body.ms, 200));
  const keys = ['x', 'y', 'z'];
  const batch = (round: number) =>
    keys.map((key) =>
      webhook(
        `${receiver.url}/${key}`,
        { body: `{"ms":${(round * 7) % 40}}` },
        { throttle: { key, limit: 5, perMs: 250 } },
      ),
    );
  const batches = times(40, batch);
  await Promise.all(batches.map((attempts, round) => (round % 2 ? a.admit(attempts) : b.admit(attempts.toReversed()))));
  await a.outcomes(batches.flat());
  expect(sortedIds(receiver.hits)).toEqual(sortedIds(batches.flat()));
  for (const key of keys) {
    const seen = receiver.hitsAt(`/${key}`).map(({ at }) => at);
    expect(Math.min(...seen.slice(5).map((at, index) => at - seen[index]))).toBeGreaterThanOrEqual(250);
  }
  await until(
    'the throttles to go',
    async () => (await a.database.query('select from executor.throttles')).length === 0,
  );
});

it('finishes its calls and hands back the rest when it shuts down', async () => {
  const leaving = await start();
  const { answer, open } = gate();
  const receiver = await receive(() => answer);
  const attempts = times(30, () => webhook(receiver.url));
  await leaving.admit(attempts);
  await receiver.untilHits('/', 4);
  const dispatcher = leaving.get(Dispatcher);
  const closed = leaving.close();
  await until('it to stop taking work', () => !dispatcher.planRoom()('elsewhere:80', 1));
  open();
  await closed;
  await a.outcomes(attempts);
  expect(sortedIds(receiver.hits)).toEqual(sortedIds(attempts));
});

it('repeats the call of an executor that lost its lease, within the throttle', async () => {
  const receiver = await receive(() => (receiver.hits.length === 1 ? gate().answer : 200));
  const attempt = webhook(receiver.url, {}, { throttle: { key: 'lost', limit: 1, perMs: 1500 } });
  await a.admit([attempt]);
  await receiver.untilHits('/');
  const [{ last }] = await a.database.query<{ last: number }>('select max(id) as last from executor.leases');
  for (const executor of [a, b]) executor.get(Lease).lapse();
  await until('the call to be cut off', () => a.get(Dispatcher).running + b.get(Dispatcher).running === 0);
  const endedAt = Date.now();
  // Only the lapsed ones: either executor may have taken a new lease already.
  await a.database.query('delete from executor.leases where id <= $1', [last]);
  expect(await a.outcomes([attempt])).toMatchObject([{ status: 200 }]);
  expect(sortedIds(receiver.hits)).toEqual([attempt.actionId, attempt.actionId]);
  expect(receiver.hits[1].at - endedAt).toBeGreaterThanOrEqual(1500);
});

it('keeps outcomes that it cannot write, and writes them later', async () => {
  const receiver = await receive();
  const attempts = times(4, () => webhook(receiver.url));
  await a.database.transaction(async (tx) => {
    await tx.query('lock table executor.results in share mode');
    await a.admit(attempts);
    await receiver.untilHits('/', 4);
    const blocked = `select pg_terminate_backend(pid) from pg_locks
                     where not granted and relation = 'executor.results'::regclass
                       and database = (select oid from pg_database where datname = current_database())`;
    await until('the write to be cut off', async () => (await tx.query(blocked)).length > 0);
  });
  expect(await a.outcomes(attempts)).toMatchObject(times(4, () => ({ status: 200 })));
  expect(sortedIds(receiver.hits)).toEqual(sortedIds(attempts));
});

it("publishes a record to an allowed topic, and never to another or to Morrow's own", async () => {
  const topic = `out-${topics.prefix}`;
  const kafka = new Kafka({ brokers: env.KAFKA_BROKERS.split(','), logLevel: logLevel.NOTHING });
  const admin = kafka.admin();
  await admin.createTopics({ topics: [{ topic }], waitForLeaders: false });
  closers.push(() => admin.deleteTopics({ topics: [topic] }).finally(() => admin.disconnect()));
  await until('the topic', () => admin.fetchTopicOffsets(topic));
  const record = (to: string) => attemptOf({ kind: 'kafka', topic: to, key: 'k', value: '{"a":1}', headers: {} });
  const refused = { kind: 'error', code: 'topic_not_allowed', retryable: false };
  expect(await a.outcomeOf(record(`${topics.prefix}.events`))).toMatchObject(refused);
  await a.changeWorkspace({ kafkaTopics: ['out-*'] });
  expect(await a.outcomeOf(record('other'))).toMatchObject(refused);
  expect(await a.outcomeOf(record(topic))).toMatchObject({ kind: 'done' });
  expect(await admin.fetchTopicOffsets(topic)).toMatchObject([{ high: '1' }]);
});
