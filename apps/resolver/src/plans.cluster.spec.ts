import { afterAll, beforeAll, expect, it, jest } from '@jest/globals';
import { freshDatabase } from '../../../test/stack/index.js';
import { Decider } from './deciding/decider.service.js';
import { unfinishedRuns } from './deciding/runs.store.js';
import { startResolver } from './resolver.fixture.js';
import { dueTimers, workspacesDue } from './upkeep/overdue.store.js';
import { expireEntries } from './upkeep/retention.store.js';
import { findWaits } from './waits/waits.store.js';

const workspace = 'default';
const RUNS = 5000;
let resolver, fresh, waits;

beforeAll(async () => {
  fresh = await freshDatabase();
  resolver = await startResolver({ DATABASE_URL: fresh.url });
  const steps = [{ id: 'p', delay: { for: '9 days', timezone: "{{ subject.zone | default: 'UTC' }}" } }];
  await resolver.publish('many', steps, {
    cancelOn: [{ event: 'stop', match: 'subject' }],
    overlap: { policy: 'replace', key: '{{ subject.id }}' },
  });
  await resolver.publish('loop', [{ id: 'each', loop: 'event.data.items', steps: [{ id: 'p', delay: '10 days' }] }]);
  const events = Array.from({ length: RUNS }, (_, n) => ({ type: 'many', subject: `u${n}` }));
  await resolver.deliver(
    'triggers',
    await resolver.triggers([...events, { type: 'loop', data: { items: Array(2000).fill(0) } }]),
  );
  while ((await findWaits(resolver.database, { workspace }, 10_000)).length < RUNS + 2000) await resolver.settled();
  await resolver.database.query('analyze');
  waits = await findWaits(resolver.database, { workspace }, 10_000);
}, 300_000);
afterAll(async () => {
  await resolver?.close();
  await fresh?.drop();
});

const COUNTS = `
  select sum(pg_stat_get_xact_tuples_returned(oid))::int as read,
    sum(pg_stat_get_xact_tuples_inserted(oid) + pg_stat_get_xact_tuples_updated(oid) + pg_stat_get_xact_tuples_deleted(oid))::int as written
  from pg_class where relnamespace = 'resolver'::regnamespace`;

/** How many rows and index entries the work read, and how many rows it wrote, as Postgres counted them. */
async function touched(work: (tx) => Promise<unknown>, keyed = true) {
  let before, after;
  await resolver.database.transaction(
    async (tx) => {
      [before] = await tx.query(COUNTS);
      await work(tx);
      tx.beforeCommit(async () => ([after] = await tx.query(COUNTS)));
    },
    { keyed },
  );
  return after.read - before.read + after.written - before.written;
}

const deciding = (input: () => object) => async (tx) =>
  resolver.get(Decider).apply(tx, [{ workspace, ...(await input()) }]);
const event = (type: string, subject: string) => async () => ({
  kind: 'trigger',
  trigger: (await resolver.triggers([{ type, subject }]))[0],
});

it.each([
  ['cancelling a wait', deciding(() => ({ kind: 'operate', wait: waits[0].id, operation: { verb: 'cancel' } }))],
  [
    "waking one of a loop's 2,000 waits",
    deciding(() => ({ kind: 'operate', wait: waits.at(-1).id, operation: { verb: 'run-now' } })),
  ],
  [
    'moving a wait with its subject',
    deciding(() => ({ kind: 'changeSubject', subject: 'u7', change: { merge: '{"zone":"Asia/Tokyo"}' } })),
  ],
  [
    "finding a subject's runs",
    (tx) => unfinishedRuns(tx, { kind: 'cancel-runs', workspace, of: { subject: 'u9' }, at: 2 ** 50 }, 10),
  ],
  [
    "finding a workflow's runs",
    (tx) => unfinishedRuns(tx, { kind: 'cancel-runs', workspace, of: { workflow: 'loop' }, at: 2 ** 50 }, 10),
  ],
  ['the sweep', (tx) => dueTimers(tx, { workspace, by: Date.now() })],
  ['the release', (tx) => dueTimers(tx, { workspace, listeningIn: [0, 1], by: Date.now() })],
  ['finding who has timers due', (tx) => workspacesDue(tx, { listeningIn: [0, 1], by: Date.now() })],
  [
    'a change that no wait reads',
    deciding(() => ({ kind: 'changeSubject', subject: 'u8', change: { merge: '{"a":1}' } })),
  ],
  ['retention', (tx) => expireEntries(tx, 1)],
])('touches a handful of rows among thousands: %s', async (_, work) => {
  expect(await touched(work)).toBeLessThan(60);
});

it.each(['stop', 'many'])('finds by index the run that the event %s cancels', async (type) => {
  const input = await event(type, `u${type.charCodeAt(0)}`)();
  expect(await touched(deciding(() => input))).toBeLessThan(60);
  expect(await findWaits(resolver.database, { workspace, subject: input.trigger.event.subject }, 9)).toHaveLength(
    type === 'stop' ? 0 : 1,
  );
});

it.each([
  ['nothing', () => ({})],
  ['a workflow', () => ({ workflow: 'loop' })],
  ['a step that has none', () => ({ step: 'other' })],
  ['a subject', () => ({ subject: 'u4000' })],
  ['a run', () => ({ run: waits[4000].id.slice(0, 36) })],
  ['a cursor', () => ({ after: [waits[4000].dueAt, waits[4000].id] })],
])('lists waits by %s without a scan', async (_, filter) => {
  expect(await touched((tx) => findWaits(tx, { workspace, ...filter() }, 10), false)).toBeLessThan(60);
});

it('makes the forecast without reading the waits', async () => {
  const queries = jest.spyOn(resolver.database, 'query');
  const { body } = await resolver.call('GET', '/v1/waits/forecast?workflow=loop&hours=300');
  const reads = queries.mock.calls.filter(
    ([sql]) => /resolver\.runs/.test(sql.sql ?? sql) && /workflow, step/.test(sql.sql ?? sql),
  );
  queries.mockRestore();
  expect([body.steps, reads.length > 0]).toEqual([[{ step: 'p', count: body.waiting }], true]);
  expect(body.waiting).toBeGreaterThanOrEqual(1999);
  expect(await touched((tx) => Promise.all(reads.map((query) => tx.query(...query))), false)).toBeLessThan(60);
});
