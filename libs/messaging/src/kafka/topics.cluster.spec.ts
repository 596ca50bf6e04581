import { describe, expect, it } from '@jest/globals';
import kafkajs from 'kafkajs';
import { sharedServers, startReceiver, until } from '../../../../test/stack/index.js';
import { collect, firstArrivals, timer } from '../conformance.fixture.js';
import { checkKafka } from './checks.js';
import { useKafka } from './kafka.fixture.js';
import { tokenProvider } from './oauth.js';

const rig = useKafka();
const { AclOperationTypes, AclPermissionTypes, AclResourceTypes, ResourcePatternTypes } = kafkajs;

function asUser() {
  const { brokers, ...sasl } = sharedServers().kafka.scram;
  return { brokers: [brokers], sasl };
}

async function deny(operation: string, resourceName: string, kind = 'TOPIC') {
  const on = { resourceType: AclResourceTypes[kind], resourceName, resourcePatternType: ResourcePatternTypes.LITERAL };
  const acl = [
    { operation: AclOperationTypes.ALL, permissionType: AclPermissionTypes.ALLOW },
    { operation: AclOperationTypes[operation], permissionType: AclPermissionTypes.DENY },
  ].map((rule) => ({ ...on, ...rule, principal: 'User:morrow', host: '*' }));
  await rig.admin.createAcls({ acl });
  const any = { operation: AclOperationTypes.ANY, permissionType: AclPermissionTypes.ANY };
  await until('the rule holds', async () => (await rig.admin.describeAcls({ ...on, ...any })).resources.length > 0);
}

const doctor = async (options = {}, more = {}) =>
  (await checkKafka({ options: { ...rig.topics, ...options }, workspaces: [], now: Date.now, ...more }))
    .filter(({ status }) => status === 'failed')
    .map(({ check, detail }) => `${check.replace(`${rig.topics.prefix}.`, '')}: ${detail}`);

describe('a topic that an operator made', () => {
  it('is corrected where that loses nothing, and a stamp of its producer is never believed', async () => {
    const events = await rig.createTopic('events', { 'retention.ms': '999999999' });
    const actions = await rig.createTopic('actions');
    const before = Date.now();
    await rig.producer.send({ topic: events, messages: [{ value: '{}', timestamp: String(before - 3_600_000) }] });
    expect(await doctor()).toEqual([
      expect.stringContaining('events: message.timestamp.type is CreateTime'),
      expect.stringContaining('actions: max.message.bytes is 1048588'),
    ]);

    const bus = await rig.open();
    expect(await bus.prepare()).toEqual([]);
    const records = collect(bus, 'events');
    await bus.addEventTopic('default');
    await bus.drained('triggers');
    expect(records[0].acceptedAt).toBeGreaterThanOrEqual(before);
    expect(await rig.settingsOf(events)).toMatchObject({
      'message.timestamp.type': 'LogAppendTime',
      'retention.ms': '999999999',
    });
    expect(await rig.settingsOf(actions)).toMatchObject({ 'max.message.bytes': '8388608' });
    expect(await doctor()).toEqual([]);
    expect(await doctor({}, { now: () => Date.now() + 5000 })).toEqual([
      expect.stringMatching(/^Kafka clocks: .* behind/),
    ]);
  });

  it('is named at the start when it cannot be used or corrected', async () => {
    await rig.createTopic('events', { 'cleanup.policy': 'compact' });
    await deny('ALTER_CONFIGS', await rig.createTopic('actions'));
    await deny('WRITE', `${rig.topics.prefix}.due`);
    const bus = await rig.open(asUser());
    expect((await bus.prepare()).sort()).toEqual([
      expect.stringMatching(/actions: max.message.bytes is 1048588, .* Set it to 8388608.$/),
      expect.stringContaining('due: Morrow may not write'),
      expect.stringContaining('events: cleanup.policy is compact'),
    ]);
    expect(await bus.health()).toMatchObject({ ready: false, stalled: false });
    await deny('READ', `${rig.topics.prefix}.results`);
    expect(await doctor(asUser())).toContainEqual(expect.stringContaining('may not read'));
  });
});

it("shows the fault of a workspace's topic on that workspace, and holds up no other", async () => {
  const { prefix } = rig.topics;
  await rig.createTopic('events_clash');
  const closed = await rig.createTopic('events.closed');
  await rig.producer.send({ topic: closed, messages: [{ value: '{}' }] });
  await deny('READ', closed);
  await rig.producer.send({ topic: await rig.createTopic('events.alone'), messages: [{ value: '{}' }] });
  await deny('ALL', `${prefix}.events.alone`, 'GROUP');
  const [ingest, resolver] = [await rig.open(asUser()), await rig.open(asUser())];
  collect(ingest, 'events');
  collect(resolver, 'triggers');
  for (const workspace of ['default', 'clash', 'closed', 'alone']) await ingest.addEventTopic(workspace);
  await resolver.drained('triggers');
  await until('it is ready', async () => (await ingest.health()).ready);
  expect(Object.fromEntries(await resolver.eventTopicFaults())).toEqual({
    clash: expect.stringContaining(`${prefix}.events.clash: Kafka refuses it with INVALID_TOPIC_EXCEPTION`),
    closed: expect.stringContaining('TOPIC_AUTHORIZATION_FAILED'),
    alone: expect.stringContaining('GROUP_AUTHORIZATION_FAILED'),
  });
  expect(await doctor(asUser(), { workspaces: ['alone'] })).toEqual([expect.stringContaining('GROUP_AUTH')]);
});

