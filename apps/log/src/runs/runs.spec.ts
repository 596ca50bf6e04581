import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { anAttempt, aRun, aStep, ended, entry, lifeOf, many, NOW, startLog, type TestLog } from '../log.fixture.js';
import { DeletionService } from './deletion.service.js';
import { runDetailSchema, runPageSchema } from './run.schema.js';

let log: TestLog;
beforeAll(async () => void (log = await startLog()));
afterAll(() => log.close());

const iso = (instant) => new Date(instant).toISOString();
const idsOf = (runs) => runs.map(({ id }) => id);
const statusOf = async (run) => (await log.call('GET', `/v1/runs/${run.id}`)).status;

describe('a run', () => {
  it('shows its wait, and then its attempts', async () => {
    // A read waits only for a run that is new, however long the service took to start.
    const run = aRun({ subject: 'u1', startedAt: Date.now() - 10_000 });
    const [waiting, ...rest] = lifeOf(run, { data: '{"total":25}' });
    await log.bus.publish('log', [waiting]);
    expect(await log.read(`/v1/runs/${run.id}`)).toMatchObject({
      status: 'waiting',
      subject: 'u1',
      endedAt: null,
      event: { source: 'shop', data: { total: 25 } },
      steps: [{ id: 'ask', status: 'delayed', wait: 'w1', explanation: ['1 second later'], attempts: [] }],
    });
    await log.write(rest);
    const shown = runDetailSchema.parse(await log.read(`/v1/runs/${run.id}`));
    expect(Date.parse(shown.endedAt)).toBe(run.startedAt + 2000);
    expect(shown).toMatchObject({ status: 'completed', event: { data: { total: 25 } } });
    expect(shown.steps).toMatchObject([
      {
        status: 'completed',
        latenessMs: 3,
        attempts: [{ webhookId: 'msg_ask', request: { body: { n: 1 } }, answer: { status: 200 } }],
      },
    ]);
  });

  it.each([0, 6, 60])(
    'with %i items reads and counts the same in any order, grouping and repetition',
    async (items) => {
      const deliveries = fc.array(fc.array(fc.nat(2), { minLength: 1, maxLength: 3 }), { maxLength: 4 });
      let round = 0;
      await fc.assert(
        fc.asyncProperty(deliveries, fc.shuffledSubarray([0, 1, 2], { minLength: 3 }), async (batches, rest) => {
          const [orderly, shuffled] = many(2, () => aRun({ workflow: `any-order-${items}-${round++}`, eventId: 'e' }));
          await log.write(lifeOf(orderly, { items }));
          const entries = lifeOf(shuffled, { items });
          for (const batch of [...batches, ...rest.map((index) => [index])])
            await log.write(batch.map((index) => entries[index]));
          const shown = async ({ id, workflow }) => {
            const { runs, started, lateness } = await log.read(`/v1/stats?workflow=${workflow}`);
            const listed = await log.read(`/v1/runs?workflow=${workflow}`);
            const text = JSON.stringify({ listed, detail: await log.read(`/v1/runs/${id}`), runs, started, lateness });
            return JSON.parse(text.replaceAll(id, 'ID').replaceAll(workflow, 'NAME'));
          };
          const expected = await shown(orderly);
          expect(expected).toMatchObject({
            runs: { completed: 1, waiting: 0, running: 0 },
            started: 1,
            lateness: { count: items || 1 },
          });
          expect(await shown(shuffled)).toEqual(expected);
        }),
        { seed: 11, numRuns: 12 },
      );
    },
  );

  it.each([0, 10_000])(
    'keeps NUL, half a surrogate pair and long integers, beside %i more characters',
    async (padding) => {
      const run = aRun();
      const data = `{"n":9223372036854775807,"__proto__":"\\u0000\\ud800","pad":"${'x'.repeat(padding)}"}`;
      const steps = [aStep({ notes: [{ code: 'rejected', message: 'a\0b\ud800' }] })];
      const attempts = [
        anAttempt('ask', 1, '{"id":12345678901234567890,"half":"\udc00"}'),
        anAttempt('ask', 2, 'not\0json'),
      ];
      await log.write([lifeOf(run, { data })[0], entry(2, run, { steps, attempts })]);
      const { text, body } = await log.call('GET', `/v1/runs/${run.id}`);
      expect(text).toContain(`"data":${data}`);
      expect(text).toContain('"body":{"id":12345678901234567890,"half":"\\udc00"}');
      expect(body.steps[0].notes[0].message).toBe('a\0b\ud800');
      expect(body.steps[0].attempts[1].answer.body).toBe('not\0json');
    },
  );

  it.each([3, 250])('pages its %i loop items in document order', async (count) => {
    const run = aRun({ workflow: `paged-${count}` });
    const loop = aStep({ id: 'each', kind: 'loop', ordinal: 0 });
    const steps = [
      loop,
      ...many(count, (index) => aStep({ indexes: [index >> 1, index % 2] })),
      aStep({ id: 'last', ordinal: 2 }),
    ];
    await log.write([entry(1, run, { steps: steps.toReversed() })]);
    const shown = [];
    for (let cursor = ''; cursor !== null;) {
      const page = await log.read(`/v1/runs/${run.id}?limit=${Math.ceil(count / 3)}&cursor=${cursor}`);
      shown.push(...page.steps);
      cursor = page.nextSteps;
    }
    expect(shown.map(({ key }) => key)).toEqual(steps.map(({ key }) => key));
    expect(shown[3]).toMatchObject({ id: 'ask', index: 0, indexes: [1, 0] });
    const [listed] = (await log.read(`/v1/runs?workflow=${run.workflow}`)).items;
    expect([listed.steps.length, listed.nextSteps !== null]).toEqual(count > 200 ? [200, true] : [5, false]);
  });

  it('ends a page of steps early when their attempts are large', async () => {
    const run = aRun();
    const steps = many(10, (index) => aStep({ indexes: [index] }));
    await log.write([
      entry(1, run, { steps, attempts: steps.map(({ key }) => anAttempt(key, 1, 'x'.repeat(500_000))) }),
    ]);
    const first = await log.read(`/v1/runs/${run.id}`);
    const second = await log.read(`/v1/runs/${run.id}?cursor=${first.nextSteps}`);
    expect([first.steps.length, second.steps.length, second.nextSteps]).toEqual([8, 2, null]);
  });

  it('rewrites only the loop item that changed', async () => {
    const run = aRun();
    await log.write([lifeOf(run, { items: 100 })[0]]);
    await log.write([entry(2, run, { steps: [aStep({ indexes: [7], status: 'completed' })] })]);
    const versions = await log.database.query(
      'select count(*) from log.steps where run = $1 group by xmin::text order by 1',
      [run.id],
    );
    expect(versions).toEqual([{ count: 1 }, { count: 99 }]);
  });

  it.each([0, 60])('with %i items takes an attempt that reports after the end', async (items) => {
    const run = aRun();
    const [first] = lifeOf(run, { items });
    await log.write([first, entry(2, ended(run, 'cancelled'))]);
    await log.write([entry(3, ended(run, 'cancelled'), { attempts: [anAttempt(first.steps[0].key)] })]);
    expect((await log.read(`/v1/runs/${run.id}`)).steps[0].attempts).toHaveLength(1);
  });
});

