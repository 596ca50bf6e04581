import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runMorrow, temporaryFolder, until } from '../stack/index.js';
import { useHooks } from './hooks.fixture.js';
import { api, unique } from './stack.fixture.js';

const hooks = useHooks();
const folder = temporaryFolder('backtest');
afterAll(() => rmSync(folder, { recursive: true }));

/** Events and subjects belong to a workspace, so each test has its own. */
const newWorkspace = async () =>
  api.withKey((await api.ok('POST', '/v1/workspaces', { name: unique('backtest') })).key);
const call = (id: string, body: unknown, more = {}) => ({ id, http: { url: hooks.url(id), body }, ...more });
const workflow = (steps: object[], more = {}) => ({ name: 'w', trigger: { event: 'w' }, ...more, steps });
const codes = ({ notes }) => notes.map(({ code }) => code);

/** Once the log has that many of its events. */
const backtest = (admin, document, events: number) =>
  until(`a backtest of ${events} events`, async () => {
    const result = await admin.ok('POST', '/v1/backtests', document);
    return result.events >= events && result;
  });

function morrow(admin, document: object | string, ...words: string[]) {
  const file = `${unique('draft')}.yaml`;
  writeFileSync(join(folder, file), typeof document === 'string' ? document : JSON.stringify(document));
  const env = { MORROW_URL: admin.url, MORROW_API_KEY: admin.key };
  return runMorrow(['backtest', file, ...words], { env, cwd: folder });
}

it.concurrent('compares a file with the published version on real events, and sends and stores nothing', async () => {
  const admin = await newWorkspace();
  await admin.ok('PATCH', '/v1/workspace', { timezone: 'Asia/Tokyo', vars: { tone: 'kind' } });
  await admin.ok('PUT', '/v1/subjects/ann', { vip: true });
  const cancelOn = [{ event: 'paid', match: 'subject' }];
  const remind = (delay: string, tone: string) => call('remind', { tone, at: '{{ now }}' }, { delay });
  const published = workflow([remind('1 day', 'plain'), call('close', 'x')], { cancelOn });
  await admin.ok('PUT', '/v1/workflows/w?publish=true', published);
  const events = ['ann', 'bob\u202e', 'cy'].map((subject, n) => ({ type: 'w', id: `e${n}`, subject }));
  await admin.send([...events, events[0], { type: 'paid', subject: 'cy' }]);

  const same = await backtest(admin, published, 4);
  expect(same).toMatchObject({ version: 1, events: 4, complete: true, counts: { unchanged: 4 }, differences: [] });
  expect(codes(same)).toEqual(['log_begins', 'after_the_end', 'subjects_now', 'answers_200', 'starts_empty']);

  const gift = call('gift', 'x', { if: 'has(subject.vip)' });
  const draft = workflow([remind('3 days', '{{ vars.tone }}'), gift, { id: 'say', log: '{{ subject.vip }}' }], {
    cancelOn,
  });
  const { code, stdout, stderr } = await morrow(admin, draft, '--since', '2 hours');
  expect([code, stderr]).toEqual([0, '']);
  const lines = stdout.replace(/\d{4}-\d\d-\d\d \d\d:\d\d:\d\d/g, 'TIME').split('\n');
  expect(lines.slice(1, 5)).toEqual([
    'Events    4, from TIME to TIME (Asia/Tokyo)',
    'Runs      3 → 3',
    'Calls     4 → 4: 0 unchanged, 2 added, 2 dropped, 2 moved, 2 changed',
    'Failures  1 new, 0 mended',
  ]);
  expect(lines).toEqual(
    expect.arrayContaining([
      'gift: 1 call added',
      `    TIME  http {"url":"${hooks.url('gift')}","method":"POST","body":"x"}`,
      'close: 2 calls dropped',
      'remind: 2 calls moved, 2 days later',
      '  w e1, bob\\u202e',
      '    body.tone: "plain" → "kind"',
      'say: 1 new failure',
    ]),
  );
  expect(stdout).not.toContain('body.at');

  expect(hooks.hits('gift')).toEqual([]);
  expect(await admin.list('/v1/runs')).toHaveLength(3);
  expect(await admin.list('/v1/workflows/w/versions')).toHaveLength(1);
});

