// Each interface that users call, at two sizes and with large bodies: events from the first byte until each has its waiting run,
// and lists read to their end. After a build: `node test/bench/interfaces.bench.js [--count N] [--profile] [KIND…]`.
import { createHmac } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import kafkajs from 'kafkajs';
import { Pool } from 'undici';
import { Morrow } from '../../dist/client/index.js';
import { runMorrow, startRegistry, until, withKafkaAdmin } from '../stack/index.js';
import { BIN } from '../stack/morrow.js';
import { inBatches, Rig } from './rig/rig.js';
import { Servers } from './rig/servers.js';
import { describe } from './systems/catalogue.js';

const { values, positionals } = parseArgs({
  options: { count: { type: 'string', default: '2000' }, profile: { type: 'boolean' } },
  allowPositionals: true,
});
const require = createRequire(import.meta.url);
const [avro, protobuf, wkt] = ['avsc', '@bufbuild/protobuf', '@bufbuild/protobuf/wkt'].map((name) => require(name));
const SECRET = 'whsec_bench';
const REQUESTS_IN_FLIGHT = 32;
const ITEMS = 100;
/** About 200 bytes and 30 kB as JSON. */
const LINES = { small: 2, large: 450 };

const lineOf = (n) => ({ sku: `sku-${n * 7919}`, title: 'A thing that was bought', cents: 1999 + n });
const recordOf = (name, fields) => ({
  type: 'record',
  name,
  fields: Object.entries(fields).map(([field, type]) => ({ name: field, type })),
});
const AVRO = recordOf('Order', {
  id: 'string',
  customer: 'string',
  lines: { type: 'array', items: recordOf('Line', { sku: 'string', title: 'string', cents: 'long' }) },
});
const fieldsOf = (fields) =>
  Object.entries(fields).map(([name, type], at) => ({ name, number: at + 1, label: 1, ...type }));
const TEXT = { type: 9 };
const PROTO = protobuf.create(wkt.FileDescriptorProtoSchema, {
  name: 'order.proto',
  syntax: 'proto3',
  messageType: [
    { name: 'Order', field: fieldsOf({ id: TEXT, customer: TEXT, lines: { type: 11, typeName: '.Line', label: 3 } }) },
    { name: 'Line', field: fieldsOf({ sku: TEXT, title: TEXT, cents: { type: 5 } }) },
  ],
});
const [avroType, protoType] = [
  avro.Type.forSchema(AVRO),
  protobuf.createFileRegistry(PROTO, () => undefined).getMessage('Order'),
];

const registry = await startRegistry();
async function framer(subject, schemaType, schema, ...indexes) {
  const post = {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ schemaType, schema }),
  };
  const { id } = await (await fetch(`${registry.url}/subjects/${subject}/versions`, post)).json();
  return (bytes) => Buffer.concat([Buffer.from([0, 0, 0, 0, id, ...indexes]), bytes]);
}
const asAvro = await framer('avro', 'AVRO', JSON.stringify(AVRO));
const asProtobuf = await framer(
  'proto',
  'PROTOBUF',
  Buffer.from(protobuf.toBinary(wkt.FileDescriptorProtoSchema, PROTO)).toString('base64'),
  0,
);

function signed(body) {
  const at = Math.floor(Date.now() / 1000);
  return { 'stripe-signature': `t=${at},v1=${createHmac('sha256', SECRET).update(`${at}.${body}`).digest('hex')}` };
}

const webhook = { verify: 'stripe', secret: 'HOOK' };
const event = (type, of = 'body') => ({ type, id: `{{ ${of}.id }}`, subject: `{{ ${of}.customer }}` });
const eventOf = (order, type) => ({ type, id: order.id, subject: order.customer, data: order });
const asEvent = (order, type) => JSON.stringify(eventOf(order, type));

async function inFlight(count, items, work) {
  const queue = items.values();
  const worker = async () => {
    for (const item of queue) await work(item);
  };
  await Promise.all(Array.from({ length: count }, worker));
}

async function sendFile(lines, { url, key, folder }) {
  const file = join(folder, 'events.jsonl');
  writeFileSync(file, lines.join('\n'));
  const { code, stderr } = await runMorrow(['send', file], { env: { MORROW_URL: url, MORROW_API_KEY: key } });
  if (code !== 0) throw new Error(stderr);
}

