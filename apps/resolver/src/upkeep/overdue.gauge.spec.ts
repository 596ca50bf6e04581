import { Database } from '@morrow/database';
import { Metrics } from '@morrow/service';
import { OverdueGauge } from './overdue.gauge.js';
import { OVERDUE_SINCE } from './overdue.store.js';

const NOW = 1_800_000_000_000;
let database: Database;
let metrics: Metrics;
let outage: boolean;

async function arm(id: string, workspace: string, kind: string | null, dueInS: number, armedInS = -1000) {
  await database.query(
    `insert into resolver.timers (id, workspace, kind, due_at, armed_at, created_at, generation, listens)
     values ($1, $2, $3, $4, $5, $5, 1, false)`,
    [id, workspace, kind, NOW + dueInS * 1000, NOW + armedInS * 1000],
  );
}

const scrape = async () => /^morrow_oldest_overdue_wait_seconds (.*)/m.exec(await metrics.metrics())?.[1];

beforeAll(async () => {
  database = await Database.open({ memory: true });
  await database.query(`insert into catalog.workspaces (name, settings, vars, created_at, changed_at, kafka_topics, mail_senders, signing_secret, revision)
    select unnest(array['default', 'shop']), '{}', '{}', 0, 0, '{}', '{}', '', 0`);
  metrics = new Metrics();
  const query = (...given) => (outage ? Promise.reject(new Error('down')) : database.query(...given));
  new OverdueGauge({ now: () => NOW, query } as never, metrics);
});
beforeEach(async () => {
  outage = false;
  await database.query('delete from resolver.timers');
});
afterAll(() => database.close());

it('is zero while every wait lies ahead, whatever other timers are due', async () => {
  await arm('a', 'default', 'delay', 5);
  await arm('b', 'default', null, -500);
  expect(await scrape()).toBe('0');
});

it('shows the oldest overdue wait of any workspace', async () => {
  await arm('a', 'default', 'delay', -5);
  await arm('b', 'shop', 'retry', -90);
  await arm('c', 'shop', 'waitFor', -30);
  expect(await scrape()).toBe('90');
});

it('counts a wait that was set for a past instant from when it was set', async () => {
  await arm('a', 'default', 'delay', -86_400, -2);
  expect(await scrape()).toBe('2');
});

it('has no value in an outage, rather than a stale one', async () => {
  expect(await scrape()).toBe('0');
  outage = true;
  expect(await scrape()).toBeUndefined();
});

it('reads the front of the index by time', async () => {
  const rows = await database.query<object>(`explain ${OVERDUE_SINCE.sql}`, [NOW]);
  const plan = rows.flatMap(Object.values).join('\n');
  expect(plan).toContain('Index Scan using timers_by_time');
  expect(plan).toContain('Index Scan using runs_by_timer');
  expect(plan).not.toContain('Sort');
});
