import { rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { runMorrow, temporaryFolder, until } from '../stack/index.js';
import { listen, LOOPBACK } from '../stack/ports.js';
import { api, shared, unique } from './stack.fixture.js';

const folder = temporaryFolder('cli');
afterAll(() => rmSync(folder, { recursive: true }));

const morrow = (args: string[], { env = {}, input = '' } = {}) =>
  runMorrow(args, { env: { MORROW_URL: shared.url, MORROW_API_KEY: shared.key, ...env }, cwd: folder, input });

async function json(...args: string[]) {
  const { code, stdout, stderr } = await morrow([...args, '--json']);
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  return JSON.parse(stdout);
}

function saved(name: string, content: string) {
  writeFileSync(join(folder, name), content);
  return name;
}

const workflow = (name: string, step: string) => `name: ${name}\ntrigger: { event: ${name} }\nsteps:\n  - ${step}\n`;

it.concurrent('publishes files only if all are valid, and points at each error', async () => {
  const [name, other] = [unique('good'), unique('bad')];
  const good = saved('good.yaml', `\uFEFF${workflow(name, '{ id: a, log: Hi }')}`);
  const bad = saved('bad.yaml', workflow(other, '{ id: a, lgo: Hi }'));
  const refused = await morrow(['publish', good, bad]);
  expect(refused).toMatchObject({ code: 1, stdout: '', stderr: expect.stringMatching(/^bad.yaml:4:14: .*"log"/m) });
  expect((await api.call('GET', `/v1/workflows/${name}`)).status).toBe(404);

  expect(await morrow(['publish', good])).toMatchObject({ code: 0, stdout: `good.yaml: ${name} is at version 1\n` });
  expect(await api.get(`/v1/workflows/${name}`)).toMatchObject({ version: 1, enabled: true });
});

it.concurrent("follows an event from its wait to its timeline, and keeps users' control characters out", async () => {
  const name = unique('follow');
  const subject = 'u\u001b[2J\u009b\n1';
  await api.publish(name, [{ id: 'note', delay: '3 days', log: 'Got {{ event.data.n }} from {{ subject.id }}' }]);
  const { ids } = await json('send', '--type', name, '--subject', subject, '--data', '{"n":9007199254740993}');
  const [wait] = await api.untilWaits({ workflow: name });

  const waits = await morrow(['waits', '--workflow', name]);
  expect(waits.stdout.split('\n').map((row) => row.split(/ +/))).toEqual([
    ['ID', 'DUE', 'KIND', 'WORKFLOW', 'STEP', 'SUBJECT'],
    [wait.id, wait.dueAt, 'delay', name, 'note', 'u\\u001b[2J\\u009b\\n1'],
    [''],
  ]);
  expect(await morrow(['run-now', wait.id])).toMatchObject({ code: 0, stdout: 'Ran 1 wait now.\n' });
  expect(await morrow(['cancel', wait.id])).toMatchObject({ code: 1, stderr: expect.stringContaining('too_late') });
  await api.untilEnded({ workflow: name });

  expect(await json('runs', '--event', ids[0])).toMatchObject([{ id: wait.run, subject, status: 'completed' }]);
  const { stdout } = await morrow(['runs', wait.run]);
  expect(stdout).toMatch(/ note +completed /);
  expect(stdout).toContain('Got 9007199254740993 from u\\u001b[2J');
  expect(stdout.replaceAll('\n', '')).not.toMatch(/\p{Cc}/u);
});

it.concurrent('lists waits past one page, and cancels in bulk only what a filter names', async () => {
  const name = unique('bulk');
  await api.publish(name, [{ id: 'note', delay: '3 days', log: 'Due' }]);
  const input = `{"type":"${name}"}\n`.repeat(120);
  expect(await morrow(['send', '-'], { input })).toMatchObject({ code: 0, stdout: 'Sent 120 events.\n' });
  const waits = await api.untilWaits({ workflow: name }, 120);
  expect(await json('waits', '--workflow', name, '--limit', 'all')).toEqual(waits);
  expect((await morrow(['waits', '--workflow', name])).stderr).toContain('There are more waits');

  expect(await morrow(['cancel'])).toMatchObject({ code: 1, stderr: expect.stringContaining('or --all') });
  expect((await morrow(['reschedule', '--workflow', name, '--for', '2 days', '--dry-run'])).stdout).toMatch(
    /^Would reschedule 120 waits.\n.*--as-of \d{4}-/,
  );
  expect(await json('cancel', '--workflow', name)).toEqual({ count: 120 });
  expect(await api.list('/v1/waits', { workflow: name })).toEqual([]);
});

it.concurrent(
  'sends nothing of a bad file, and doubles nothing when it is mended, cut off and sent again',
  async () => {
    const name = unique('file');
    await api.publish(name, [{ id: 'note', log: '{{ event.data.n }}' }]);
    const row = (n: string) => `${name};${name};${n}\r\n`;
    const unheard = `${name}-unheard;;0\r\n`.repeat(1000);
    const csv = (last: string) => `Orders\r\n\r\nType;Subject;N\r\n${row('1')}${row('1')}${unheard}${last}`;
    expect(await morrow(['send', saved('orders.csv', csv(row('2;3')))])).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/orders.csv:1006: Cell 4 .*\nNothing was sent/),
    });

    saved('orders.csv', csv(row('2')));
    let requests = 0;
    const failing = createServer(async (request, response) => {
      const body = await text(request);
      const answer = requests++ === 0 ? await api.call('POST', '/v1/events', body) : { status: 500, text: '' };
      response.writeHead(answer.status, { 'content-type': 'application/json' }).end(answer.text);
    });
    const cut = await morrow(['send', 'orders.csv'], {
      env: { MORROW_URL: `http://${LOOPBACK}:${await listen(failing)}` },
    });
    failing.close();
    expect(cut).toMatchObject({ code: 1, stderr: expect.stringContaining('1,000 events of 1,003') });
    expect(await json('send', 'orders.csv')).toEqual({ sent: 1003 });

    // Events of one subject apply in order, so this one's run shows that all before it have been seen.
    await api.send({ id: name, type: name, subject: name, data: { n: '3' } });
    await api.untilEnded({ event: name });
    const runs = await api.untilEnded({ workflow: name }, 4);
    expect(runs.map((run) => run.event.data.n).sort()).toEqual(['1', '1', '2', '3']);
  },
);

it.concurrent("makes, lists and revokes keys, and finds the local server's key in its data folder", async () => {
  const name = unique('key');
  const key = (await morrow(['keys', 'create', name, '--role', 'viewer'])).stdout.trim();
  expect(await api.withKey(key).get('/v1/me')).toMatchObject({ role: 'viewer' });

  saved('api-key', `${shared.key}\n`);
  const local = { MORROW_URL: '', MORROW_API_KEY: '', MORROW_DATA: folder, MORROW_PORT: new URL(shared.url).port };
  const { stdout } = await morrow(['keys'], { env: local });
  expect(stdout).not.toContain(key);
  const [id] = stdout
    .split('\n')
    .find((line) => line.endsWith(name))!
    .split(' ');

  expect(await json('keys', 'revoke', id)).toEqual({ id });
  // Each service stops trusting the key in its own time.
  for (const path of ['/v1/me', '/v1/runs']) {
    await until('the key is refused', async () => (await api.withKey(key).call('GET', path)).status === 401);
  }
  expect(await morrow(['runs'], { env: { MORROW_API_KEY: key } })).toMatchObject({ code: 1, stdout: '' });
});
