import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import pg from 'pg';
import { MIGRATIONS } from '../../libs/database/src/rebuild.js';
import { startReceiver, until } from '../stack/index.js';
import { ENCRYPTION_KEY } from '../upgrade/facts.js';

export const KILLED_ENV = {
  MORROW_ENCRYPTION_KEY: ENCRYPTION_KEY,
  MORROW_RETENTION_DAYS: '3650',
  MORROW_PARTITIONS: '2',
};

const DAY_MS = 86_400_000;

/**
 * Keeps the retries as far ahead as they were on the day of the kill. The other long waits, of two years and more, stay
 * where they are, since the upgrade works them out again from their timings.
 */
function movedAhead(text: string): string {
  const killedAt = Date.parse(JSON.parse(text).runs[0].startedAt);
  const byMs = Math.max(0, Math.floor((Date.now() - killedAt) / DAY_MS)) * DAY_MS;
  const isRetry = (instant: number) => instant > killedAt + 200 * DAY_MS && instant < killedAt + 500 * DAY_MS;
  const move = (instant: number) => (isRetry(instant) ? instant + byMs : instant);
  return text
    .replace(/\b[12]\d{12}\b/g, (instant) => String(move(Number(instant))))
    .replace(/\b20\d\d-\d\d-\d\dT/g, (day) => new Date(move(Date.parse(`${day}00:00Z`))).toISOString().slice(0, 11));
}

/** What a killed 0.1.0 left, with a new receiver in the place of its two. */
export async function openKilled(mode: 'embedded' | 'cluster') {
  const receiver = await startReceiver();
  let text = String(gunzipSync(readFileSync(new URL(`../upgrade/killed/0.1.0-${mode}.json.gz`, import.meta.url))));
  for (const host of JSON.parse(text).hosts) text = text.replaceAll(host, new URL(receiver.url).host);
  const killed = JSON.parse(movedAhead(text));
  const [header, ...lines] = killed.tables
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
  const tables = new Map();
  for (const line of lines) {
    if (line.table) tables.set(line.table, { columns: line.columns, rows: [] });
    else if (Array.isArray(line)) [...tables.values()].at(-1).rows.push(line);
  }
  const rowsOf = (name: string) => {
    const { columns, rows } = tables.get(name);
    return rows.map((row) => Object.fromEntries(columns.map((column, at) => [column, row[at]])));
  };
  return {
    ...killed,
    receiver,
    rowsOf,
    names: [...tables.keys()],
    migrations: header.migrations,
    sequences: lines.at(-1).sequences,
  };
}

/** Puts the tables back as 0.1.0 had them, and upgrades nothing. */
export async function restoreTables(killed, config: pg.ClientConfig) {
  const client = new pg.Client(config);
  await client.connect();
  await client.query(
    'create schema morrow; create table morrow.migrations (id serial primary key, timestamp bigint not null, name varchar not null)',
  );
  for (const name of killed.migrations) {
    await MIGRATIONS.find((migration) => migration.name === name).up(client as never);
    await client.query('insert into morrow.migrations (timestamp, name) values (1, $1)', [name]);
  }
  await client.query('delete from catalog.head');
  for (const name of killed.names) {
    const rows = killed.rowsOf(name);
    if (name === 'log.days') for (const { day } of rows) await client.query('select log.add_day($1)', [day]);
    else {
      const insert = `insert into ${name} overriding system value select * from json_populate_recordset(null::${name}, $1)`;
      await client.query(insert, [JSON.stringify(rows)]);
    }
  }
  for (const sequence of Object.entries(killed.sequences)) await client.query('select setval($1, $2)', sequence);
  await client.end();
}

/** The ids of the calls whose outcome had been recorded, in an attempt's row or in the journal. */
function recordedCalls({ rowsOf, called }): string[] {
  const journalled = rowsOf('executor.journal').flatMap(({ endings }) =>
    JSON.parse(endings).map(({ attempt }) => attempt),
  );
  const runs = new Set(
    [...rowsOf('executor.attempts').filter(({ results }) => results), ...journalled].map(({ run }) => run),
  );
  return called.filter((id) => runs.has(id.split('_')[1]));
}

