import { setTimeout as sleep } from 'node:timers/promises';
import kafkajs from 'kafkajs';
import { Agent, request } from 'undici';
import { seedsOf } from '../stack/kafka.js';

/** Longer than ingest takes to answer 503. */
const PATIENCE_MS = 10_000;
const MOST_IN_A_BATCH = 500;

/** A client that gives up on a frozen replica as a user's would. `status` is 0 when no answer came. */
export function openClient({ url, key }) {
  const dispatcher = new Agent({ bodyTimeout: PATIENCE_MS });
  const headers = { authorization: `Bearer ${key}`, 'content-type': 'application/json' };
  const statuses = {};
  async function call(method, path, body, headersTimeout = PATIENCE_MS) {
    const answer = await request(url + path, {
      method,
      headers,
      body: JSON.stringify(body),
      dispatcher,
      headersTimeout,
    })
      .then(async (response) => ({ status: response.statusCode, body: await response.body.json() }))
      .catch(() => ({ status: 0 }));
    statuses[answer.status] = (statuses[answer.status] ?? 0) + 1;
    return answer;
  }
  return { call, statuses, close: () => dispatcher.destroy() };
}

/** Gathers events into batches, and offers each again, under the same ids, until `write` confirms it. */
export function batching(write, signal) {
  const queue = [];
  let draining;
  async function drain() {
    while (queue.length > 0 && !signal.aborted) {
      await sleep(20);
      const batch = queue.splice(0, MOST_IN_A_BATCH);
      const sentAt = Date.now();
      while (!signal.aborted && !(await write(batch.map(({ event }) => event)))) await sleep(250);
      if (!signal.aborted) for (const { resolve } of batch) resolve({ sentAt, acceptedAt: Date.now() });
    }
    draining = undefined;
  }
  /** Resolves with when the event was first sent, and when its producer was told that it had been accepted. */
  return (event) =>
    new Promise((resolve) => {
      queue.push({ event, resolve });
      draining ??= drain();
    });
}

/** Writes events to a topic. A producer that has failed is replaced, since kafkajs keeps its broken connections. */
export function openTopic({ KAFKA_BROKERS }, topic) {
  const kafka = new kafkajs.Kafka({
    brokers: () => seedsOf(KAFKA_BROKERS),
    logLevel: kafkajs.logLevel.NOTHING,
    connectionTimeout: PATIENCE_MS,
    requestTimeout: PATIENCE_MS,
    retry: { retries: 0 },
  });
  const create = () => kafka.producer({ createPartitioner: kafkajs.Partitioners.DefaultPartitioner });
  let producer = create();
  const close = () => producer.disconnect().catch(() => {});
  async function write(events) {
    const messages = events.map((event) => ({ key: event.subject, value: JSON.stringify(event) }));
    try {
      await producer.connect();
      await producer.send({ topic, acks: -1, messages });
      return true;
    } catch {
      void close();
      producer = create();
      return false;
    }
  }
  return { write, close };
}
