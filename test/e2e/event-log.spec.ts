import { spawn } from 'node:child_process';
import kafkajs from 'kafkajs';
import { BIN, runMorrow, until } from '../stack/index.js';
import { environmentWith } from '../stack/morrow.js';
import { api as root, mode, shared, unique } from './stack.fixture.js';

async function ownWorkspace() {
  const made = await root.ok('POST', '/v1/workspaces', { name: unique('events') });
  return { made, api: root.withKey(made.key), env: { MORROW_URL: shared.url, MORROW_API_KEY: made.key } };
}

it.concurrent("follows events and their later effects, and keeps users' control characters out", async () => {
  const { api, env } = await ownWorkspace();
  const subject = 'u\u001b[2J\n1';
  await api.publish('ask', [{ id: 'answer', waitFor: { event: 'reply', match: 'subject' } }]);
  await api.ok('POST', '/v1/events', { id: 'a', type: 'ask', subject });
  const [{ run }] = await api.untilWaits({ workflow: 'ask' });

  const child = spawn(process.execPath, [BIN, 'events', '--follow'], { env: environmentWith(env) });
  let printed = '';
  child.stdout.on('data', (text) => (printed += text));
  try {
    await until('the earlier event is printed', () => printed.endsWith('\n'));
    await api.ok('POST', '/v1/events', { id: 'b', type: 'reply', subject });
    await until('its effect is printed', () => printed.endsWith('answer.\n'));
  } finally {
    child.kill();
  }
  const shown = 'u\\u001b[2J\\n1';
  expect(
    printed
      .trimEnd()
      .split('\n')
      .map((row) => row.split('  ').slice(1)),
  ).toEqual([
    ['a', 'ask', shown, `started ask ${run}`],
    ['b', 'reply', shown, 'under way'],
    ['b', 'reply', shown, `later: woke ask ${run}: Step answer.`],
  ]);
  const listed = await runMorrow(['events', '--type', 'reply', '--json'], { env });
  expect(JSON.parse(listed.stdout)).toMatchObject([{ event: { id: 'b' }, effects: [{ code: 'woke', run }] }]);
});

it.concurrent('shows and counts what no workflow cares for, to viewers of that workspace only', async () => {
  const { api, env, made } = await ownWorkspace();
  const event = { id: unique('lost'), type: 'order.completed' };
  if (mode === 'embedded') await api.ok('POST', '/v1/events', event);
  else {
    const kafka = new kafkajs.Kafka({
      brokers: shared.env.KAFKA_BROKERS.split(','),
      logLevel: kafkajs.logLevel.NOTHING,
    });
    const producer = kafka.producer({ createPartitioner: kafkajs.Partitioners.DefaultPartitioner });
    await producer.connect();
    const topic = `${shared.env.MORROW_TOPIC_PREFIX}.events.${made.name}`;
    await producer.send({ topic, messages: [{ value: JSON.stringify(event) }] }).finally(() => producer.disconnect());
  }
  const path = `/v1/event-log?id=${event.id}`;
  const item = await until('it is in the log', async () => (await api.get(path)).items[0]);
  expect(item).toMatchObject({ event, effects: [{ code: 'no_workflow' }] });
  expect((await runMorrow(['events', '--unrouted'], { env })).stdout).toMatch(
    /^TYPE +COUNT +LAST\norder.completed +1 +\S+Z\n$/,
  );

  expect((await root.get(path)).items).toEqual([]);
  const statusFor = async (role) =>
    (await api.withKey((await api.ok('POST', '/v1/keys', { name: role, role })).key).call('GET', path)).status;
  expect([await statusFor('viewer'), await statusFor('producer')]).toEqual([200, 403]);
});
