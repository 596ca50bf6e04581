// The CPU and WAL of a whole job in each shape of workflow, on Postgres only. After a build:
// `node test/bench/shapes.bench.js [--count N] [--profile] [--against OTHER/bin/morrow.js] [SHAPE…]`.
import { parseArgs } from 'node:util';
import { startReceiver, until } from '../stack/index.js';
import { BIN } from '../stack/morrow.js';
import { jobOf } from './rig/job.js';
import { inBatches, Rig } from './rig/rig.js';
import { Servers } from './rig/servers.js';
import { describe } from './systems/catalogue.js';

const { values, positionals } = parseArgs({
  options: { count: { type: 'string', default: '10000' }, against: { type: 'string' }, profile: { type: 'boolean' } },
  allowPositionals: true,
});
const LOOP_ITEMS = 10;
const receiver = await startReceiver(({ path }) => (path === '/busy' ? 503 : 204));
const delay = { until: '{{ event.data.at }}' };
const call = (more, path = '/') => ({
  id: 'call',
  http: { url: receiver.url + path, body: '{{ event.data }}' },
  ...more,
});

const keyed = (name, keys) => (keys === 'one' ? name : `${name}-{{ subject.id }}`);
const ALL_IDS = '{{ events | map: "id" }}';

const events = (type, count, data) => (system, at) =>
  inBatches(count, (first, size) =>
    system.send(
      Array.from({ length: size }, (_, n) => ({
        type,
        subject: `customer-${first + n}`,
        data: { ...jobOf(0, first + n, at), ...data },
      })),
    ),
  );

const answered = (name, count, waitFor) => ({
  steps: [{ id: 'answer', waitFor }, call()],
  load: (system, at) => events(name, count)(system, at).then(() => events(`${name}-answer`, count)(system, at)),
});

const calls = (name, count, when) => (system, at) =>
  inBatches(count, async (first, size) => {
    for (let n = first; n < first + size; n++) {
      // A schedule that is not sent in time would have no tick left.
      const body = jobOf(0, n, Math.max(at, Date.now() + 2000));
      await system.call('PUT', `/v1/later/${name}-${n}`, { ...when(body.at), http: { url: receiver.url, body } });
    }
  });

/** Each has a workflow, or none, and makes `runs` runs of it, one for each job unless it says otherwise. */
const shapes = (name, count) => ({
  delay: { steps: [call({ delay })] },
  cancelOn: { steps: [call({ delay })], cancelOn: [{ event: 'refunded', match: 'subject' }] },
  set: { steps: [{ id: 'note', set: { seen: '{{ event.data.at }}' } }, call({ delay, if: 'has(subject.seen)' })] },
  later: {
    steps: [
      { id: 'aside', later: delay, steps: [call()] },
      { id: 'note', log: 'begun' },
    ],
  },
  loop: {
    steps: [{ id: 'each', loop: 'event.data.items', steps: [call({ delay })] }],
    runs: count / LOOP_ITEMS,
    load: events(name, count / LOOP_ITEMS, { items: [...Array(LOOP_ITEMS).keys()] }),
  },
  waitFor: answered(name, count, { event: `${name}-answer`, match: 'subject' }),
  'waitFor any': answered(name, count, {
    any: ['answer', 'refusal'].map((type) => ({ event: `${name}-${type}`, match: 'subject' })),
    since: 'answer',
  }),
  replace: {
    steps: [call({ delay })],
    overlap: { policy: 'replace', key: '{{ subject.id }}' },
    runs: 2 * count,
    load: (system, at) => events(name, count)(system, at + 3_600_000).then(() => events(name, count)(system, at)),
  },
  queue: { steps: [call({ delay: { for: '2 seconds', queue: `${name}-{{ subject.id }}` } })] },
  lock: { steps: [call({ delay, lock: `${name}-{{ subject.id }}` })] },
  throttle: { steps: [call({ delay, throttle: { limit: 2000, per: '1 second' } })] },
  retry: { steps: [call({ retry: { attempts: 2, backoff: '2 seconds' } }, '/busy')] },
  schedule: {
    trigger: { schedule: { cron: '0 0 29 2 *' } },
    forEach: `has(subject.list) && subject.list == '${name}'`,
    steps: [call()],
    prepare: (system) =>
      inBatches(count, async (first, size) => {
        for (let n = first; n < first + size; n++) await system.call('PUT', `/v1/subjects/reader-${n}`, { list: name });
      }),
    load: (system) => system.call('POST', `/v1/schedules/${name}/run-now`),
  },
  '/v1/later': { load: calls(name, count, (until) => ({ delay: { until } })) },
  '/v1/later schedule': { load: calls(name, count, (at) => ({ schedule: { every: '1 day', starts: at, ends: at } })) },
  ...Object.fromEntries(
    ['one', 'many'].flatMap((keys) => [
      [
        `collect ${keys}`,
        {
          collect: { key: keyed(name, keys), ...delay, quiet: '1 hour' },
          steps: [{ id: 'call', http: { url: receiver.url, body: ALL_IDS } }],
          runs: keys === 'one' ? count / 1000 : count,
        },
      ],
      [`cap ${keys}`, { steps: [call({ delay, cap: { key: keyed(name, keys), limit: count / 2, per: '1 day' } })] }],
    ]),
  ),
  // A job is a round.
  repeat: {
    steps: [{ id: 'rounds', repeat: { every: '200 ms', times: LOOP_ITEMS }, steps: [call()] }],
    runs: count / LOOP_ITEMS,
    load: events(name, count / LOOP_ITEMS),
  },
  'repeat schedule': {
    steps: [
      { id: 'rounds', repeat: { schedule: { rrule: 'FREQ=DAILY;COUNT=1', starts: delay.until } }, steps: [call()] },
    ],
  },
});

