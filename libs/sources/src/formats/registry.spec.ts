import { createRequire } from 'node:module';
import fc from 'fast-check';
import { startRegistry } from '../../../../test/stack/registry.js';
import { Unreadable } from '../input.js';
import { mapped, sourceOf } from '../source.fixture.js';
import { avroDecoder } from './avro.js';
import { Registry, RegistryAway } from './registry.js';

const require = createRequire(import.meta.url);
const confluent = (file: string) => require(`@confluentinc/schemaregistry/dist/${file}.js`);
const [avsc, protobuf, wkt] = ['avsc', '@bufbuild/protobuf', '@bufbuild/protobuf/wkt'].map((name) => require(name));
const LONG = avsc.types.LongType.__with({
  fromBuffer: (bytes) => bytes.readBigInt64LE(),
  toBuffer: (value) => Buffer.from(new BigInt64Array([BigInt(value)]).buffer),
  fromJSON: BigInt,
  toJSON: Number,
  isValid: (value) => typeof value === 'bigint',
  compare: (a, b) => Number(a > b) - Number(a < b),
});
const typeHook = (schema) => (schema.type === 'long' ? LONG : undefined);

let server, client;
beforeAll(async () => {
  server = await startRegistry();
  client = new (confluent('schemaregistry-client').SchemaRegistryClient)({ baseURLs: [server.url] });
});
afterAll(() => server.close());

const record = (name: string, fields: object) => ({
  type: 'record',
  name,
  fields: Object.entries(fields).map(([field, type]) => ({ name: field, type })),
});
const framed = (id: number, bytes: Buffer) => Buffer.concat([Buffer.from([0, 0, 0, 0, id]), bytes]);
const register = (subject: string, schema, references?) =>
  client.register(subject, {
    schema: JSON.stringify(schema),
    references: references?.map((name) => ({ name, subject: name, version: 1 })),
  });

it('reads what avsc writes, for any long and any text', () => {
  const node = record('shop.Node', {
    n: 'long',
    text: ['null', 'string'],
    next: ['null', 'Node'],
    flags: { type: 'map', values: { type: 'array', items: 'boolean' } },
  });
  const [type, decode] = [avsc.Type.forSchema(node, { typeHook }), avroDecoder([JSON.stringify(node)])];
  const exact = (value) => value && { ...value, n: BigInt(value.n), next: exact(value.next) };
  const { value } = fc.letrec((tie) => ({
    value: fc.record({
      n: fc.oneof(fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n), fc.bigInt(-(2n ** 54n), 2n ** 54n), fc.bigInt(-999n, 999n)),
      text: fc.option(fc.string({ unit: 'grapheme' })),
      next: fc.option(tie('value'), { maxDepth: 2 }),
      flags: fc.dictionary(fc.stringMatching(/^[a-c]{0,3}$/), fc.array(fc.boolean())),
    }),
  }));
  fc.assert(
    fc.property(value, (given) => void expect(exact(decode(type.toBuffer(given)))).toEqual(given)),
    { seed: 19, numRuns: 300 },
  );
  const refuses = (bytes: Uint8Array) => {
    try {
      decode(Buffer.from(bytes));
    } catch (error) {
      expect(error).toBeInstanceOf(Unreadable);
    }
  };
  fc.assert(fc.property(fc.uint8Array(), refuses), { seed: 19, numRuns: 500 });
});

it('refuses a list that claims more items than it could have', () => {
  const decode = avroDecoder(['{"type":"array","items":"null"}']);
  expect(decode(Buffer.from([4, 1, 0, 0]))).toEqual([null, null, null]);
  expect(() => decode(Buffer.from([254, 255, 255, 255, 255, 255, 1, 0]))).toThrow('does not fit');
});

it('gives long integers, decimals and timestamps exactly, through references', async () => {
  const money = record('shop.Money', { amount: { type: 'bytes', logicalType: 'decimal', precision: 30, scale: 2 } });
  const line = record('shop.Line', { price: 'shop.Money', weight: 'float' });
  const order = record('shop.Order', {
    id: 'long',
    lines: { type: 'array', items: 'Line' },
    total: 'Money',
    at: ['null', { type: 'long', logicalType: 'timestamp-micros' }],
    day: { type: 'int', 'connect.name': 'io.debezium.time.Date' },
    state: { type: 'enum', name: 'State', symbols: ['NEW', 'PAID'] },
    either: ['int', 'double'],
    raw: { type: 'fixed', name: 'Raw', size: 2 },
  });
  await register('shop.Money', money);
  await register('shop.Line', line, ['shop.Money']);
  const id = await register('orders-value', order, ['shop.Line', 'shop.Money']);
  const options = { registry: {}, typeHook };
  const type = [money, line, order].map((schema) => avsc.Type.forSchema(schema, options)).at(-1);
  const bytes = type.toBuffer({
    id: 9007199254740993n,
    lines: [{ price: { amount: Buffer.from([0xfb]) }, weight: 0.1 }],
    total: { amount: Buffer.from('42ed123b0bd8203a0c', 'hex') },
    at: 1805103000000001n,
    day: 20892,
    state: 'PAID',
    either: { double: NaN },
    raw: Buffer.from('hi'),
  });
  expect(await new Registry(server.url).decode(framed(id, bytes))).toEqual({
    id: 9007199254740993n,
    lines: [{ price: { amount: '-0.05' }, weight: 0.1 }],
    total: { amount: '12345678901234567890.04' },
    at: '2027-03-15T09:30:00.000001Z',
    day: '2027-03-15',
    state: 'PAID',
    either: 'NaN',
    raw: 'aGk=',
  });
});

