import { afterAll, expect, it } from '@jest/globals';
import { Database } from '@morrow/database';
import { ExecutorModule } from '@morrow/executor';
import { IngestModule } from '@morrow/ingest';
import { LogModule } from '@morrow/log';
import { startTestService } from '@morrow/service/testing';
import { TimerModule } from '@morrow/timer';
import { startReceiver } from '../../../test/stack/receiver.js';
import { until } from '../../../test/stack/until.js';
import { ResolverModule } from './resolver.module.js';

const JOBS = 1000;
const receiver = await startReceiver();
const morrow = await startTestService([IngestModule, ResolverModule, TimerModule, ExecutorModule, LogModule]);
const database = morrow.get(Database);
afterAll(() => Promise.all([morrow.close(), receiver.close()]));

/** Has every table note each version of a row that is written, with the indexes that hold it. */
async function countWrites() {
  await database.query(`
    create unlogged table if not exists writes (name text, entries int);
    create or replace function note_write() returns trigger language plpgsql as $$
    declare entries int;
    begin
      execute 'select ' || tg_argv[1] || ' from (select ($1).*) written' into entries using new;
      insert into writes values (tg_argv[0], entries);
      return null;
    end $$;
    select log.add_day(floor(extract(epoch from now()) / 86400)::int + n) from generate_series(0, 1) n`);
  const triggers = await database.query<{ sql: string }>(`
    select format('create or replace trigger note after insert or update on %s for each row execute function note_write(%L, %L)',
      c.oid::regclass, coalesce(pg_partition_root(c.oid), c.oid)::regclass,
      (select coalesce(string_agg(format('((%s) is true)::int', coalesce(pg_get_expr(indpred, indrelid), 'true')), ' + '), '0')
       from pg_index where indrelid = c.oid)) as sql
    from pg_class c
    where relkind = 'r' and relnamespace::regnamespace::text in ('messaging', 'catalog', 'resolver', 'timer', 'executor', 'log')`);
  for (const { sql } of triggers) await database.query(sql);
  await database.query('truncate writes');
}

const journey = { cancelOn: [{ event: 'refunded', match: 'subject' }] };

it.each([
  ['plain', {}, { 'log.runs': [1, 4], 'resolver.runs': [2, 9], 'resolver.seen': [1, 1] }],
  [
    'journey',
    journey,
    {
      'log.runs': [1, 5],
      'resolver.entries': [1, 1],
      'resolver.key_locks': [1, 1],
      'resolver.runs': [2, 11],
      'resolver.seen': [1, 1],
    },
  ],
])('writes these rows and index entries for each %s job, and all else by the batch', async (name, more, each) => {
  const steps = [{ id: 'call', delay: { until: '{{ event.data.due }}' }, http: { url: `${receiver.url}/${name}` } }];
  await morrow.call('PUT', `/v1/workflows/${name}?publish=true`, { name, trigger: { event: name }, steps, ...more });
  await countWrites();
  const data = { due: Date.now() + 8000 };
  const events = Array.from({ length: JOBS }, (_, n) => ({
    type: name,
    data,
    subject: more === journey ? `u${n}` : undefined,
  }));
  await morrow.call('POST', '/v1/events', events);
  await until(
    'all have ended',
    async () => (await morrow.call('GET', `/v1/stats?workflow=${name}`)).body.runs.completed === JOBS,
    { everyMs: 500 },
  );

  const written = await database.query<{ name: string; rows: number; entries: number }>(
    'select name, count(*) as rows, sum(entries) as entries from writes group by 1',
  );
  const [forEach, byBatch] = [
    written.filter(({ name }) => name in each),
    written.filter(({ name }) => !(name in each)),
  ];
  expect(Object.fromEntries(forEach.map(({ name, rows, entries }) => [name, [rows / JOBS, entries / JOBS]]))).toEqual(
    each,
  );
  expect(byBatch.filter(({ rows }) => rows > JOBS / 4)).toEqual([]);
});