let trials = 0;

async function costOf(rig, shape, count) {
  const [{ system }, name] = [rig, `shape${++trials}`];
  const { runs = count, load = events(name, count), prepare, ...workflow } = shapes(name, count)[shape];
  const ended = async () => {
    const { runs } = await system.call('GET', `/v1/stats?bucket=day&workflow=${workflow.steps ? name : '$later'}`);
    return runs.completed + runs.completed_with_errors + runs.cancelled;
  };
  if (workflow.steps)
    await system.call('PUT', `/v1/workflows/${name}?publish=true`, { name, trigger: { event: name }, ...workflow });
  await prepare?.(system);
  const [endedBefore, before] = [await ended(), await rig.usage()];
  // Far enough ahead for the waits to be stored first.
  await load(system, Date.now() + 1000 + count / (workflow.steps ? 3 : 1));
  await until(`${shape} has ended`, async () => (await ended()) - endedBefore >= runs, {
    timeoutMs: 600_000,
    everyMs: 250,
  });
  await rig.untilQuiet();
  receiver.hits.length = 0;
  const { cpuUs, walBytes } = await rig.costSince(before, count);
  return [cpuUs.morrow + cpuUs.postgres, walBytes].map((figure) => figure.toLocaleString('en'));
}

const servers = new Servers({ profile: values.profile });
const context = {
  options: { bin: BIN, against: values.against, profile: values.profile },
  servers,
  receiver: { call: () => receiver.url },
};
const rigs = ['morrow-postgres', ...(values.against ? ['morrow-postgres@other'] : [])].map(
  (name) => new Rig(describe(name), context),
);
try {
  for (const rig of rigs) await rig.open();
  for (const rig of rigs) await costOf(rig, 'cancelOn', 10_000);
  for (const rig of rigs) rig.isMeasuring = true;
  const headings = ['CPU, µs', 'WAL, bytes', ...(values.against ? ['Other build: CPU', 'WAL'] : [])];
  console.log(`| Shape | ${headings.join(' | ')} |\n|---|${'---|'.repeat(headings.length)}`);
  for (const shape of positionals.length > 0 ? positionals : Object.keys(shapes('', 0))) {
    const figures = [];
    for (const rig of rigs)
      figures.push(...(await rig.phase(shape.replace(/\W+/g, '-'), () => costOf(rig, shape, Number(values.count)))));
    console.log(`| ${shape} | ${figures.join(' | ')} |`);
  }
} finally {
  for (const rig of rigs) await rig.close();
  await Promise.all([servers.stop(), receiver.close()]);
}
