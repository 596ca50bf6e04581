import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { Kafka } from 'kafkajs';
import { Webhook } from 'standardwebhooks';
import { areGroupsDrained } from '../chaos/groups.js';
import { runMorrow, SERVICES, sql, startReceiver, startStack, until } from '../stack/index.js';

it('moves waiting runs, keys and the log from embedded to a cluster, and back once Kafka holds no work', async () => {
  const receiver = await startReceiver();
  const stacks = [];
  const started = async (options) => stacks[stacks.push(await startStack(options)) - 1];
  const refusal = (text: string) => ({ code: 1, stderr: expect.stringContaining(text) });
  try {
    const old = await started({ mode: 'embedded' });
    const { MORROW_ENCRYPTION_KEY } = old.env;
    const cluster = await started({ mode: 'cluster', layout: [SERVICES], env: { MORROW_ENCRYPTION_KEY } });
    const [there, back] = ['there', 'back'].map((name) => join(old.folder, `${name}.jsonl.gz`));

    const http = { url: `${receiver.url}/due`, body: { n: '{{ event.data.n }}' } };
    await old.api.publish('remind', [{ id: 'call', delay: '{{ event.data.wait }}', http }]);
    const event = (n: number, wait: string) => ({ id: `e${n}`, type: 'remind', subject: 'u1', data: { n, wait } });
    const { key } = await old.api.ok('POST', '/v1/keys', { role: 'admin' });
    const { secret } = await old.api.get('/v1/workspace/signing-secret');
    await old.api.send([event(1, '1 second'), event(2, '30 days'), event(3, '60 days')]);
    const [finished] = await old.api.untilEnded({ workflow: 'remind' });
    const [near, distant] = await old.api.untilWaits({}, 2);
    await old.api.publish('held', [{ id: 'call', http: { url: `${receiver.url}/held` } }]);
    const pause = await old.api.ok('POST', '/v1/pauses', { workflow: 'held' });
    await old.api.send({ type: 'held' });
    await old.api.untilWaits({ pause: pause.id });
    expect(await runMorrow(['export', there], { env: old.env })).toMatchObject(refusal('Another Morrow process'));
    await old.api.ok('POST', `/v1/waits/${near.id}/reschedule`, { for: '5 seconds' });
    await old.kill('SIGKILL');

    expect(await runMorrow(['export', there], { env: old.env })).toMatchObject({ code: 0 });
    expect(statSync(there).mode & 0o777).toBe(0o600);
    const { env } = cluster;
    expect(await runMorrow(['import', there], { env })).toMatchObject(refusal('Morrow is running'));
    await cluster.kill('SIGTERM');
    const otherKey = { ...env, MORROW_ENCRYPTION_KEY: 'x'.repeat(32) };
    expect(await runMorrow(['import', there], { env: otherKey })).toMatchObject(refusal('old encryption key'));
    expect(await runMorrow(['import', there], { env })).toMatchObject({ code: 0 });
    await cluster.start();

    const api = cluster.api.withKey(key);
    const [, fired] = await receiver.untilHits('/due', 2);
    expect(new Webhook(secret).verify(fired.text, fired.headers)).toEqual({ n: 2 });
    await api.send([event(1, '1 second'), event(4, '1 second')]);
    await api.untilEnded({ event: 'e4' });
    expect(receiver.hits.map((hit) => hit.body.n)).toEqual([1, 2, 4]);
    expect(await api.get(`/v1/runs/${finished.id}`)).toEqual(finished);
    expect(await api.list('/v1/audit', { action: 'wait' })).toMatchObject([{ target: near.id, key: 'root' }]);
    expect(await api.list('/v1/pauses')).toMatchObject([{ id: pause.id, status: 'paused', held: 1 }]);
    await api.ok('DELETE', `/v1/pauses/${pause.id}`);
    expect(await api.untilEnded({ workflow: 'held' })).toMatchObject([{ status: 'completed' }]);
    // The log's word that a run has ended says nothing of the other topics.
    await until('Kafka holds no work', async () => {
      const unsent = await sql(env.DATABASE_URL, 'select from messaging.outbox');
      return unsent.length === 0 && areGroupsDrained(env);
    });
    await cluster.kill('SIGTERM');

    expect(await runMorrow(['export', back], { env })).toMatchObject({ code: 0 });
    const home = { MORROW_ENCRYPTION_KEY, MORROW_DATA: join(old.folder, 'home') };
    expect(await runMorrow(['import', back], { env: home })).toMatchObject({ code: 0 });
    expect(await (await started({ env: home })).api.list('/v1/waits')).toEqual([distant]);

    const producer = new Kafka({ brokers: env.KAFKA_BROKERS.split(','), logLevel: 0 }).producer();
    await producer.connect();
    await producer.send({ topic: `${env.MORROW_TOPIC_PREFIX}.events`, messages: [{ value: '{"type":"remind"}' }] });
    await producer.disconnect();
    expect(await runMorrow(['export', `${back}.2`], { env })).toMatchObject(
      refusal('Kafka still holds work (1 record'),
    );
    expect(existsSync(`${back}.2`)).toBe(false);
  } finally {
    await Promise.all([receiver.close(), ...stacks.map((stack) => stack.stop())]);
  }
}, 900_000);
