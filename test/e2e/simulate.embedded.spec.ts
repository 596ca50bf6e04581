import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runMorrow, temporaryFolder } from '../stack/index.js';

const folder = temporaryFolder('simulate');
afterAll(() => rmSync(folder, { recursive: true }));

function saved(name: string, text: string) {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

const scenario = (workflow: string, more = '') =>
  `workflows: [${workflow}]\nstart: 2027-06-07T00:00:00Z\nend: 2027-06-09T00:00:00Z\ntimeline:\n` +
  `  - { at: 2027-06-07T10:00:00Z, event: { type: go, subject: u1, data: { text: "hi\\e[2J" } } }\n${more}`;
const workflow = (wait: string) =>
  `name: w\ntrigger: { event: go }\nsteps:\n  - { id: a, delay: ${wait}, log: '{{ event.data.text }}' }\n  - { id: p, delay: 1 week }\n`;

it.concurrent('plays the scenario of every example as it expects', async () => {
  const examples = readdirSync('examples').filter((name) => name.endsWith('.yaml') && name !== 'hello.yaml');
  const { code, stdout, stderr } = await runMorrow(
    ['simulate', ...examples.map((name) => `examples/scenarios/${name}`)],
    { env: { TZ: 'Pacific/Chatham' } },
  );
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  expect(stdout.match(/^As expected\.$/gm)).toHaveLength(examples.length);
});

it.concurrent('prints a timeline, and exits with 1 on a difference', async () => {
  saved('good.yaml', workflow('1 day'));
  const file = saved('differs.yaml', scenario('good.yaml', 'expect: { runs: [{ status: completed }] }'));
  const { code, stdout, stderr } = await runMorrow(['simulate', file, '--timezone', 'Europe/Berlin']);
  expect(stdout.trim().split('\n').slice(1)).toEqual([
    'Mon 2027-06-07 12:00:00  #1 w (u1)  starts',
    'Tue 2027-06-08 12:00:00  #1 w (u1)  a: log hi\\u001b[2J',
    'At the end               #1 w (u1)  p: waits until Tue 2027-06-15 12:00:00',
  ]);
  expect([code, stderr]).toEqual([1, `${file}: runs[0].status: expected completed, got waiting\n`]);
});

it.concurrent("tells an error in a workflow by that file's line", async () => {
  const bad = saved('bad.yaml', workflow('{ until: every Friday }'));
  const { code, stderr } = await runMorrow(['simulate', saved('invalid.yaml', scenario('bad.yaml'))]);
  expect([code, stderr]).toEqual([1, expect.stringContaining(`${bad}:4:23: steps[0].delay.until: `)]);
});
