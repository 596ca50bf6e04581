import { rmSync, writeFileSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describeApi } from '@morrow/service';
import { loadServices } from '../../apps/cli/src/services.js';
import { freePort, ownerOf, PREFIXES, runMorrow, SERVICES, startReceiver, temporaryFolder } from '../stack/index.js';
import { answersAt, objectsOf, read, serve } from './tools.fixture.js';

/** A path of each route of the API, with the service whose controller serves it. */
const owners: Record<string, string> = { '/': 'log', '/assets/a.js': 'log', '/v1/meeting': 'log' };

beforeAll(async () => {
  const routesOf = ({ paths }) => Object.keys(paths).filter((path) => /^\/(v1|hooks)\//.test(path));
  const served: string[] = [];
  for (const service of SERVICES) {
    for (const route of routesOf(await describeApi(await loadServices([service]), '0'))) {
      served.push(route);
      owners[route.replace(/{\w+}/g, 'x')] = service;
    }
  }
  expect(served.sort()).toEqual(routesOf(JSON.parse((await runMorrow(['openapi'])).stdout)).sort());
});

const routedBy = async (route: (path: string) => string | Promise<string>) =>
  Object.fromEntries(await Promise.all(Object.keys(owners).map(async (path) => [path, await route(path)])));

it("the tests' own proxy sends every route to its service, and has no spare prefix", async () => {
  expect(await routedBy(ownerOf)).toEqual(owners);
  for (const prefix of Object.values(PREFIXES).flat()) {
    expect(Object.keys(owners)).toContainEqual(expect.stringMatching(`^${prefix}(/|$)`));
  }
});

it('the Ingress sends every route to its service', async () => {
  const [ingress] = await objectsOf({ ingress: { enabled: true } }, 'Ingress');
  const rules = ingress.spec.rules[0].http.paths.toSorted((a, b) => b.path.length - a.path.length);
  expect(rules.map(({ path }) => path).sort()).toEqual(['/', ...Object.values(PREFIXES).flat()].sort());
  expect(new Set(rules.map(({ pathType }) => pathType))).toEqual(new Set(['Prefix']));

  // The longest prefix wins, and it matches whole segments.
  const ruleFor = (path: string) => rules.find((rule) => rule.path === '/' || `${path}/`.startsWith(`${rule.path}/`));
  expect(await routedBy((path) => ruleFor(path).backend.service.name.replace('morrow-', ''))).toEqual(owners);
});

it("compose's proxy, run for real, sends every route to its service with the path untouched", async () => {
  const folder = temporaryFolder('proxy');
  const port = await freePort();
  const services = Object.keys(PREFIXES);
  const backends = await Promise.all(
    services.map((service) => startReceiver(({ path }) => ({ body: `${service} ${path}` }))),
  );
  const caddyfile = read('deploy/Caddyfile')
    .replace('{args[0]}:7070', '{args[0]}')
    .replace(/import to (\w+)/g, (_, service) => `import to ${backends[services.indexOf(service)].url}`)
    .replace(':7070 {', `:${port} {\nbind 127.0.0.1`);
  writeFileSync(join(folder, 'Caddyfile'), caddyfile);
  const caddy = serve('caddy', folder, ['run'], answersAt(`http://127.0.0.1:${port}/`));
  const ask = async (path: string) =>
    text(await new Promise((resolve, reject) => get({ host: '127.0.0.1', port, path }, resolve).on('error', reject)));
  try {
    await caddy.start();
    expect(await routedBy(async (path) => (await ask(path)).replace(` ${path}`, ''))).toEqual(owners);
    for (const path of ['/v1/waits?limit=1', '/v1/waits/', '/v1/later/..%2F..%2Fa', '/v1/subjects/a%2F%2Fb%25']) {
      expect(await ask(path)).toBe(`resolver ${path}`);
    }
  } finally {
    await Promise.all([caddy.kill(), ...backends.map((backend) => backend.close())]);
    rmSync(folder, { recursive: true });
  }
});
