import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, afterEach, beforeAll, describe, expect, it, jest } from '@jest/globals';
import { CLEARANCE_MS } from '@morrow/engine';
import { Metrics } from '@morrow/service';
import { insertClaim } from './attempts/claims.store.js';
import { Settlement } from './attempts/settlement.js';
import { Dispatcher } from './dispatch/dispatcher.js';
import { gate, startExecutor, startReceiver, times, until, webhook, type TestExecutor } from './executor.fixture.js';
import { deleteFinished, deleteWithdrawals } from './upkeep/retention.store.js';

let executor: TestExecutor;
const receivers: { close(): Promise<void> }[] = [];

async function receive(answer?) {
  const receiver = await startReceiver(answer);
  receivers.push(receiver);
  return receiver;
}

/** A receiver whose one connection is taken until `open` is called. */
async function busyReceiver() {
  const { answer, open } = gate();
  const receiver = await receive(() => answer);
  await executor.admit([webhook(`${receiver.url}/first`)]);
  await receiver.untilHits('/first');
  return { ...receiver, open };
}

const withheld = (code) => ({ kind: 'withheld', code });
const idsOf = (attempts) => attempts.map(({ actionId }) => actionId);

beforeAll(async () => void (executor = await startExecutor({ MORROW_ENDPOINT_CONCURRENCY: '1' })));
afterAll(async () => {
  await executor.close();
  await Promise.all(receivers.map((receiver) => receiver.close()));
});

it('gives workspaces turns at an endpoint that they share, within its one limit', async () => {
  const workspace = 'neighbour';
  await executor.catalog.change((change) =>
    executor.catalog.addWorkspace(change, { name: workspace, kafkaTopics: [], mailSenders: [] }),
  );
  const receiver = await busyReceiver();
  const [flood, quiet] = [
    times(100, () => webhook(receiver.url)),
    times(2, () => webhook(`${receiver.url}/quiet`, {}, { workspace })),
  ];
  await executor.admit(flood);
  await executor.admit(quiet);
  expect(receiver.hits).toHaveLength(1);
  receiver.open();
  await executor.outcomes([...flood, ...quiet]);
  expect(receiver.hits.findLastIndex(({ path }) => path === '/quiet')).toBeLessThan(6);
});

describe('a reading of the catalog that comes too late', () => {
  /** Each of the next readings takes longer than a clearance lasts. Those after them find no workspace. */
  function delayReadings(count: number) {
    const read = executor.catalog.read.bind(executor.catalog);
    jest.spyOn(executor.catalog, 'read').mockImplementation(async (db) => {
      const view = await read(db);
      if (count-- <= 0) return { ...view, workspaces: new Map() };
      await sleep(CLEARANCE_MS + 20);
      return view;
    });
  }
  afterEach(() => void jest.restoreAllMocks());

  it.each([
    ['lets no call begin, on admission', 1, withheld('not_live')],
    ['lets no call begin, on a later check', 2, withheld('not_live')],
    ['does not stop all calls, if the next is as slow', Infinity, { status: 200 }],
  ])('%s', async (_, count, outcome) => {
    const attempt = webhook((await receive()).url);
    delayReadings(count);
    await executor.admit([attempt]);
    expect(await executor.outcomes([attempt])).toMatchObject([outcome]);
  });
});

describe('a duplicate', () => {
  it('of a running attempt changes nothing, and of a finished one brings the same result again', async () => {
    const { answer, open } = gate();
    const receiver = await receive(() => answer);
    const [attempt, fresh] = times(2, () => webhook(receiver.url));
    await executor.admit([attempt, attempt]);
    await receiver.untilHits('/');
    await executor.admit([attempt, fresh]);
    open();
    await executor.outcomes([attempt, fresh]);
    expect(executor.resultsOf(attempt)).toHaveLength(1);
    await executor.admit([attempt]);
    await until('the second result', () => executor.resultsOf(attempt).length === 2);
    expect(executor.resultsOf(attempt)[1]).toEqual(executor.resultsOf(attempt)[0]);
    expect(receiver.hits.map(({ id }) => id)).toEqual(idsOf([attempt, fresh]));
  });

  it('is known within its batch, however that is cut up and in whichever order the parts come', async () => {
    const receiver = await receive();
    const { batch } = webhook(receiver.url);
    const attempts = times(9, (index) => webhook(receiver.url, {}, { batch, index }));
    for (const part of [attempts.slice(4, 5), attempts.slice(0, 6), attempts.slice(3), attempts])
      await executor.admit(part);
    await executor.outcomes(attempts);
    expect(receiver.hits.map(({ id }) => id).sort()).toEqual(idsOf(attempts));
  });
});