it('sets aside a message that a topic with hidden settings finds too large, and sends the next', async () => {
  const topic = await rig.createTopic('due');
  await deny('DESCRIBE_CONFIGS', topic);
  const bus = await rig.open(asUser());
  const [seen, letters] = [collect(bus, 'due'), collect(bus, 'dead-letters')];
  const messages = [timer('before'), { ...timer('large'), padding: 'x'.repeat(2 ** 21) }, timer('after')];
  await rig.database.transaction(async (tx) => bus.send(tx, 'due', messages));
  await bus.drained('due');
  await bus.drained('dead-letters');
  expect(firstArrivals(seen)).toEqual([timer('before'), timer('after')]);
  expect(letters[0]).toMatchObject({ topic: 'due', reason: expect.stringContaining('max.message.bytes') });
  expect(await rig.database.query('select id from messaging.parked')).toEqual([{ id: letters[0].id }]);
});

it('warns before Kafka removes unread records, and counts them once when it has', async () => {
  const topic = await rig.createTopic('due');
  const [first, second] = [await rig.open(), await rig.open()];
  const record = { partition: 0, value: '[]', headers: { 'morrow-version': '1' } };
  await rig.producer.send({
    topic,
    messages: [{ ...record, timestamp: String(Date.now() - 4 * 86_400_000) }, record, record],
  });
  const look = () => first.expiry.look({ group: topic, topic });
  await look();
  expect(await first.readings()).toMatchObject({ nearExpiry: { due: 1 }, lost: { due: 0 } });

  await rig.admin.fetchTopicOffsets(topic);
  await rig.admin.deleteTopicRecords({ topic, partitions: [{ partition: 0, offset: '2' }] });
  collect(second, 'due');
  await second.drained('due');
  await look();
  expect([(await first.readings()).lost, (await second.readings()).lost]).toEqual([{ due: 0 }, { due: 2 }]);
  expect(rig.logged).toContainEqual({ topic, records: 2, message: 'Kafka removed records that Morrow had not read' });
});

it('logs in by OAuth client credentials, and goes on when tokens expire', async () => {
  const part = (value: object) => Buffer.from(JSON.stringify(value)).toString('base64url');
  const issuer = await startReceiver(({ headers }) => {
    if (headers.authorization !== `Basic ${btoa('morrow:s%26cret')}`)
      return { status: 401, body: '{"error":"invalid_client"}' };
    const iat = Math.floor(Date.now() / 1000);
    return {
      body: JSON.stringify({
        access_token: `${part({ alg: 'none' })}.${part({ sub: 'morrow', iat, exp: iat + 14 })}.`,
        expires_in: 1,
      }),
    };
  });
  const sasl = {
    mechanism: 'oauthbearer',
    tokenUrl: issuer.url,
    clientId: 'morrow',
    clientSecret: 's&cret',
    scope: 'kafka',
  };
  const bus = await rig.open({ ...asUser(), sasl: { ...sasl, extensions: { logicalCluster: 'a' } } });
  const seen = collect(bus, 'due');
  await bus.publish('due', [timer('early')]);
  await bus.drained('due');
  // A new topic may have had no leader yet when the consumer first asked.
  const settled = rig.logged.length;
  // kafkajs logs in again ten seconds before a session ends.
  await until('the first token has expired', () => Date.now() > issuer.hits[0].at + 14_000);
  expect(rig.logged.slice(settled)).toEqual([]);
  await bus.publish('due', [timer('a')]);
  await bus.drained('due');
  expect(firstArrivals(seen)).toEqual([timer('early'), timer('a')]);
  expect(issuer.hits[0].text).toBe('grant_type=client_credentials&scope=kafka');
  expect(await doctor({ ...asUser(), sasl: { ...sasl, clientSecret: 'x' } })).toEqual([
    expect.stringContaining('401 invalid_client'),
  ]);
  await bus.close();
  await issuer.close();
});

it('signs a token for Amazon MSK', async () => {
  Object.assign(process.env, {
    AWS_ACCESS_KEY_ID: 'AKIDEXAMPLE',
    AWS_SECRET_ACCESS_KEY: 'example',
    AWS_EC2_METADATA_DISABLED: 'true',
  });
  delete process.env.AWS_PROFILE;
  const provide = tokenProvider({ mechanism: 'aws-msk-iam', region: 'eu-west-1' });
  const { value } = await provide();
  expect(Buffer.from(value, 'base64url').toString()).toMatch(
    /^https:\/\/kafka.eu-west-1.amazonaws.com\/\?Action=kafka-cluster%3AConnect&.*AKIDEXAMPLE/,
  );
  expect(await provide()).toEqual({ value });
});
