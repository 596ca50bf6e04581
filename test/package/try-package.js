// Installs the package outside the checkout and uses it as a newcomer would. The argument is what npm installs, such
// as a git URL; by default the tarball of this checkout.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { freePort, startReceiver, temporaryFolder, until } from '../stack/index.js';
import { environmentWith } from '../stack/morrow.js';
import { ServerProcess } from '../stack/server-process.js';
import { tryNest } from './try-nest.js';

const folder = temporaryFolder('package');
const port = await freePort();
const url = `http://127.0.0.1:${port}`;
const options = { cwd: folder, env: environmentWith({ MORROW_PORT: String(port), MORROW_EGRESS_ALLOW: '127.0.0.1' }) };
const run = (command, args, more) =>
  execFileSync(command, args, { ...options, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'], ...more });
const install = (args, more) =>
  run('npm', ['install', '--no-audit', '--no-fund', '--prefer-offline', '--loglevel=error', ...args], more);
const compile = (...args) =>
  run(resolve('node_modules/.bin/tsc'), ['--strict', '--module', 'nodenext', '--target', 'es2023', ...args], {
    stdio: 'inherit',
  });
const save = (name, text) => writeFileSync(join(folder, name), text);

function tarball() {
  run('npm', ['pack', '--loglevel=error', '--pack-destination', folder], { cwd: process.cwd() });
  return `./${readdirSync(folder).find((name) => name.endsWith('.tgz'))}`;
}

const bin = join(folder, 'node_modules/.bin/morrow');
const server = new ServerProcess({
  name: 'the installed morrow serve',
  command: bin,
  args: ['serve'],
  options,
  logFile: join(folder, 'serve.log'),
  answers: async () => (await fetch(`${url}/health/ready`)).ok,
});
const receiver = await startReceiver();

try {
  save('package.json', '{ "private": true, "type": "module" }');
  install([process.argv[2] ?? tarball()]);
  await server.start();

  const steps = [{ id: 'call', delay: '1 second', http: { url: `${receiver.url}/due`, body: '{{ event.data }}' } }];
  save('remind.json', JSON.stringify({ name: 'remind', trigger: { event: 'signed.up' }, steps }));
  save('events.csv', 'type;name\nsigned.up;Zoë\n');
  run(bin, ['publish', 'remind.json']);
  const sentAt = Date.now();
  run(bin, ['send', 'events.csv']);
  const [hit] = await receiver.untilHits('/due');
  assert.deepEqual(hit.body, { name: 'Zoë' });
  assert.ok(hit.at >= sentAt + 1000);
  await until('the run is logged', () => run(bin, ['runs']).includes('completed'));

  const page = await (await fetch(url)).text();
  const assets = [...page.matchAll(/(?:src|href)="([^"]*assets\/[^"]+)"/g)].map(([, path]) => new URL(path, url));
  assert.ok(assets.length > 0, 'the console has a script');
  for (const asset of [...assets, `${url}/openapi.json`, `${url}/docs`]) assert.equal((await fetch(asset)).status, 200);

  const key = readFileSync(join(folder, '.morrow/api-key'), 'utf8').trim();
  save(
    'use.ts',
    `import { Morrow } from 'morrow/client';
     const morrow = new Morrow({ url: '${url}', key: '${key}' });
     const call = await morrow.later('one', { delay: '1 second', http: { url: '${receiver.url}/later' } });
     export const dueAt: string = call.dueAt;
     // @ts-expect-error The answer is typed.
     void call.nothing;`,
  );
  compile('use.ts');
  run(process.execPath, ['use.js']);
  await receiver.untilHits('/later');

  await tryNest({ folder, url, key, run, install, compile });

  assert.equal(await server.kill('SIGTERM'), 0);
  console.log('The installed package runs a wait, serves the console, has a typed client, and works in Nest.');
} finally {
  await server.kill();
  await receiver.close();
  rmSync(folder, { recursive: true, force: true });
}
