import { afterAll, expect, it } from '@jest/globals';
import { writeEvents } from '../../../resolver/src/deciding/history.store.js';
import { anAttempt, aRun, aStep, entry, many, NOW, startLog } from '../log.fixture.js';
import { RetentionService } from '../retention/retention.service.js';
import { recordedEvents } from './recorded-events.js';
import { fileSegment } from './segments.store.js';

const log = await startLog();
const { database } = log;
afterAll(() => log.close());

const DAY_MS = 86_400_000;
const aLine = (n, event = {}, more = {}) => ({
  event: { id: `e${n}`, source: `s${n % 3}`, type: `t${n % 7}`, subject: `u${n % 50}`, time: '', data: '{}', ...event },
  ...{ acceptedAt: NOW + n, sequence: n, effects: [], ...more },
});
const write = (lines, workspace = 'default', now = NOW) =>
  database.transaction(async (tx) => writeEvents(tx, new Map([[workspace, new Map(lines.entries())]]), now));
const idsOf = async (query) =>
  (await log.readAll(`/v1/event-log?${new URLSearchParams(query)}`)).map(({ event }) => event.id);

it('finds the same by every filter, however much is filed', async () => {
  const lines = many(900, (n) => aLine(n, n === 123 ? { type: 'rare' } : {}));
  for (let at = 0, size = 1; at < lines.length; at += size, size = (size * 7) % 61)
    await write(lines.slice(at, at + size));
  await write([aLine(5)], 'other');
  const filters = [
    ...[
      {},
      { id: 'e5' },
      { id: 'e899' },
      { id: 'none' },
      { subject: 'u7' },
      { type: 'rare' },
      { type: 't2' },
      { source: 's1' },
    ],
    ...[
      { type: 't2', source: 's1' },
      { subject: 'u7', type: 't0' },
      { from: 100, to: 300 },
      { type: 't1', from: 850 },
    ],
  ];
  for (const segments of [0, 5, 50]) {
    for (let n = 0; n < segments; n++) await fileSegment(database, 'default', 100);
    for (const { from = 0, to = 900, ...names } of filters) {
      const wanted = lines
        .slice(from, to)
        .filter(({ event }) => Object.entries(names).every(([name, value]) => event[name] === value));
      const period = { from: new Date(NOW + from).toISOString(), to: new Date(NOW + to).toISOString() };
      expect(await idsOf({ ...names, ...period, limit: 97 })).toEqual(wanted.map(({ event }) => event.id).reverse());
    }
  }
  expect((await database.query('select from log.event_segments')).length).toBeGreaterThan(10);
  const recorded = [];
  for await (const page of recordedEvents(database, 'default', { from: NOW + 10, to: NOW + 890 }))
    recorded.push(...page);
  expect(recorded.map(({ sequence }) => sequence)).toEqual(many(880, (n) => n + 10));
});

it('ends a page early when its events are large', async () => {
  await write(many(20, (n) => aLine(1000 + n, { type: 'large', data: JSON.stringify('x '.repeat(125_000)) })));
  expect((await log.read('/v1/event-log?type=large')).items).toHaveLength(17);
  expect(await idsOf({ type: 'large' })).toHaveLength(20);
});

it('masks what the run that an event started, or came from, used as a credential', async () => {
  const [run, attempt] = [aRun(), anAttempt('ask')];
  attempt.action.request.headers = { authorization: 'Bearer abcdefgh12345678' };
  await log.write([entry(run, { steps: [aStep({ status: 'completed' })], attempts: [attempt] })]);
  const data = '{"note":"abcdefgh12345678"}';
  await write([aLine(2000, { data }, { effects: [{ code: 'started', workflow: run.workflow, run: run.id }] })]);
  expect((await log.read('/v1/event-log?id=e2000')).items[0].event.data).toEqual({ note: '***' });
  await write([aLine(2001, { id: `msg_${run.id}_tell`, type: 'emitted', data }, { depth: 1 })]);
  expect((await log.read('/v1/event-log?type=emitted')).items[0].event.data).toEqual({ note: '***' });
});

it('refuses a filter or a cursor that it does not know', async () => {
  for (const path of ['?typ=a', '?cursor=x', '/tail?cursor=x', '?from=yesterday'])
    expect((await log.call('GET', `/v1/event-log${path}`)).status).toBe(422);
});

it('lets events, their keys and old counts go with their day', async () => {
  await database.query(`insert into log.unrouted_types values (1, ${NOW}, 'default', 'old')`);
  await write([aLine(3000)], 'default', NOW + 2 * DAY_MS);
  while ((await log.get(RetentionService).runOnce(NOW + 31 * DAY_MS)) === 0);
  expect(await idsOf({})).toEqual(['e3000']);
  for (const table of ['event_keys', 'event_segments', 'unrouted_types'])
    expect(await database.query(`select from log.${table}`)).toEqual([]);
});
