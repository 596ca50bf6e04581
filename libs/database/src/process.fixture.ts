import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';

const here = (path: string) => fileURLToPath(new URL(path, import.meta.url));

/** Runs scripts, with `Database` in scope, as processes that can be killed and frozen. */
export function processes() {
  const outfile = here(`../../../node_modules/.cache/morrow/database-${randomUUID()}.mjs`);
  buildSync({ entryPoints: [here('index.ts')], outfile, bundle: true, format: 'esm', packages: 'external' });
  const started = [];
  return {
    start(script: string) {
      const code = `const { Database } = await import(${JSON.stringify(outfile)}); ${script}`;
      const child = spawn(process.execPath, ['--input-type=module', '-e', code]);
      const exited = once(child, 'close');
      const running = { output: '', exited, child, kill: () => (child.kill('SIGKILL'), exited) };
      for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (running.output += text));
      started.push(running);
      return running;
    },
    async stop() {
      await Promise.all(started.map(({ kill }) => kill()));
      rmSync(outfile);
    },
  };
}