export async function expectAllToGoOn(killed, api) {
  const { receiver, events, runs, waits, called } = killed;
  const fleeting = ['done', 'burst', 'quick', 'throttled', 'hanging', 'hanging-loop'];
  const countOf = (type: string) => events.filter((event) => event.type === type).length;
  const startedOf = async (workflow: string) =>
    (
      await api.get(
        `/v1/stats?workflow=${workflow}&from=${runs.at(-1).startedAt}&to=${new Date(Date.parse(runs.at(-1).startedAt) + 3_600_000).toISOString()}`,
      )
    ).started;

  // 0.1.0 did not tell how a replay went.
  const withReplay = (step) =>
    step.replayedAs ? { ...step, replay: expect.objectContaining({ status: 'failed' }) } : step;
  expect(await Promise.all(runs.map(({ id }) => api.get(`/v1/runs/${id}?limit=500`)))).toEqual(
    runs.map((run) => ({ ...run, steps: run.steps.map(withReplay) })),
  );
  const listed = await api.list('/v1/waits', { dueAfter: new Date(Date.parse(waits[0].dueAt) - 1).toISOString() });
  expect(listed).toEqual(waits);

  const { refused } = await api.ok('POST', '/v1/runs/resume', { workflow: 'refused' });
  expect(refused).toMatchObject([{ code: 'not_kept' }, { code: 'not_kept' }]);
  for (const name of ['waiting', 'looping']) {
    const { published, waitingRuns } = await api.get(`/v1/workflows/${name}`);
    expect(waitingRuns).toEqual([{ version: 1, count: 2 }]);
    await api.publish(name, [{ id: 'added', log: 'New' }, ...published.document.steps]);
    expect(await api.ok('POST', `/v1/workflows/${name}/migrate`)).toMatchObject({ count: 2, refused: [] });
  }

  for (let first = 0; first < events.length; first += 1000) await api.send(events.slice(first, first + 1000));
  for (const workflow of fleeting) {
    await until(
      `the runs of ${workflow} have ended`,
      async () => {
        return (await api.list('/v1/runs', { workflow, status: 'completed', limit: 200 })).length === countOf(workflow);
      },
      { everyMs: 500 },
    );
  }
  expect(await startedOf('burst')).toBe(countOf('burst'));
  const throttled = new Set((await api.list('/v1/runs', { workflow: 'throttled' })).map(({ id }) => id));
  const instants = receiver.hits.filter(({ body }) => throttled.has(body.run)).map(({ at }) => at);
  expect(instants[1] - instants[0]).toBeGreaterThanOrEqual(8000);

  await api.send(['listening-0', 'listening-1', 'cancellable-0'].map((subject) => ({ type: 'answered', subject })));
  await api.untilEnded({ workflow: 'listening' }, 2);
  await api.untilEnded({ workflow: 'cancellable' });
  await until(
    'every run has ended',
    async () => {
      await api.ok('POST', '/v1/waits/run-now', { all: true });
      const { waiting, running } = (await api.get('/v1/stats')).runs;
      return waiting === 0 && running === 0;
    },
    { everyMs: 500 },
  );

  const all = await api.list('/v1/runs', { limit: 200 });
  const started = all.filter(({ version }) => version > 0).map(({ eventId }) => eventId);
  expect(started.sort()).toEqual(events.map(({ id }) => id).sort());
  const others = all
    .filter(({ status }) => status !== 'completed')
    .map(({ workflow, status }) => `${workflow} ${status}`);
  expect(others.sort()).toEqual(['cancellable cancelled', ...Array(3).fill('refused completed_with_errors')]);

  const since = receiver.hits.filter(({ path }) => path !== '/again').map(({ id }) => id);
  expect(new Set(since).size).toBe(since.length);
  const actions = (await api.list('/v1/actions', { status: 'completed', limit: 200 })).filter(
    ({ kind }) => kind === 'http',
  );
  expect(actions.filter(({ attemptCount, workflow }) => attemptCount !== (workflow === 'retrying' ? 2 : 1))).toEqual(
    [],
  );
  // Besides the completed ones, the two that were refused.
  expect(new Set([...called, ...since]).size).toBe(actions.length + 2);
  const recorded = new Set(recordedCalls(killed));
  expect([recorded.size > 100, since.filter((id) => recorded.has(id))]).toEqual([true, []]);
}
