// What the event log costs for large events and for a firehose, and how long its searches take, on Postgres only. After a build:
// `node test/bench/event-log.bench.js [--count N] [--against OTHER/bin/morrow.js]`.
import { randomBytes, randomUUID } from 'node:crypto';
import { parseArgs } from 'node:util';
import { startReceiver, until } from '../stack/index.js';
import { BIN } from '../stack/morrow.js';
import { jobOf } from './rig/job.js';
import { inBatches, Rig } from './rig/rig.js';
import { Servers } from './rig/servers.js';
import { describe } from './systems/catalogue.js';

const { values } = parseArgs({
  options: { count: { type: 'string', default: '2000000' }, against: { type: 'string' } },
});
const count = Number(values.count);
const ROUND = 100_000;
const receiver = await startReceiver(() => 204);
const many = (length, make) => Array.from({ length }, (_, n) => make(n));
const row = (...cells) => console.log(`| ${cells.map((cell) => cell.toLocaleString('en')).join(' | ')} |`);
const publish = (system, name, trigger, steps) =>
  system.call('PUT', `/v1/workflows/${name}?publish=true`, { name, trigger, steps });

const sendSmall = (system, size, more) =>
  inBatches(size, (first, length) =>
    system.send(
      many(length, (n) => ({
        id: randomUUID(),
        subject: `customer-${randomBytes(3).toString('hex')}`,
        data: jobOf(0, first + n, 0),
        ...more,
      })),
    ),
  );

const large = (bytes, events) => ({
  events,
  async load({ system }) {
    const name = `large${bytes}`;
    await publish(system, name, { event: name }, [
      { id: 'call', delay: '2 seconds', http: { url: receiver.url, body: { n: '{{ event.data.n }}' } } },
    ]);
    for (let sent = 0; sent < events; sent += 20)
      await system.send(many(20, (n) => ({ type: name, data: { n, text: randomBytes(bytes / 2).toString('hex') } })));
    await until(
      'all have ended',
      async () => (await system.call('GET', `/v1/stats?bucket=day&workflow=${name}`)).runs.completed >= events,
      { timeoutMs: 300_000, everyMs: 250 },
    );
  },
});

const LOADS = {
  'A wait and a call, 1.5 KB': large(1500, 4000),
  'The same, 4 KB': large(4000, 4000),
  'The same, 100 KB': large(100_000, 400),
  'No workflow cares for it': { events: 300_000, load: ({ system }) => sendSmall(system, 300_000, { type: 'noise' }) },
};

async function searches(rig) {
  const { system } = rig;
  await publish(system, 'none', { any: ['common', 'rare'].map((event) => ({ event, if: 'false' })) }, [
    { id: 'a', log: 'a' },
  ]);
  await system.send([{ id: 'oldest', type: 'rare', subject: 'first' }]);
  const before = new Date(Date.now() + 1000).toISOString();
  for (let sent = 0; sent < count; sent += ROUND) {
    await sendSmall(system, ROUND, { type: 'common' });
    await rig.untilQuiet();
  }
  console.log(`\n| Search among ${count.toLocaleString('en')} events | Items | Median ms |\n|---|---|---|`);
  for (const query of ['', 'id=oldest', 'id=none', 'subject=first', 'type=rare', 'type=common', `to=${before}`]) {
    const [times, { items }] = [[], await system.call('GET', `/v1/event-log?${query}`)];
    while (times.length < 9) {
      const beganAt = performance.now();
      await system.call('GET', `/v1/event-log?${query}`);
      times.push(Math.round(performance.now() - beganAt));
    }
    row(query || 'The newest', items.length, times.sort((a, b) => a - b)[4]);
  }
}

const servers = new Servers({});
const context = { options: { bin: BIN, against: values.against }, servers, receiver: { call: () => receiver.url } };
const rigs = ['morrow-postgres', ...(values.against ? ['morrow-postgres@other'] : [])].map(
  (name) => new Rig(describe(name), context),
);
try {
  for (const rig of rigs) await rig.open();
  row('Event', 'CPU, µs', 'WAL, bytes', ...(values.against ? ['Other build: CPU', 'WAL'] : []));
  console.log(`|---|${'---|---|'.repeat(rigs.length)}`);
  for (const rig of rigs) await large(100, 10_000).load(rig);
  for (const [name, { events, load }] of Object.entries(LOADS)) {
    const figures = [];
    for (const rig of rigs) {
      const before = await rig.usage();
      await load(rig);
      await rig.untilQuiet();
      const { cpuUs, walBytes } = await rig.costSince(before, events);
      figures.push(cpuUs.morrow + cpuUs.postgres, walBytes);
    }
    row(name, ...figures);
  }
  if (count > 0) await searches(rigs[0]);
} finally {
  for (const rig of rigs) await rig.close();
  await Promise.all([servers.stop(), receiver.close()]);
}
