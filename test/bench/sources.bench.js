// Events a second through each kind of source, with small and large bodies, from the first byte until each has its waiting
// run. After a build: `node test/bench/sources.bench.js [--count N] [KIND…]`. Large bodies are sent a tenth as often.
import { createHmac } from 'node:crypto';
import { createRequire } from 'node:module';
import { parseArgs } from 'node:util';
import kafkajs from 'kafkajs';
import { Pool } from 'undici';
import { startRegistry, until, withKafkaAdmin } from '../stack/index.js';
import { BIN } from '../stack/morrow.js';
import { inBatches, Rig } from './rig/rig.js';
import { Servers } from './rig/servers.js';
import { describe } from './systems/catalogue.js';

const { values, positionals } = parseArgs({
  options: { count: { type: 'string', default: '20000' } },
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
const asEvent = (order, type) => JSON.stringify({ type, id: order.id, subject: order.customer, data: order });

/** `encode` makes a request or a record of an order, or of `each` of them. The first and the fourth use no source. */
const KINDS = {
  '/v1/events': { encode: asEvent },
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

let trials = 0;

async function measure(rig, producer, kind, size, count) {
  const [{ system }, name] = [rig, `trial${++trials}`];
  const { encode, kafka, each, source = kafka && kafka !== true && ((type) => ({ event: event(type) })) } = KINDS[kind];
  const topic = kafka === true ? `${system.topicPrefix}.events` : `${name}-of-${system.topicPrefix}`;
  const trigger = kind === 'subject' ? { event: 'morrow.subject.updated' } : { event: name };
  await system.call('PUT', `/v1/workflows/${name}?publish=true`, {
    name,
    trigger,
    steps: [{ id: 'a', delay: '1 day' }],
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
  const { key } = await system.call('POST', '/v1/keys', { role: 'producer' });
  const pool = new Pool(system.url, { connections: REQUESTS_IN_FLIGHT });

  async function post(bodies) {
    for (const body of bodies) {
      const [path, headers] = source
        ? [`/hooks/default/${name}`, signed(body)]
        : ['/v1/events', { authorization: `Bearer ${key}` }];
      await until('it is taken', async () => {
        const answer = await pool.request({ method: 'POST', path, headers, body });
        await answer.body.dump();
        return answer.statusCode < 300;
      });
    }
  }
  // In batches that fit a topic's default limit.
  const step = size === 'large' ? 25 : 500;
  function send(bodies) {
    const queue = bodies.values();
    if (!kafka) return Promise.all(Array.from({ length: each ? 4 : REQUESTS_IN_FLIGHT }, () => post(queue)));
    return inBatches(bodies.length, async (first, length) => {
      for (let at = first; at < first + length; at += step) {
        const messages = bodies.slice(at, Math.min(at + step, first + length)).map((value) => ({ value }));
        await until('it is taken', () => producer.send({ topic, messages }));
      }
    });
  }
  const started = (runs) =>
    until('every run has started', async () => (await system.started(name)) >= runs, {
      timeoutMs: 600_000,
      everyMs: 100,
    });

  const [first, ...bodies] = Array.from({ length: 1 + count / (each ?? 1) }, (_, n) => bodyOf(n));
  await send([first]);
  await started(each ?? 1);
  const [before, beganAt] = [await rig.usage(), performance.now()];
  await send(bodies);
  await started(count + (each ?? 1));
  const rate = Math.round((count * 1000) / (performance.now() - beganAt));
  await rig.untilQuiet();
  const { cpuUs } = await rig.costSince(before, count);
  if (source) await system.call('DELETE', `/v1/sources/${name}`);
  await Promise.all([system.call('PUT', `/v1/workflows/${name}/enabled`, { enabled: false }), pool.close()]);
  return [rate, cpuUs.morrow + cpuUs.postgres].map((figure) => figure.toLocaleString('en'));
}

const servers = new Servers({});
const options = { bin: BIN, env: { SCHEMA_REGISTRY_URL: registry.url } };
const rig = new Rig(describe('morrow-kafka'), { options, servers, receiver: { call: () => registry.url } });
let producer;
try {
  await rig.open();
  await rig.system.call('PUT', '/v1/secrets/HOOK', { value: SECRET });
  const kafka = new kafkajs.Kafka({ brokers: rig.kafka.brokers.split(','), logLevel: kafkajs.logLevel.NOTHING });
  producer = kafka.producer({ createPartitioner: kafkajs.Partitioners.DefaultPartitioner });
  await producer.connect();
  for (const kind of ['webhook', 'json']) await measure(rig, producer, kind, 'small', 5000);
  console.log(
    '| Through | Small: events a second | CPU, µs | Large: events a second | CPU, µs |\n|---|---|---|---|---|',
  );
  for (const kind of positionals.length > 0 ? positionals : Object.keys(KINDS)) {
    const small = await measure(rig, producer, kind, 'small', Number(values.count));
    const large = await measure(rig, producer, kind, 'large', Number(values.count) / 10);
    console.log(`| ${kind} | ${[...small, ...large].join(' | ')} |`);
  }
} finally {
  await producer?.disconnect();
  await rig.close();
  await Promise.all([servers.stop(), registry.close()]);
}
