import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { runMorrow, temporaryFolder } from '../stack/index.js';
import { api, shared, unique } from './stack.fixture.js';

const root = temporaryFolder('publish');
afterAll(() => rmSync(root, { recursive: true }));

const workflow = (name: string, delay = '3 days') =>
  `name: ${name}\ntrigger: { event: ${name} }\nsteps:\n  - { id: a, delay: ${delay}, log: Hi }\n`;
const source = (type: string) => `source: shop\nwebhook: { verify: token, secret: S }\nevent: { type: ${type} }\n`;

async function newProject(files: Record<string, string>) {
  const name = unique('publish');
  const own = api.withKey((await api.ok('POST', '/v1/workspaces', { name })).key);
  await own.ok('PUT', '/v1/secrets/S', { value: 'token' });
  const cwd = join(root, name);
  function write(texts: Record<string, string | null>) {
    for (const [file, text] of Object.entries(texts)) {
      mkdirSync(dirname(join(cwd, file)), { recursive: true });
      if (text === null) rmSync(join(cwd, file));
      else writeFileSync(join(cwd, file), text);
    }
  }
  const publish = (...args: string[]) =>
    runMorrow(['publish', ...args], { env: { MORROW_URL: shared.url, MORROW_API_KEY: own.key }, cwd });
  const on = async () => (await own.list('/v1/workflows')).filter(({ enabled }) => enabled).map((each) => each.name);
  write(files);
  expect(await publish('flows')).toMatchObject({ code: 0, stderr: '' });
  return { own, write, publish, on };
}

it.concurrent('shows the difference from what is live, and the runs that wait, and changes nothing', async () => {
  const { own, write, publish } = await newProject({
    'flows/a.yaml': workflow('a'),
    'flows/b.yml': workflow('b'),
    'flows/deep/gone.yaml': workflow('gone'),
    'flows/shop.yaml': source('one'),
    'flows/package.json': '{"private": true}',
    'flows/.github/ci.yaml': 'steps: 1',
  });
  await own.send([{ type: 'a' }, { type: 'a' }, { type: 'b' }, { type: 'gone' }]);
  await own.untilWaits({}, 4);
  write({
    'flows/a.yaml': workflow('a', '5 days'),
    'flows/b.yml': `# A comment\n${JSON.stringify({ steps: [{ log: 'Hi', delay: '3 days', id: 'a' }], trigger: { event: 'b' }, name: 'b' })}`,
    'flows/c.yaml': workflow('c'),
    'flows/deep/gone.yaml': null,
    'flows/shop.yaml': source('two'),
  });
  const entries = await own.list('/v1/audit');
  const { code, stdout } = await publish('flows', '--dry-run', '--prune');
  expect([code, ...stdout.trimEnd().split('\n')]).toEqual([
    0,
    'flows/a.yaml: a would change from version 1',
    '  - steps[a].delay: "3 days"',
    '  + steps[a].delay: "5 days"',
    '  2 runs waiting on version 1; publishing moves none.',
    'flows/b.yml: b is unchanged at version 1',
    'flows/c.yaml: c would be new',
    'flows/package.json: skipped, since it is neither a workflow nor a source',
    'flows/shop.yaml: the source shop would change',
    '  - event.type: "one"',
    '  + event.type: "two"',
    'gone: would be switched off, since no file has it',
    '  1 run waiting on version 1; what falls due while it is off is skipped.',
  ]);
  expect(await own.list('/v1/audit')).toEqual(entries);
});

it.concurrent('prunes only by a whole, valid folder', async () => {
  const { write, publish, on } = await newProject({ 'flows/a.yaml': workflow('a'), 'flows/b.yaml': workflow('b') });
  write({ 'flows/b.yaml': '', 'empty/README.md': '', 'sources/shop.yaml': source('one') });
  for (const [path, cause] of [
    ['flwos', 'flwos is not one'],
    ['flows/a.yaml', 'takes only folders'],
    ['empty', 'no workflow in empty'],
    ['sources', 'no workflow in sources'],
    ['flows', 'flows/b.yaml'],
  ]) {
    expect(await publish(path, '--prune')).toMatchObject({ code: 1, stderr: expect.stringContaining(cause) });
  }
  write({ 'flows/b.yaml': 'name: b\n' });
  expect([(await publish('flows', '--prune')).code, await on()]).toEqual([0, ['a', 'b']]);
});

it.concurrent('switches a pruned workflow on when its file is back, unless a person has switched it off', async () => {
  const files = Object.fromEntries(['a', 'b', 'c', 'd'].map((name) => [`flows/${name}.yaml`, workflow(name)]));
  const { own, write, publish, on } = await newProject(files);
  await own.ok('PUT', '/v1/workflows/draft', workflow('draft'), { 'content-type': 'application/yaml' });
  await own.ok('PUT', '/v1/workflows/c/enabled', { enabled: false });
  write({ 'flows/b.yaml': null, 'flows/c.yaml': null, 'flows/d.yaml': null });
  const reports = JSON.parse((await publish('flows', '--prune', '--json')).stdout);
  expect([reports.filter(({ pruned }) => pruned).map(({ name }) => name), await on()]).toEqual([
    ['b', 'd'],
    ['a', 'draft'],
  ]);

  await own.ok('PUT', '/v1/workflows/d/enabled', { enabled: false });
  write(files);
  expect((await publish('flows', '--dry-run')).stdout).toContain(
    'b is unchanged at version 1, and would be switched on again',
  );
  await publish('flows');
  expect(await on()).toEqual(['a', 'b', 'draft']);
  await own.send({ type: 'b' });
  await own.untilWaits({ workflow: 'b' });
});
