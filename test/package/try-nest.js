import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Api, freePort, until } from '../stack/index.js';
import { environmentWith } from '../stack/morrow.js';
import { ServerProcess } from '../stack/server-process.js';

/** As an ES module, and with its types held against those of the Nest that Morrow itself installs. */
const MODULE = `
import { Module, type CanActivate } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { Morrow } from 'morrow/client';
import { MorrowGuard, MorrowModule } from 'morrow/nest';
export const guard: CanActivate = new MorrowGuard({ signingSecret: 'whsec_YQ==' });
class App {}
Module({ imports: [MorrowModule.forRoot({ url: 'http://127.0.0.1', key: 'k' })] })(App);
const app = await NestFactory.createApplicationContext(App, { logger: ['error'] });
if (!(app.get(Morrow) instanceof Morrow)) throw new Error('The client is of another class.');
// @ts-expect-error The key is required.
() => MorrowModule.forRootAsync({ useFactory: () => ({ url: '' }) });
`;

/** Runs the example that came in the package. It is CommonJS on Express, with an older Nest than Morrow's own. */
export async function tryNest({ folder, url, key, run, install, compile }) {
  writeFileSync(join(folder, 'nest.ts'), MODULE);
  compile('--skipLibCheck', 'nest.ts');
  run(process.execPath, ['nest.js']);

  const cwd = join(folder, 'node_modules/morrow/examples/nest');
  install(['--ignore-scripts'], { cwd });
  run('npm', ['run', '--silent', 'build'], { cwd, stdio: 'inherit' });
  const port = await freePort();
  const { secret } = await new Api(url, key).get('/v1/workspace/signing-secret');
  const env = environmentWith({
    PORT: String(port),
    MORROW_URL: url,
    MORROW_API_KEY: key,
    MORROW_SIGNING_SECRET: secret,
  });
  const own = new Api(`http://127.0.0.1:${port}`);
  const example = new ServerProcess({
    name: 'the Nest example',
    command: process.execPath,
    args: ['dist/main.js'],
    options: { cwd, env },
    logFile: join(folder, 'nest.log'),
    answers: () => own.get('/reminders'),
  });
  try {
    await example.start();
    const unsigned = await own.call('POST', '/reminders/due', { reminder: 'Unsigned' });
    assert.deepEqual([unsigned.status, unsigned.headers['morrow-refused']], [403, 'The header webhook-id is missing.']);
    const { dueAt } = await own.ok('PUT', '/reminders/1', { text: 'Call Zoë', delay: '1 second' });
    await until('it has called itself', async () => (await own.get('/reminders')).length > 0);
    assert.ok(Date.now() >= Date.parse(dueAt));
    assert.deepEqual(await own.get('/reminders'), ['Call Zoë']);
    assert.doesNotMatch(example.output, /ERROR/);
  } finally {
    await example.kill();
  }
}