/** `encode` makes a request or a record of an order, or of `each` of them. `send` takes those in place of HTTP or Kafka. */
const KINDS = {
  '/v1/events': { encode: asEvent },
  batches: { each: ITEMS, encode: (orders, type) => JSON.stringify(orders.map((order) => eventOf(order, type))) },
  '/v1/later': { encode: (body) => JSON.stringify({ delay: '1 day', http: { url: registry.url, body } }) },
  client: {
    encode: eventOf,
    send(events, { url, key }) {
      const morrow = new Morrow({ url, key });
      return inFlight(REQUESTS_IN_FLIGHT, events, (event) => morrow.send(event));
    },
  },
  'morrow send': { encode: asEvent, send: sendFile },
  webhook: { source: (type) => ({ webhook, event: event(type) }), encode: (order) => JSON.stringify(order) },
  each: {
    source: (type) => ({ webhook, each: 'body', event: event(type, 'item') }),
    each: ITEMS,
    encode: (orders) => JSON.stringify(orders),
  },
  'morrow.events': { kafka: true, encode: asEvent },
  json: { kafka: {}, encode: (order) => JSON.stringify(order) },
  avro: { kafka: { format: 'registry' }, encode: (order) => asAvro(avroType.toBuffer(order)) },
  protobuf: {
    kafka: { format: 'registry' },
    encode: (order) => asProtobuf(protobuf.toBinary(protoType, protobuf.create(protoType, order))),
  },
  subject: {
    kafka: {},
    source: () => ({ subject: { id: '{{ body.after.customer }}', attributes: '{{ body.after }}' } }),
    encode: (after) => JSON.stringify({ op: 'c', before: null, after }),
  },
};

/** Each is read for the trial before it, by this filter. */
const LISTS = { '/v1/waits': 'workflow', '/v1/runs': 'workflow', '/v1/actions': 'workflow', '/v1/event-log': 'type' };

let trials = 0;

/** Gives how many of `count` things `work` does in a second, and the CPU of Morrow and Postgres for each. */
async function timed(rig, name, count, work) {
  const [before, beganAt] = [await rig.usage(), performance.now()];
  await rig.phase(name.replace(/\W+/g, '-'), work);
  const rate = Math.round((count * 1000) / (performance.now() - beganAt));
  await rig.untilQuiet();
  const { cpuUs } = await rig.costSince(before, count);
  return [rate, cpuUs.morrow + cpuUs.postgres].map((figure) => figure.toLocaleString('en'));
}

const readList = (rig, path, name, count) =>
  timed(rig, `${path} ${count}`, count, async () => {
    let [read, cursor] = [0, ''];
    do {
      const page = await rig.system.call('GET', `${path}?${LISTS[path]}=${name}${cursor}`);
      read += page.items.length;
      cursor = page.next && `&cursor=${encodeURIComponent(page.next)}`;
    } while (cursor);
    if (read < count) throw new Error(`${path} listed ${read} of ${count}.`);
  });