it('sends nothing for a batch that is rolled back', async () => {
  const receiver = await receive();
  const [lost, kept] = times(2, () => webhook(receiver.url));
  await expect(executor.admit([lost, { ...kept, run: 'not a uuid' }])).rejects.toThrow();
  await executor.outcomeOf(kept);
  expect(receiver.hits.map(({ id }) => id)).toEqual(idsOf([kept]));
});

describe('an attempt that is withdrawn, switched off or expired', () => {
  const verdicts = ['withdrawn', 'not_live', 'expired'].map(withheld);

  async function doomed(url: string, name: string, more = {}, lifeMs = 0) {
    const switches = await executor.setSwitches(name);
    const notAfter = Date.now() + lifeMs;
    const attempts = [{}, { switches }, { notAfter }].map((own) => webhook(url, {}, { ...more, ...own }));
    async function doom() {
      await executor.withdraw([attempts[0]]);
      await executor.setSwitches(name, { disabledSteps: ['call'] });
      await until('notAfter to pass', () => Date.now() > notAfter, { everyMs: 5 });
    }
    return { attempts, doom };
  }

  it('is withheld on arrival', async () => {
    const receiver = await receive();
    const { attempts, doom } = await doomed(receiver.url, 'arrival');
    await doom();
    const live = webhook(
      receiver.url,
      {},
      { switches: await executor.setSwitches('live'), notAfter: Date.now() + 1e6 },
    );
    await executor.admit([...attempts, live]);
    expect(await executor.outcomes([...attempts, live])).toMatchObject([...verdicts, { status: 200 }]);
    expect(receiver.hits).toHaveLength(1);
  });

  it('is withheld when its turn comes a moment later', async () => {
    const receiver = await busyReceiver();
    const { attempts, doom } = await doomed(receiver.url, 'turn', {}, 200);
    await executor.admit(attempts);
    await doom();
    receiver.open();
    expect(await executor.outcomes(attempts)).toEqual(verdicts);
    expect(receiver.hits).toHaveLength(1);
  });

  it('is answered while its endpoint is still busy', async () => {
    const receiver = await busyReceiver();
    const { attempts, doom } = await doomed(receiver.url, 'busy', {}, 500);
    await executor.admit(attempts);
    await doom();
    expect(await executor.outcomes(attempts)).toEqual(verdicts);
    receiver.open();
  });

  it('is answered while its throttle is still shut', async () => {
    const receiver = await receive();
    const throttle = { key: 'shut', limit: 1, perMs: 3_600_000 };
    await executor.outcomeOf(webhook(receiver.url, {}, { throttle }));
    const { attempts, doom } = await doomed(receiver.url, 'shut', { throttle }, 500);
    await executor.admit(attempts);
    await doom();
    expect(await executor.outcomes(attempts)).toEqual(verdicts);
    expect(receiver.hits).toHaveLength(1);
  });

  it('gives back the slot that it had taken', async () => {
    const receiver = await busyReceiver();
    const throttle = { key: 'slot', limit: 1, perMs: 3_600_000 };
    const [first, second] = times(2, () => webhook(receiver.url, {}, { throttle }));
    await executor.admit([first, second]);
    await until('the first to pass', () => executor.count(`run = '${first.run}' and throttle is null`));
    await executor.withdraw([first]);
    expect(await executor.outcomes([first])).toEqual([withheld('withdrawn')]);
    receiver.open();
    expect(await executor.outcomes([second])).toMatchObject([{ status: 200 }]);
  });
});

describe('an endpoint that hangs', () => {
  it('holds up no other, keeps its queue out of memory, and later gets it oldest first', async () => {
    const [hanging, healthy] = [await busyReceiver(), await receive()];
    const queue = times(300, (index) => webhook(hanging.url, {}, { dueAt: 1000 + Math.floor(index / 10) }));
    await executor.admit(queue.slice(100, 200));
    expect(await executor.outcomeOf(webhook(healthy.url))).toMatchObject({ status: 200 });
    await until('the hand-back', async () => (await executor.count('queue is not null')) === 100);
    await executor.admit([...queue.slice(200), ...queue.slice(0, 100)]);
    expect(executor.get(Dispatcher).capacity.weight).toBeLessThan(2000);
    expect(hanging.hits).toHaveLength(1);
    hanging.open();
    await executor.outcomes(queue);
    expect(hanging.hitsAt('/').map(({ id }) => id)).toEqual(idsOf(queue));
    expect(executor.get(Dispatcher).capacity).toMatchObject({ weight: 0, running: 0 });
  });
});

