// How long the console's lists and dry runs take with a million runs ended and a million waiting, on Postgres only. A few real
// runs and events are copied by SQL. After a build: `node test/bench/lists.bench.js [--count N]`.
import { parseArgs } from 'node:util';
import { startReceiver, until } from '../stack/index.js';
import { BIN } from '../stack/morrow.js';
import { sql } from '../stack/postgres.js';
import { inBatches, Rig } from './rig/rig.js';
import { Servers } from './rig/servers.js';
import { describe } from './systems/catalogue.js';

const count = Number(parseArgs({ options: { count: { type: 'string', default: '1000000' } } }).values.count);
const [DAY_MS, DAYS, IN_A_PAGE, REAL_EVENTS] = [86_400_000, 25, 50, 10_000];
const now = Date.now();
const receiver = await startReceiver(({ path }) => (path === '/refusing' ? 400 : 204));
const servers = new Servers({});
const rig = new Rig(describe('morrow-postgres'), {
  options: { bin: BIN },
  servers,
  receiver: { call: () => receiver.url },
});

/** The nth of `count` instants, which are spread evenly over the last days. */
const instant = (n) => `(${now - DAYS * DAY_MS} + (${n})::bigint * ${DAYS * DAY_MS} / ${count})`;
const idAt = (at, n) => `(lpad(to_hex(${at}), 12, '0') || '70008000' || lpad(to_hex(${n}), 12, '0'))::uuid`;

async function seed({ system }) {
  const run = (text) => sql(system.databaseUrl, text);
  const publish = (name, steps, trigger = { event: name }) =>
    system.call('PUT', `/v1/workflows/${name}?publish=true`, { name, trigger, steps });
  const call = (path, more) => [{ id: 'call', http: { url: receiver.url + path }, ...more }];
  await publish('sound', call('/'));
  await publish('failing', call('/refusing'));
  await publish('waiting', call('/', { delay: '20 days' }));
  await publish('idle', call('/'), { event: 'idle', if: 'false' });
  await system.send(['sound', 'failing', 'waiting'].map((type) => ({ type, id: `model-${type}`, subject: 'model' })));
  await system.send([{ type: 'idle', subject: 'customer-7' }]);
  await until('two runs to end', async () => (await system.call('GET', '/v1/stats')).errors === 1);
  await rig.untilQuiet();
  const [{ last }] = await run('select max(position) as last from log.event_pages');
  await inBatches(REAL_EVENTS, (first, length) =>
    system.send(Array.from({ length }, (_, n) => ({ type: 'idle', subject: `visitor-${first + n}` }))),
  );
  await rig.untilQuiet();

  await run(
    `select log.add_day(day) from generate_series(${now} / ${DAY_MS} - ${DAYS}, ${now} / ${DAY_MS}) days (d), cast(d as int) day`,
  );
  // One run in twenty has failed, and each subject has five ended runs and five that wait.
  await run(`
    with models as materialized (
      select r.*, split_part(p.stories, e'\\n', line) as story from log.runs r join log.pages p on p.id = r.page),
    copies as materialized (
      select n, at, ${idAt('at', 'n')} as id, ${idAt(instant(`n / ${IN_A_PAGE} * ${IN_A_PAGE} + ${IN_A_PAGE - 1}`), `n / ${IN_A_PAGE}`)} as page,
             (${instant(`n / ${IN_A_PAGE} * ${IN_A_PAGE} + ${IN_A_PAGE - 1}`)} / ${DAY_MS})::int as day, 'customer-' || n % ${count / 5} as subject,
             case when n % 20 = 0 then 'failing' else 'sound' end as workflow
      from generate_series(0, ${count - 1}) n, lateral (select ${instant('n')} as at) t),
    pages as (
      insert into log.pages (id, day, stories)
      select c.page, c.day, (
        select string_agg(replace(replace(replace(story, m.id::text, u.id::text), m.started_at::text, u.at::text), '"model"', to_json(u.subject)::text), e'\\n' order by u.n)
        from unnest(ns, ids, ats, subjects, workflows) u (n, id, at, subject, workflow) join models m on m.workflow = u.workflow)
      from (select page, day, array_agg(n) ns, array_agg(id) ids, array_agg(at) ats, array_agg(subject) subjects, array_agg(workflow) workflows
            from copies group by 1, 2) c)
    insert into log.runs (id, page, started_at, day, line, actions, spilled, status, workspace, workflow, subject, event_id)
    select c.id, c.page, at, c.day, n % ${IN_A_PAGE} + 1, actions, false, status, workspace, c.workflow, c.subject, 'ended-' || n
    from copies c join models m on m.workflow = c.workflow`);
  await run(`
    insert into resolver.runs (id, started_at, due_at, created_at, armed_at, generation, actions, shard, listens, status, workspace,
                               workflow, subject, event_id, timer, kind, state, run_start)
    select ${idAt('at', `n + ${count}`)}, at, due_at + n, at, at, generation, actions, shard, listens, status, workspace, workflow,
           'customer-' || n % ${count / 5}, 'waiting-' || n, timer, kind, replace(state, started_at::text, at::text), run_start
    from resolver.runs, generate_series(0, ${count - 1}) n, lateral (select ${instant('n')} as at) t where workflow = 'waiting'`);
  await run(`
    insert into log.event_pages (first_at, last_at, day, workspace, keys, lines)
    select first_at, last_at, day, workspace, keys, lines from generate_series(2, ${count / REAL_EVENTS}) n, log.event_pages
    where position > ${last} order by n, position`);
  await run('vacuum analyze');
}

