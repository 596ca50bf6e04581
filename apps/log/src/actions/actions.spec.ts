import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { anAttempt, aRun, aStep, entry, lifeOf, many, NOW, startLog, type TestLog } from '../log.fixture.js';
import { actionDetailSchema, actionPageSchema } from './action.schema.js';

let log: TestLog;
beforeAll(async () => void (log = await startLog()));
afterAll(() => log.close());

it('lists the actions of small and large runs, skipped ones too, but no blocks', async () => {
  const [skipped, large, failed] = many(3, (index) => aRun({ workflow: 'listed', startedAt: NOW - 5000 - index }));
  await log.write([
    entry(skipped, {
      steps: [aStep({ id: 'hold', kind: 'later', ordinal: 0, status: 'skipped' }), aStep({ status: 'skipped' })],
    }),
    lifeOf(large, { items: 60 }),
    lifeOf(failed, { fails: true }),
  ]);
  const found = async (query) => (await log.readAll(`/v1/actions?workflow=listed&${query}`)).map(({ id }) => id);
  const all = [`${skipped.id}.ask`, ...many(60, (index) => `${large.id}.ask.${index}`), `${failed.id}.ask`];
  for (const limit of [1, 7, 61, 62]) expect(await found(`limit=${limit}`)).toEqual(all);
  expect(await found('status=skipped')).toEqual([all[0]]);
  expect(await found('status=completed')).toEqual(all.slice(1, -1));
  expect(actionPageSchema.parse(await log.read('/v1/actions?workflow=listed&status=failed')).items).toMatchObject([
    { run: failed.id, step: 'ask', workflow: 'listed', attemptCount: 1, replayable: true },
  ]);
  expect(actionDetailSchema.parse(await log.read(`/v1/actions/${all[8]}`))).toMatchObject({
    index: 7,
    replayable: false,
    attempts: [{ webhookId: 'msg_ask.7' }],
  });
});

it('pages past large runs that once had the status', async () => {
  const runs = many(7, (index) => aRun({ workflow: 'stale', startedAt: NOW - 5000 - index }));
  const skipped = many(51, (index) => aStep({ indexes: [index], status: 'skipped' }));
  const stale = runs.slice(0, 6).map((run) => ({ ...lifeOf(run, { items: 51 }), last: { actions: 32 } }));
  await log.write([...stale, entry(runs[6], { steps: skipped })]);
  const actions = await log.readAll('/v1/actions?workflow=stale&status=skipped&limit=2');
  expect(actions.map(({ run }) => run)).toEqual(many(51, () => runs[6].id));
});

it('replays a failed action with its stored request, as a new run', async () => {
  const run = aRun({ subject: 'u1', version: 0 });
  const life = lifeOf(run, { fails: true });
  await log.write([life]);
  const { status, body } = await log.call('POST', `/v1/actions/${run.id}.ask/replay`);
  expect(status).toBe(202);
  expect(await log.takeCommands()).toEqual([
    {
      kind: 'replay',
      workspace: 'default',
      at: expect.any(Number),
      run: body.run,
      of: { run: run.id, workflow: 'review', step: 'ask', subject: 'u1' },
      action: life.attempts[0].action,
      original: { run: run.id, version: 0, startedAt: run.startedAt },
    },
  ]);
  expect((await log.read(`/v1/runs/${run.id}`)).steps[0].replayedAs).toBe(body.run);
});

it.each([
  ['has not failed', aStep({ status: 'completed' }), [anAttempt('ask')], /is completed/],
  ['was never rendered', aStep({ status: 'failed' }), [], /before its request/],
  ['stays inside Morrow', aStep({ status: 'failed', kind: 'emit' }), [anAttempt('ask')], /Only http/],
])('refuses to replay an action that %s', async (_, step, attempts, reason) => {
  const run = aRun();
  await log.write([entry(run, { steps: [step], attempts })]);
  const { status, body } = await log.call('POST', `/v1/actions/${run.id}.ask/replay`);
  expect([status, body.code, body.detail]).toEqual([409, 'not_replayable', expect.stringMatching(reason)]);
  expect((await log.call('POST', '/v1/actions/replay', { event: run.eventId })).body).toEqual({
    replayed: 0,
    held: [],
    next: null,
  });
});

it('replays in bulk what matches, once', async () => {
  const [one, other, large, test] = [
    ...many(3, () => aRun({ workflow: 'bulk', version: 0 })),
    aRun({ workflow: 'bulk', test: true }),
  ];
  const failure = { steps: [aStep({ status: 'failed' })], attempts: [anAttempt('ask')] };
  await log.write([
    ...[one, other, test, aRun({ workflow: 'another' })].map((run) => entry(run, failure)),
    lifeOf(large, { items: 450, fails: true }),
  ]);
  let replayed = 0;
  for (let cursor = ''; cursor !== null;) {
    const { body } = await log.call('POST', '/v1/actions/replay', { workflow: 'bulk', cursor });
    replayed += body.replayed;
    cursor = body.next;
  }
  const commands = await log.takeCommands();
  expect([replayed, new Set(commands.map(({ of, action }) => of.run + action.id)).size, commands.length]).toEqual([
    452, 452, 452,
  ]);

  expect((await log.call('POST', '/v1/actions/replay?workflow=bulk')).body).toEqual({
    replayed: 0,
    held: [],
    next: null,
  });
  expect(await log.takeCommands()).toEqual([]);
});

it.each([undefined, {}, { all: false }, { status: 'failed' }, { cursor: '' }])(
  'does not take %j for a wish to replay everything',
  async (body) => {
    expect(await log.call('POST', '/v1/actions/replay', body)).toMatchObject({
      status: 422,
      body: { errors: [{ code: 'no_filter' }] },
    });
  },
);

it('counts a replay first, then sends what had failed by then, and tells how a replay went', async () => {
  const [early, late] = [-60_000, 60_000].map((ms) =>
    aRun({ workflow: 'counted', version: 0, startedAt: Date.now() + ms }),
  );
  await log.write(
    [early, late].map((run) => ({
      ...lifeOf(run, { fails: true }),
      steps: [aStep({ status: 'failed', endedAt: run.startedAt })],
    })),
  );
  await log.takeCommands();
  const replay = async (more) => (await log.call('POST', '/v1/actions/replay', { workflow: 'counted', ...more })).body;
  const { replayed, asOf } = await replay({ dryRun: true });
  expect([replayed, await log.takeCommands()]).toEqual([1, []]);
  await replay({ asOf });
  const [command, ...others] = await log.takeCommands();
  expect([command.of.run, others]).toEqual([early.id, []]);

  const again = async (latest) =>
    (await log.call('POST', `/v1/actions/${early.id}.ask/replay?replayedAs=${latest}`)).status;
  await log.write([lifeOf(aRun({ id: command.run }), { fails: true })]);
  expect((await log.read(`/v1/actions/${early.id}.ask`)).replay.status).toBe('failed');
  expect([await again('none'), await again(command.run), await again(command.run)]).toEqual([409, 202, 409]);
  expect(await log.takeCommands()).toHaveLength(1);
});