describe('a throttle', () => {
  it('lets attempts through in order, never more than its limit in a span, and then leaves no row', async () => {
    const receiver = await receive();
    const throttle = { key: `any\0text${'x'.repeat(5000)}`, limit: 3, perMs: 200 };
    const rows = async () => (await executor.database.query('select from executor.throttles')).length;
    const before = await rows();
    const attempts = times(12, () => webhook(receiver.url, {}, { throttle }));
    await executor.admit(attempts);
    await executor.outcomes(attempts);
    const { hits } = receiver;
    expect(hits.map(({ id }) => id)).toEqual(idsOf(attempts));
    for (let index = 3; index < 12; index += 1) expect(hits[index].at - hits[index - 3].at).toBeGreaterThanOrEqual(200);
    await until('the row to go', async () => (await rows()) === before);
  });

  it('is held as a whole by Retry-After, also for an attempt that had passed it', async () => {
    const receiver = await receive(({ path }) =>
      path === '/refused' ? { status: 429, headers: { 'retry-after': '1' } } : 200,
    );
    const throttle = { key: 'held', limit: 100, perMs: 10 };
    const attempts = ['/refused', '/next'].map((path) => webhook(receiver.url + path, {}, { throttle }));
    await executor.admit(attempts);
    await executor.outcomes(attempts);
    expect(receiver.hits[1].at - receiver.hits[0].at).toBeGreaterThanOrEqual(1000);
  });
});

describe('the attempts of a dead executor', () => {
  it('are repeated under their ids once its lease has ended, and its late outcome does not count', async () => {
    const { answer, open } = gate();
    const receiver = await receive(() => answer);
    const attempt = webhook(receiver.url);
    const endsAt = Date.now() + 1000;
    const [{ id }] = await executor.database.query<{ id: number }>(
      'insert into executor.leases (ends_at) values ($1) returning id',
      [endsAt],
    );
    const claim = { lease: id, number: 1 };
    await insertClaim(executor.database, claim, [JSON.stringify(attempt)]);
    const [hit] = await receiver.untilHits('/');
    expect(hit.id).toBe(attempt.actionId);
    expect(hit.at).toBeGreaterThanOrEqual(endsAt);
    const late = {
      attempt,
      claim,
      position: 0,
      hasSlot: true,
      beganAt: 0,
      endedAt: 0,
      outcome: { kind: 'done' as const },
    };
    await executor.database.transaction((tx) => executor.get(Settlement).settle(tx, { endings: [late] }));
    open();
    expect(await executor.outcomes([attempt])).toMatchObject([{ status: 200 }]);
    expect(executor.resultsOf(attempt)).toHaveLength(1);
  });
});

it('counts outcomes and lateness', async () => {
  const receiver = await receive(() => 503);
  await executor.outcomeOf(webhook(receiver.url));
  const text = await executor.get(Metrics).metrics();
  expect(text).toContain('morrow_attempts_total{outcome="5xx"} 1');
  expect(text).toMatch(/morrow_attempt_lateness_seconds_count [1-9]/);
});

it('forgets finished attempts and withdrawals only when they are old', async () => {
  const { database } = executor;
  const receiver = await busyReceiver();
  const gone = webhook(receiver.url);
  await executor.withdraw([gone]);
  await executor.outcomeOf(gone);
  const anHourAgo = Date.now() - 3_600_000;
  expect([await deleteFinished(database, anHourAgo), await deleteWithdrawals(database, anHourAgo)]).toEqual([
    false,
    false,
  ]);
  while (await deleteFinished(database, Date.now() + 1));
  expect(await deleteWithdrawals(database, Date.now() + 1)).toBe(true);
  expect(await database.query('select from executor.batches')).toEqual([]);
  expect(await database.query('select from executor.results where batch = $1', [gone.batch])).toEqual([]);
  receiver.open();
});
