import { Api, SERVICES, startReceiver, startServers, startStack, until } from '../stack/index.js';

let servers, stack, receiver, api: Api;

beforeAll(async () => {
  receiver = await startReceiver();
  servers = await startServers();
  const { brokers, mechanism, username, password } = servers.kafka.scram;
  const env = {
    KAFKA_BROKERS: brokers,
    KAFKA_SASL_MECHANISM: mechanism,
    KAFKA_SASL_USERNAME: username,
    KAFKA_SASL_PASSWORD: password,
    MORROW_PARTITIONS: '2',
  };
  stack = await startStack({ mode: 'cluster', servers, env, layout: [SERVICES] });
  api = stack.api;
  await api.publish('ping', [{ id: 'call', http: { url: `${receiver.url}/{{ event.subject }}` } }]);
}, 300_000);

afterAll(async () => {
  await stack?.stop();
  await servers?.stop();
  await receiver.close();
});

const statusOf = async (path: string) => (await api.call('GET', path)).status;

it.each([
  ['postgres', 'GET', '/v1/runs', undefined],
  ['kafka', 'POST', '/v1/events', { type: 'ping', subject: 'refused' }],
])(
  'stays alive but not ready while %s is down, answers 503, and recovers by itself over SCRAM',
  async (name, method, path, body) => {
    await servers[name].kill();
    await until('readiness fails', async () => (await statusOf('/health/ready')) === 503);
    expect([await statusOf('/health/live'), await statusOf('/metrics')]).toEqual([200, 200]);
    expect(await api.call(method, path, body)).toMatchObject({
      status: 503,
      headers: { 'retry-after': '1' },
      body: { code: 'unavailable' },
    });

    await servers[name].start();
    await until('readiness returns', async () => (await statusOf('/health/ready')) === 200);
    await until('an event is accepted', () => api.send({ id: name, type: 'ping', subject: name }));
    expect(await receiver.untilHits(`/${name}`)).toHaveLength(1);
    expect(stack.processes[0].running).toBe(true);
  },
  300_000,
);