it("reads what the registry's Protobuf serializer writes, with the imports of an import", async () => {
  const field = (name: string, number: number, type: number, more = {}) => ({
    name,
    jsonName: name,
    number,
    type,
    label: 1,
    ...more,
  });
  const of = (name: string, number: number, typeName: string, more?) => field(name, number, 11, { typeName, ...more });
  const file = (name: string, dependency: string[], ...messageType) =>
    protobuf.create(wkt.FileDescriptorProtoSchema, {
      name,
      package: 'shop',
      syntax: 'proto3',
      dependency,
      messageType,
    });
  const { file_confluent_types_decimal: decimals } = confluent('confluent/types/decimal_pb');
  const decimal = { ...decimals.proto, name: 'confluent/type/decimal.proto' };
  const files = [
    file('money.proto', ['confluent/type/decimal.proto'], {
      name: 'Money',
      field: [of('amount', 1, '.confluent.type.Decimal')],
    }),
    file('line.proto', ['money.proto'], { name: 'Line', field: [of('price', 1, '.shop.Money')] }),
    file(
      'order.proto',
      ['line.proto', 'google/protobuf/timestamp.proto'],
      { name: 'Other' },
      {
        name: 'Order',
        enumType: [{ name: 'State', value: [{ name: 'NEW', number: 0 }] }],
        field: [
          field('order_id', 1, 3),
          field('count', 2, 3),
          field('state', 3, 14, { typeName: '.shop.Order.State' }),
          of('lines', 4, '.shop.Line', { label: 3 }),
          of('at', 5, '.google.protobuf.Timestamp'),
          of('gift', 6, '.shop.Line'),
        ],
      },
    ),
  ];
  const known = (name: string) =>
    files.find((each) => each.name === name) ??
    (name.startsWith('google') ? wkt.file_google_protobuf_timestamp : decimal);
  const types = protobuf.createFileRegistry(files[2], known);
  const Order = types.getMessage('shop.Order');
  const config = {
    autoRegisterSchemas: true,
    subjectNameStrategyType: 'TOPIC',
    registry: protobuf.createMutableRegistry(types),
  };
  const serializer = new (confluent('serde/protobuf').ProtobufSerializer)(client, 'VALUE', config);
  const message = protobuf.create(Order, {
    orderId: 9007199254740993n,
    lines: [{ price: { amount: { value: Uint8Array.of(7, 198), scale: 2 } } }],
    at: { seconds: 1805103000n, nanos: 1 },
  });
  expect(await new Registry(server.url).decode(await serializer.serialize('proto', message))).toEqual({
    order_id: 9007199254740993n,
    count: 0,
    state: 'NEW',
    lines: [{ price: { amount: '19.90' } }],
    at: '2027-03-15T09:30:00.000000001Z',
    gift: null,
  });
});

it('reads JSON Schema and a key, logs in, and tells an outage from a schema that is missing', async () => {
  const id = await client.register('json-value', { schemaType: 'JSON', schema: '{"type":"object"}' });
  const keyId = await register('json-key', record('Key', { id: 'int' }));
  const source = sourceOf({ kafka: { topic: 'json', format: 'registry' }, event: { subject: '{{ key.id }}' } });
  const registry = new Registry(server.url.replace('//', '//key:s%2Fcret@'));
  const read = (body: Buffer) => mapped(source, body, { registry, key: framed(keyId, Buffer.from([14])) });
  const body = framed(id, Buffer.from('{"n":12345678901234567890}'));
  for (const status of [503, 401, 404]) {
    server.outage = status;
    await expect(read(body)).rejects.toBeInstanceOf(RegistryAway);
  }
  server.outage = undefined;
  expect((await read(body)).events).toMatchObject([{ subject: '7', data: { n: 12345678901234567890n } }]);
  expect(server.hits.at(-1).headers.authorization).toBe(`Basic ${btoa('key:s/cret')}`);
  const asked = server.hits.length;
  await read(body);
  expect(server.hits).toHaveLength(asked);
  expect((await read(framed(200, Buffer.alloc(1)))).reason).toMatch(/Schema not found.*id 200/);
  expect((await read(Buffer.from('{"n":1}'))).reason).toContain('format json');
});