describe('the list', () => {
  it('filters and pages, newest first', async () => {
    const runs = many(9, (index) =>
      aRun({ workflow: 'listed', subject: `s${index % 3}`, startedAt: NOW - 100_000 - index * 1000 }),
    );
    await log.write(runs.flatMap((run, index) => lifeOf(run, { fails: index === 4 }).slice(0, index % 2 ? 1 : 3)));
    const found = async (query) =>
      (await log.readAll(`/v1/runs?limit=2&${query}`)).map(({ id }) => idsOf(runs).indexOf(id));
    expect(await found('workflow=listed')).toEqual([0, 1, 2, 3, 4, 5, 6, 7, 8]);
    expect(await found('subject=s1')).toEqual([1, 4, 7]);
    expect(await found(`event=${runs[5].eventId}`)).toEqual([5]);
    expect(await found('workflow=listed&status=waiting')).toEqual([1, 3, 5, 7]);
    expect(await found('workflow=listed&status=completed_with_errors')).toEqual([4]);
    expect(await found(`workflow=listed&from=${iso(runs[5].startedAt)}&to=${iso(runs[2].startedAt)}`)).toEqual([
      3, 4, 5,
    ]);
    expect(runPageSchema.parse(await log.read('/v1/runs?workflow=listed')).items[1].steps).toMatchObject([
      { status: 'delayed' },
    ]);
  });

  it.each(['status=done', 'cursor=nonsense', 'subject=', 'from=yesterday', 'workflw=a'])(
    'refuses %s',
    async (query) => {
      expect((await log.call('GET', `/v1/runs?${query}`)).status).toBe(422);
    },
  );

  it("shows nothing of another workspace's runs", async () => {
    const run = aRun({ workflow: 'theirs' });
    await log.write(lifeOf(run, { fails: true }).map((own) => ({ ...own, workspace: 'other' })));
    const routes = [
      ['GET', `runs/${run.id}`],
      ['DELETE', `runs/${run.id}`],
      ['GET', `actions/${run.id}.ask`],
      ['POST', `actions/${run.id}.ask/replay`],
      ['GET', 'runs/nonsense'],
    ];
    for (const [method, path] of routes)
      expect([path, (await log.call(method, `/v1/${path}`)).status]).toEqual([path, 404]);
    expect((await log.read(`/v1/runs?event=${run.eventId}`)).items).toEqual([]);
    expect((await log.read('/v1/actions?workflow=theirs')).items).toEqual([]);
    expect((await log.read('/v1/stats?workflow=theirs')).started).toBe(0);
    await log.call('DELETE', '/v1/runs?workflow=theirs');
    await log.takeCommands();
    expect(await log.database.query('select workspace from log.runs where id = $1', [run.id])).toEqual([
      { workspace: 'other' },
    ]);
  });
});