const ago = (days) => new Date(now - days * DAY_MS).toISOString();
const LISTS = [
  ...['', 'workflow=failing', 'status=waiting', 'status=completed', 'workflow=sound&status=completed_with_errors'].map(
    (query) => `runs?${query}`,
  ),
  ...[
    `status=errors&endedFrom=${ago(1)}`,
    `status=errors&endedFrom=${ago(-1 / 24)}`,
    'subject=customer-7',
    'event=ended-7',
    `to=${ago(20)}`,
  ].map((query) => `runs?${query}`),
  ...[
    '',
    'status=failed',
    'status=delayed',
    'status=skipped',
    'workflow=sound&status=failed',
    'subject=customer-7',
  ].map((query) => `actions?${query}`),
  ...['', 'workflow=waiting&step=call', 'subject=customer-7', `dueAfter=${ago(-20 - 5 / 1440)}`].map(
    (query) => `waits?${query}`,
  ),
  ...['', 'subject=customer-7', 'type=idle', 'id=model-sound'].map((query) => `event-log?${query}`),
  ...['workflows', 'schedules', 'queues', 'dead-letters', 'pauses', 'audit'].map((list) => `${list}?`),
];
const REQUESTS = [
  ...LISTS.map((list) => ['GET', `/v1/${list}&limit=50`.replace('?&', '?')]),
  ['GET', '/v1/waits/forecast?hours=744'],
  ['GET', `/v1/stats?from=${ago(29)}&bucket=day&timezone=Asia/Tokyo`],
  ['POST', '/v1/waits/run-now', { subject: 'customer-7', dryRun: true }],
  ['POST', '/v1/waits/run-now', { all: true, dryRun: true }],
  ['POST', '/v1/actions/replay', { from: ago(1), dryRun: true }],
  ['DELETE', '/v1/runs?workflow=sound&dryRun=true'],
];

try {
  await rig.open();
  await seed(rig);
  console.log('| Request | Found | First, ms | Median of 5, ms |\n|---|---|---|---|');
  for (const request of REQUESTS) {
    const times = [];
    let answer;
    while (times.length < 5) {
      const beganAt = performance.now();
      answer = await rig.system.call(...request);
      times.push(Math.round(performance.now() - beganAt));
    }
    const found = answer.items?.length ?? answer.count ?? answer.replayed ?? answer.preview?.ended ?? '';
    const name = request.map((part) => (typeof part === 'string' ? part : JSON.stringify(part))).join(' ');
    console.log(`| ${name} | ${found} | ${times[0]} | ${times.toSorted((a, b) => a - b)[2]} |`);
  }
} finally {
  await rig.close();
  await Promise.all([servers.stop(), receiver.close()]);
}