async function measure(rig, producer, kind, size, count) {
  const [{ system }, name] = [rig, `trial${++trials}`];
  const {
    encode,
    kafka,
    each,
    send: ownWay,
    source = kafka && kafka !== true && ((type) => ({ event: event(type) })),
  } = KINDS[kind];
  const topic = kafka === true ? `${system.topicPrefix}.events` : `${name}-of-${system.topicPrefix}`;
  const trigger = kind === 'subject' ? { event: 'morrow.subject.updated' } : { event: name };
  await system.call('PUT', `/v1/workflows/${name}?publish=true`, {
    name,
    trigger,
    steps: [{ id: 'a', delay: '1 day', log: 'Due' }],
  });
  if (kafka && source)
    await withKafkaAdmin(rig.kafka.brokers, (admin) =>
      admin.createTopics({ topics: [{ topic, numPartitions: 4 }], waitForLeaders: false }),
    );
  const document = source && { source: name, ...source(name), ...(kafka && { kafka: { topic, ...kafka } }) };
  if (document) await until('its topic has leaders', () => system.call('PUT', `/v1/sources/${name}`, document));
  const lines = Array.from({ length: LINES[size] }, (_, n) => lineOf(n));
  const orderOf = (n) => ({ id: `${name}-${n}`, customer: `${name}-customer-${n}`, lines });
  const bodyOf = (n) =>
    encode(each ? Array.from({ length: each }, (_, at) => orderOf(n * each + at)) : orderOf(n), name);
  const { key } = await system.call('POST', '/v1/keys', { role: 'scheduler' });
  const pool = new Pool(system.url, { connections: REQUESTS_IN_FLIGHT });

  let posted = 0;
  function post(body) {
    const [method, path] =
      kind === '/v1/later'
        ? ['PUT', `${kind}/${name}-${posted++}`]
        : ['POST', source ? `/hooks/default/${name}` : '/v1/events'];
    const headers = source ? signed(body) : { authorization: `Bearer ${key}`, 'content-type': 'application/json' };
    return until('it is taken', async () => {
      const answer = await pool.request({ method, path, headers, body });
      await answer.body.dump();
      return answer.statusCode < 300;
    });
  }
  // In batches that fit a topic's default limit.
  const step = size === 'large' ? 25 : 500;
  function send(bodies) {
    if (ownWay) return ownWay(bodies, { url: system.url, key, folder: system.folder });
    if (!kafka) return inFlight(each ? 4 : REQUESTS_IN_FLIGHT, bodies, post);
    return inBatches(bodies.length, async (first, length) => {
      for (let at = first; at < first + length; at += step) {
        const messages = bodies.slice(at, Math.min(at + step, first + length)).map((value) => ({ value }));
        await until('it is taken', () => producer.send({ topic, messages }));
      }
    });
  }
  // A call by `/v1/later` has its run when it is answered.
  const started = (runs) =>
    until('every run has started', async () => kind === '/v1/later' || (await system.started(name)) >= runs, {
      timeoutMs: 600_000,
      everyMs: 25,
    });

  const [first, ...bodies] = Array.from({ length: 1 + count / (each ?? 1) }, (_, n) => bodyOf(n));
  await send([first]);
  await started(each ?? 1);
  const figures = await timed(rig, `${kind} ${count}`, count, () =>
    send(bodies).then(() => started(count + (each ?? 1))),
  );
  if (source) await system.call('DELETE', `/v1/sources/${name}`);
  await Promise.all([system.call('PUT', `/v1/workflows/${name}/enabled`, { enabled: false }), pool.close()]);
  return { name, count, figures };
}

const { profile } = values;
const servers = new Servers({ profile });
const options = { bin: BIN, profile, env: { SCHEMA_REGISTRY_URL: registry.url } };
const rig = new Rig(describe('morrow-kafka'), { options, servers, receiver: { call: () => registry.url } });
let producer;
try {
  await rig.open();
  await rig.system.call('PUT', '/v1/secrets/HOOK', { value: SECRET });
  const kafka = new kafkajs.Kafka({ brokers: rig.kafka.brokers.split(','), logLevel: kafkajs.logLevel.NOTHING });
  producer = kafka.producer({ createPartitioner: kafkajs.Partitioners.DefaultPartitioner });
  await producer.connect();
  for (const kind of ['webhook', 'json']) await measure(rig, producer, kind, 'small', 5000);
  rig.isMeasuring = true;
  const count = Number(values.count);
  const loads = [
    ['small', count],
    ['small', 10 * count],
    ['large', count / 2],
  ];
  const print = (cells) => console.log(`| ${cells.flat().join(' | ')} |`);
  print(['Through', ...loads.map(([size, count]) => [`${count.toLocaleString('en')} ${size}, a second`, 'CPU, µs'])]);
  print(Array(7).fill('---'));
  for (const kind of positionals.length > 0 ? positionals : Object.keys(KINDS)) {
    const sent = [];
    for (const load of loads) sent.push(await measure(rig, producer, kind, ...load));
    print([kind, ...sent.map(({ figures }) => figures)]);
    for (const path of kind === 'batches' ? Object.keys(LISTS) : []) {
      const figures = [];
      for (const { name, count } of sent) figures.push(await readList(rig, path, name, count));
      print([`GET ${path}`, ...figures]);
    }
  }
} finally {
  await producer?.disconnect();
  await rig.close();
  await Promise.all([servers.stop(), registry.close()]);
}
