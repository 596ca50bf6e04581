// A backtest of a dunning flow whose runs all still wait when the period ends. After a build:
// `node test/bench/backtest.bench.js [embedded|postgres] [EVENTS…]`.
// It gives the time and CPU, the process's peak memory, and how late the waits of another workflow were, at rest and meanwhile.
import { setTimeout as sleep } from 'node:timers/promises';
import { startPostgres, startReceiver, startStack, until } from '../stack/index.js';
import { cpuSeconds, residentMb } from './rig/usage.js';

const [mode = 'embedded', ...sizes] = process.argv.slice(2);
const BATCH = 1000;

const dunning = (delay, more) => ({
  name: 'dunning',
  trigger: { event: 'invoice.failed' },
  cancelOn: [{ event: 'invoice.paid', match: 'data.invoice' }],
  steps: [
    {
      id: 'remind',
      delay: { for: delay, jitter: '1 hour' },
      http: { url: 'https://billing.example/remind', body: { invoice: '{{ event.data.invoice }}', ...more } },
    },
  ],
});

/** Every fifth pays the invoice before it. */
const event = (n) => ({
  type: n % 5 === 4 ? 'invoice.paid' : 'invoice.failed',
  subject: `customer-${n}`,
  data: { invoice: `in_${n % 5 === 4 ? n - 1 : n}`, amount: n, currency: 'usd', memo: 'x'.repeat(100) },
});

/** Has four waits a second end for as long as the work lasts. */
async function latenessDuring({ api }, receiver, work) {
  let [isDone, sent] = [false, 0];
  receiver.hits.length = 0;
  const done = work.finally(() => (isDone = true));
  for (; !isDone; sent++) await Promise.all([api.send({ type: 'other', data: { at: Date.now() + 500 } }), sleep(250)]);
  await done;
  await until('the waits have ended', () => receiver.hits.length >= sent);
  const late = receiver.hits.map(({ at, body }) => at - body.at).sort((a, b) => a - b);
  return `${late[late.length >> 1]} ms at the median and ${late.at(-1)} ms at worst`;
}

async function measure(stack, receiver, count) {
  const { api, processes } = stack;
  const http = { url: receiver.url, body: '{{ event.data }}' };
  await api.publish('other', [{ id: 'call', delay: { until: '{{ event.data.at }}' }, http }]);
  await api.ok('PUT', '/v1/workflows/dunning?publish=true', dunning('3 days'));
  for (let sent = 0; sent < count; sent += BATCH) {
    await api.send(Array.from({ length: BATCH }, (_, n) => event(sent + n)));
    const isApplied = async () => (await api.get('/v1/stats?workflow=dunning')).runs.cancelled >= (sent + BATCH) / 5;
    await until('the events are applied', isApplied);
  }
  const atRest = await latenessDuring(stack, receiver, sleep(3000));

  const memory = () => residentMb({ morrow: processes[0].pid }, 'VmRSS').morrow;
  const cpu = () => cpuSeconds({ morrow: processes[0].pid }).morrow;
  const [beforeMb, beforeCpu, beganAt] = [memory(), cpu(), Date.now()];
  let [peakMb, result, seconds] = [beforeMb];
  const watch = setInterval(() => (peakMb = Math.max(peakMb, memory())), 100).unref();
  const backtest = api.ok('POST', '/v1/backtests', dunning('5 days', { amount: '{{ event.data.amount }}' }));
  const timed = backtest.then((answer) => ([result, seconds] = [answer, (Date.now() - beganAt) / 1000]));
  const meanwhile = await latenessDuring(stack, receiver, timed);
  clearInterval(watch);

  const { events, complete, counts } = result;
  if (complete && counts.moved !== 0.6 * count) throw new Error(`${counts.moved} calls moved`);
  const times = `${seconds.toFixed(1)} s, with ${(cpu() - beforeCpu).toFixed(1)} s of CPU`;
  console.log(`${events} of ${count} events in ${times}; from ${beforeMb} MB to ${peakMb} MB`);
  console.log(`  Other waits were late by ${meanwhile}; at rest, ${atRest}`);
  if (!complete) console.log(`  ${result.notes[0].message}`);
}

const [postgres, receiver] = await Promise.all([mode === 'postgres' ? startPostgres() : undefined, startReceiver()]);
try {
  for (const count of sizes.length > 0 ? sizes.map(Number) : [10_000, 100_000]) {
    const stack = await startStack({ mode, servers: { postgres } });
    await measure(stack, receiver, count).finally(() => stack.stop());
  }
} finally {
  await Promise.all([postgres?.stop(), receiver.close()]);
}
