import { Api, runMorrow } from '../stack/index.js';
import { api, shared } from './stack.fixture.js';

const processes = shared.urls.map((url) => new Api(url));

it.concurrent('serves health and metrics from every process, without a key', async () => {
  for (const morrow of processes) {
    expect([await morrow.get('/health/live'), await morrow.get('/health/ready')]).toEqual([
      { status: 'ok' },
      { status: 'ok' },
    ]);
    expect(await morrow.get('/metrics')).toMatch(/^morrow_outbox_age_seconds \d/m);
  }
});

it.concurrent('serves from every process the whole OpenAPI document that the command prints', async () => {
  const { stdout } = await runMorrow(['openapi'], { env: { DATABASE_URL: 'not even a URL' } });
  const document = JSON.parse(stdout);
  expect(Object.keys(document.paths)).toEqual(expect.arrayContaining(['/v1/events', '/v1/waits', '/v1/runs']));
  const references = [...stdout.matchAll(/"\$ref": "(.*?)"/g)].map((match) =>
    match[1].replace('#/components/schemas/', ''),
  );
  expect(references.filter((name) => !document.components.schemas[name])).toEqual([]);
  for (const morrow of processes) expect(await morrow.get('/openapi.json')).toEqual(document);
});

it.concurrent('reaches the owner of every documented route by its prefix, where it asks for a key', async () => {
  const { paths } = await api.get('/openapi.json');
  for (const path of Object.keys(paths).filter((path) => path.startsWith('/v1/'))) {
    for (const [method, operation] of Object.entries<object>(paths[path])) {
      const { status } = await api.withKey('wrong').call(method.toUpperCase(), path.replace(/\{.+?\}/g, 'x'));
      const role = operation['x-role'];
      expect({ method, path, status, role }).toEqual({ method, path, status: 401, role: expect.any(String) });
    }
  }
});

it.concurrent.each([
  [['serve', '--services', 'timer'], {}, '--services needs KAFKA_BROKERS'],
  [['serve', '--services', 'timers'], {}, '"timers" is not one of'],
  [['serve'], { MORROW_PORT: 'eighty' }, 'MORROW_PORT: must be a whole number'],
])('refuses to start %j with %j, in one line', async (args, env, reason) => {
  const { code, stderr } = await runMorrow(args, { env });
  expect({ code, lines: stderr.trim().split('\n') }).toEqual({ code: 1, lines: [expect.stringContaining(reason)] });
});