it.concurrent('counts what runs raised once, and masks what the log masks', async () => {
  const admin = await newWorkspace();
  const first = [{ id: 'tell', emit: { type: 'w', data: { copy: '{{ event.data.password }}' } } }];
  await admin.publish('w', [{ id: 'note', log: 'x' }]);
  await admin.publish('first', first);
  await admin.send({ type: 'first', data: { password: 'hunter2-hunter2' } });
  await admin.untilEnded({ workflow: 'w' });

  const login = {
    id: 'login',
    http: { url: hooks.url('login'), headers: { Authorization: 'Bearer fixed-token-1234' } },
  };
  const steps = [login, { id: 'note', log: '{{ event.data.copy }} fixed-token-1234' }];
  const hearing = await backtest(admin, workflow(steps), 1);
  expect(hearing).toMatchObject({ events: 1, runs: { published: 1, draft: 1 }, counts: { added: 1, changed: 1 } });
  expect(hearing.differences[1].examples[0].fields).toEqual([{ path: '', published: 'x', draft: '*** ***' }]);

  await admin.publish('w', steps);
  const raising = await backtest(
    admin,
    { name: 'first', trigger: { event: 'first' }, steps: [{ id: 'no', stop: true }] },
    1,
  );
  expect(raising).toMatchObject({ events: 1, runs: { published: 2, draft: 1 }, counts: { dropped: 3 } });
  expect(codes(raising)).toContain('downstream');
  expect(JSON.stringify([hearing, raising])).not.toMatch(/hunter2|fixed-token/);
});

it.concurrent('tries a new workflow on events that nothing cared for, and says when some are gone', async () => {
  const admin = await newWorkspace();
  const draft = workflow([{ id: 'note', log: 'x' }]);
  await admin.send([{ type: 'w' }, { type: 'w' }]);
  const few = await backtest(admin, draft, 2);
  expect(few).toMatchObject({ version: null, complete: true, counts: { added: 2 } });
  expect(codes(few)).toContain('not_published');

  await admin.send(Array.from({ length: 1000 }, () => ({ type: 'w' })));
  const many = await backtest(admin, draft, 1000);
  expect(many).toMatchObject({ events: 1000, complete: false, counts: { added: 1000 } });
  expect(codes(many)[0]).toBe('events_not_kept');

  const alert = await backtest(admin, { ...draft, trigger: { event: 'morrow.run.errored' } }, 0);
  expect([alert.complete, codes(alert)[0]]).toEqual([false, 'errors_not_kept']);
});

it.concurrent('ticks a schedule for each stored subject', async () => {
  const admin = await newWorkspace();
  for (const id of ['ann', 'bob']) await admin.ok('PUT', `/v1/subjects/${id}`, { digest: id === 'ann' });
  const more = { trigger: { schedule: { cron: '0 9 * * *' } }, forEach: 'subject.digest' };
  const { stdout } = await morrow(admin, workflow([{ id: 'note', log: '{{ subject.id }}' }], more), '--json');
  const [{ count, examples }] = JSON.parse(stdout).differences;
  expect([count, examples[0].subject, examples[0].draft.request]).toEqual([7, 'ann', 'ann']);
});

it.concurrent('names the fault in a file or a period, and is for admins only', async () => {
  const admin = await newWorkspace();
  const draft = workflow([{ id: 'note', log: 'x' }]);
  const operator = admin.withKey((await admin.ok('POST', '/v1/keys', { role: 'operator', name: 'o' })).key);
  const [bad, late] = await Promise.all([
    morrow(admin, 'name: w\ntrigger: { event: w }\nsteps:\n  - { id: a, delay: soon }\n'),
    morrow(admin, draft, '--since', 'tomorrow'),
  ]);
  expect([bad.code, bad.stderr]).toEqual([1, expect.stringMatching(/\.yaml:4:\d+: steps\[0\]\.delay/)]);
  expect([late.code, late.stderr]).toEqual([1, expect.stringContaining('since: "tomorrow" is in the future')]);
  expect((await operator.call('POST', '/v1/backtests', draft)).status).toBe(403);
  expect((await admin.call('POST', '/v1/backtests')).status).toBe(422);
});
