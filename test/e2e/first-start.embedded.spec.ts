import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { Api, freePort, runMorrow, temporaryFolder, until } from '../stack/index.js';

it('greets a newcomer with a sign-in link and a command that shows a delayed action', async () => {
  const folder = temporaryFolder('first start');
  const port = String(await freePort());
  const env = { PATH: process.env.PATH, MORROW_DATA: folder, MORROW_PORT: port };
  const server = spawn(process.execPath, ['scripts/start.js'], { env, stdio: ['ignore', 'pipe', 'inherit'] });
  const exit = once(server, 'exit');
  let output = '';
  server.stdout.on('data', (chunk) => (output += chunk));
  try {
    await until('the welcome', () => output.includes('Ctrl-C') || server.exitCode, { timeoutMs: 150_000 });
    const key = readFileSync(join(folder, 'api-key'), 'utf8').trim();
    expect(output).toContain(`http://127.0.0.1:${port}/#key=${key}`);

    const command = /^.*node examples\/hello\.js$/m.exec(output)![0];
    const { stdout } = await promisify(execFile)('sh', ['-c', command], { env: { PATH: env.PATH } });
    expect(stdout).toMatch(/Hello, world! {2}\(\d+ ms after it was due\)/);

    const second = await runMorrow(['serve'], { env: { MORROW_DATA: folder, MORROW_PORT: '0' } });
    expect(second).toMatchObject({ code: 1, stderr: expect.stringContaining(folder) });
    expect(await new Api(`http://127.0.0.1:${port}`, key).list('/v1/runs')).toHaveLength(1);

    server.kill('SIGINT');
    expect(await exit).toEqual([0, null]);
  } finally {
    server.kill('SIGKILL');
    await exit;
    rmSync(folder, { recursive: true });
  }
}, 300_000);