describe('deletion', () => {
  it('cancels a run before it answers, and no later entry brings the run back', async () => {
    const run = aRun({ workflow: 'deleted' });
    const entries = lifeOf(run, { items: 60 });
    await log.write([entries[0]]);
    expect((await log.call('DELETE', `/v1/runs/${run.id}`)).status).toBe(204);
    expect(log.commands.splice(0)).toMatchObject([{ kind: 'cancel-run', run: run.id, workspace: 'default' }]);
    for (const late of entries) await log.write([late]);
    expect(await statusOf(run)).toBe(404);
    expect(await log.database.query('select from log.steps where run = $1', [run.id])).toEqual([]);
    expect((await log.read('/v1/stats?workflow=deleted')).runs).toMatchObject({ waiting: 0, running: 0 });
  });

  it("clears a workflow's log once its last run is cancelled, however many commands that takes", async () => {
    const open = many(5, () => aRun({ workflow: 'cleared' }));
    const kept = aRun();
    const entries = [...open, kept].map((run) => entry(1, run));
    await log.write([...entries, ...many(1200, () => entry(1, ended(aRun({ workflow: 'cleared' }))))]);
    const left = [...open];
    log.obey = (command) => {
      if (command.kind !== 'cancel-runs') return [];
      if (left.length > 1) setTimeout(() => log.bus.publish('commands', [command]), 20);
      return [entry(2, ended(left.pop(), 'cancelled'))];
    };
    const { status } = await log.call('DELETE', '/v1/runs?workflow=cleared');
    expect([status, left.length]).toEqual([200, 0]);
    while (await log.get(DeletionService).resumeClearing());
    log.obey = () => [];
    await log.takeCommands();

    const [stray, later] = [aRun({ workflow: 'cleared' }), aRun({ workflow: 'cleared', startedAt: Date.now() + 2 })];
    await log.write([...entries, entry(1, stray), entry(1, later)]);
    expect(idsOf(await log.readAll('/v1/runs?workflow=cleared'))).toEqual([later.id]);
    expect(await log.takeCommands()).toContainEqual(expect.objectContaining({ kind: 'cancel-run', run: stray.id }));
    expect(await statusOf(kept)).toBe(200);
    expect((await log.read('/v1/stats?workflow=cleared')).runs.waiting).toBe(1);
  });

  it('finishes a clearing whose request died', async () => {
    const runs = [aRun({ workflow: 'resumed' }), ended(aRun({ workflow: 'resumed' }))];
    await log.write(runs.map((run) => entry(1, run)));
    await log.database.query(`insert into log.clearings values ('resumed', 'default', $1, false)`, [NOW]);
    expect(await log.get(DeletionService).resumeClearing(NOW)).toBe(false);
    await log.write([entry(2, ended(runs[0], 'cancelled'))]);
    while (await log.get(DeletionService).resumeClearing(NOW));
    expect((await log.read('/v1/runs?workflow=resumed')).items).toEqual([]);
  });

  it('refuses to clear without a workflow', async () => {
    expect((await log.call('DELETE', '/v1/runs')).status).toBe(422);
  });
});
