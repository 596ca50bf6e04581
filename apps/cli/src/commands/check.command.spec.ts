import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, it, jest } from '@jest/globals';
import { checkCommand } from './check.command.js';

const folder = await mkdtemp(join(tmpdir(), 'morrow-check-'));
afterAll(() => rm(folder, { recursive: true }));

async function saved(name: string, content: string | Buffer) {
  await writeFile(join(folder, name), content);
  return join(folder, name);
}

const workflow = (step: string) => `name: w\ntrigger: { event: go }\nsteps:\n  - id: a\n    ${step}\n`;
const good = await saved('good.yaml', `\uFEFF${workflow('log: Hi')}`);
const dated = await saved('dated.yaml', workflow('delay: { until: 03/04/2027 }'));

async function check(...args: string[]) {
  const [out, err] = [jest.spyOn(console, 'log'), jest.spyOn(console, 'error')];
  for (const spy of [out, err]) spy.mockImplementation(() => {});
  await checkCommand.parseAsync(args, { from: 'user' });
  const result = { out: out.mock.calls.join('\n'), err: err.mock.calls.join('\n'), code: process.exitCode ?? 0 };
  jest.restoreAllMocks();
  process.exitCode = undefined;
  return result;
}

it('names the file, line and column of each error, and goes on to the other files', async () => {
  const { out, err, code } = await check(dated, good);
  expect([out, code]).toEqual([`${good}: ok`, 1]);
  expect(err).toContain(`${dated}:5:14: steps[0].delay.until: "03/04/2027"`);
});

it("reads timings by the workspace's settings", async () => {
  const settings = await saved('workspace.yaml', 'dateOrder: dmy\nvars: {}');
  expect(await check('--workspace', settings, dated)).toEqual({ out: `${dated}: ok`, err: '', code: 0 });
});

it('reports in JSON, also on files that cannot be read', async () => {
  const latin = await saved('latin.yaml', Buffer.from(workflow('log: Grüße'), 'latin1'));
  const { out, code } = await check('--json', good, latin, join(folder, 'absent.yaml'));
  const unreadable = { ok: false, errors: [{ code: 'unreadable_file' }] };
  expect([JSON.parse(out), code]).toMatchObject([[{ file: good, ok: true, name: 'w' }, unreadable, unreadable], 1]);
});
