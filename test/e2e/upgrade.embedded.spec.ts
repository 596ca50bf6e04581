import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { openFolder } from '../../libs/database/src/embedded/engine.js';
import { copyEmptyDatabase, runMorrow, startReceiver, startSmtp, temporaryFolder, until } from '../stack/index.js';
import { clockAt, ENCRYPTION_KEY } from '../upgrade/facts.js';
import { expectAllToGoOn, KILLED_ENV, openKilled, restoreTables } from './killed.fixture.js';
import { withOwnStack } from './stack.fixture.js';

const stored = fileURLToPath(new URL('../upgrade', import.meta.url));

/** What the exports hold beyond that of 0.1.0. One of the capped runs logs nothing. */
const additionsTo = (name: string) =>
  name.startsWith('0.1.0')
    ? { runs: 0, lines: [] }
    : { runs: 5, lines: ['cap', 'collect 2', 'paused 14', 'repeat 11', 'repeat 11'] };

it.each(readdirSync(stored).filter((name) => name.endsWith('.gz')))(
  'opens the export %s and finishes its waiting runs of every kind',
  async (name) => {
    const [receiver, smtp, folder] = [await startReceiver(), await startSmtp(), temporaryFolder('upgrade')];
    const env = {
      MORROW_DATA: folder,
      MORROW_ENCRYPTION_KEY: ENCRYPTION_KEY,
      SMTP_URL: smtp.url,
      MORROW_MAIL_FROM: 'morrow@example.com',
    };
    try {
      expect(await runMorrow(['import', join(stored, name)], { env })).toMatchObject({ code: 0, stderr: '' });
      await withOwnStack(
        async ({ api }) => {
          await api.untilEnded({ workflow: 'delay' });
          await api.send({ type: 'answered', subject: 'u1' });
          for (const { id } of await api.list('/v1/pauses')) {
            expect(await api.list('/v1/waits', { workflow: 'paused' })).toMatchObject([{ reason: 'pause' }]);
            await api.ok('DELETE', `/v1/pauses/${id}`);
          }
          const added = additionsTo(name);
          // A queue keeps its spacing after an outage, and a lock's next holder begins its delay only now.
          await until('every run has ended', async () => {
            for (const workflow of ['queue', 'lock']) await api.ok('POST', '/v1/waits/run-now', { workflow });
            return (await api.list('/v1/runs')).filter((run) => run.endedAt).length === 11 + added.runs;
          });
          const runs = await api.list('/v1/runs');
          expect(runs.filter((run) => run.status !== 'completed')).toMatchObject([
            { workflow: 'cancel-on', status: 'cancelled' },
          ]);
          const done = [];
          for (const { id } of await api.list('/v1/actions', { status: 'completed' })) {
            done.push((await api.get(`/v1/actions/${id}`)).attempts.at(-1).request.text);
          }
          expect(done.sort()).toEqual(
            ['delay 0', 'later', 'lock 4', 'lock 5', 'loop 1', 'loop 1', 'loop 1', 'queue 2', 'queue 3']
              .concat(['retry', 'schedule', 'wait-for 6'], added.lines)
              .sort(),
          );
          expect(smtp.mails.flatMap((mail) => mail.to).sort()).toEqual(['later@example.com', 'retry@example.com']);

          await api.publish('secret', [
            { id: 'call', http: { url: receiver.url, headers: { token: { secret: 'TOKEN' } } } },
          ]);
          await api.send({ type: 'secret' });
          expect(await receiver.untilHits('/')).toMatchObject([{ headers: { token: 'kept secret' } }]);
        },
        { env },
      );
    } finally {
      await Promise.all([receiver.close(), smtp.close()]);
      rmSync(folder, { recursive: true, force: true });
    }
  },
  400_000,
);

it('works out again what 0.1.0 stored under older zone rules, and says so', async () => {
  const folder = temporaryFolder('upgrade');
  const env = {
    MORROW_DATA: folder,
    MORROW_ENCRYPTION_KEY: ENCRYPTION_KEY,
    NODE_OPTIONS: clockAt('2027-10-02T12:00:00Z'),
  };
  try {
    await copyEmptyDatabase(folder);
    expect(await runMorrow(['import', join(stored, 'zone-rules/0.1.0.jsonl.gz')], { env })).toMatchObject({ code: 0 });
    await withOwnStack(
      async (stack) => {
        const { api } = stack;
        const moved = async () => {
          const runs = await Promise.all((await api.list('/v1/runs')).map(({ id }) => api.get(`/v1/runs/${id}`)));
          const noted = runs.filter((run) => JSON.stringify(run).includes('"zone_rules"'));
          return noted.map(({ workflow }) => workflow).sort();
        };
        await until('the log tells of the moves', async () => (await moved()).length >= 7);
        expect(await moved()).toEqual(['$later', 'date', 'days', 'later', 'loop', 'queue', 'rescheduled']);
        const waits = await api.list('/v1/waits', { dueBefore: '2027-12-31T00:00:00Z' });
        expect(waits.map(({ workflow, dueAt }) => `${dueAt.slice(0, 13)} ${workflow}`).sort()).toEqual([
          '2027-12-06T09 later',
          '2027-12-06T12 days',
          '2027-12-06T12 hours',
          ...['$later', 'date', 'loop', 'loop', 'queue', 'rescheduled'].map((name) => `2027-12-06T16 ${name}`),
          '2027-12-06T17 instant',
          '2027-12-06T17 rescheduled-to-instant',
        ]);
        expect((await api.get('/v1/workflows/date')).waitingRuns).toEqual([{ version: 1, count: 1 }]);
        expect(await api.get('/v1/later/call')).toMatchObject({ dueAt: '2027-12-06T16:00:00Z' });

        // Between the new instants and the old ones.
        await stack.kill('SIGTERM');
        stack.processes[0].options.env.NODE_OPTIONS = clockAt('2027-12-06T16:30:00Z');
        await stack.start();
        expect(await api.untilEnded({ workflow: 'schedule' })).toMatchObject([
          { startedAt: '2027-12-06T16:00:00Z', notes: [{ code: 'zone_rules' }] },
        ]);
        expect(await api.untilEnded({ workflow: 'not-after' })).toMatchObject([{ steps: [{ status: 'skipped' }] }]);
        expect(await api.untilEnded({ workflow: 'deadline' })).toMatchObject([
          { notes: [{ message: expect.stringContaining('2027-12-06T12:') }] },
        ]);
        expect((await api.get('/v1/workflows/not-after')).waitingRuns).toEqual([]);
        expect((await api.call('GET', '/metrics')).text).toMatch(/^morrow_zone_rules_info{version="20\d\d[a-z]"} 1$/m);
      },
      { env },
    );
    expect((await runMorrow(['--version'])).stdout).toMatch(/^\d+\.\d+\.\d+ \(zone rules 20\d\d[a-z]\)\n$/);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
});

it('takes up all that an embedded 0.1.0 was doing when it was killed', async () => {
  const [killed, folder] = [await openKilled('embedded'), temporaryFolder('upgrade')];
  try {
    await copyEmptyDatabase(folder);
    const engine = await openFolder(folder, console.error);
    await restoreTables(killed, { user: 'postgres', ssl: false, stream: engine.connect });
    await engine.close();
    await withOwnStack(({ api }) => expectAllToGoOn(killed, api), { env: { ...KILLED_ENV, MORROW_DATA: folder } });
  } finally {
    await killed.receiver.close();
    rmSync(folder, { recursive: true, force: true });
  }
});
