// One tick for many subjects, on Postgres. After a build: `node test/bench/for-each.bench.js [SUBJECTS]`.
// It gives the process's memory in each quarter of the work, and how late the waits of another workflow were meanwhile.
import { setTimeout as sleep } from 'node:timers/promises';
import { sql, startPostgres, startReceiver, startStack } from '../stack/index.js';
import { residentMb } from './rig/usage.js';

const count = Number(process.argv[2] ?? 1_000_000);
const deadline = Date.now() + 30 * 60_000;
const [postgres, receiver] = await Promise.all([startPostgres(), startReceiver()]);
let stack;
try {
  stack = await startStack({ mode: 'postgres', servers: { postgres } });
  const { api, env, processes } = stack;
  await sql(
    env.DATABASE_URL,
    `insert into resolver.entries (workspace, collection, key, value)
     select 'default', 'subjects', 'reader-' || n, '{"digest":true}' from generate_series(1, ${count}) n`,
  );
  const http = { url: receiver.url, body: '{{ event.data }}' };
  await api.publish('other', [{ id: 'call', delay: { until: '{{ event.data.at }}' }, http }]);
  const trigger = { schedule: { cron: '0 0 29 2 *' } };
  await api.publish('digest', [{ id: 'note', log: '{{ subject.id }}' }], { trigger, forEach: 'subject.digest' });

  const beganAt = Date.now();
  await api.ok('POST', '/v1/schedules/digest/run-now');
  const peakMb = [0, 0, 0, 0];
  for (let done = 0; done < count; await sleep(500)) {
    if (Date.now() > deadline) throw new Error(`Only ${done} of ${count} runs ended`);
    await api.send({ type: 'other', data: { at: Date.now() + 2000 } });
    const quarter = Math.floor((4 * done) / count);
    peakMb[quarter] = Math.max(peakMb[quarter], residentMb({ morrow: processes[0].pid }, 'VmRSS').morrow);
    done = (await api.get('/v1/stats?bucket=day&workflow=digest')).runs.completed;
  }
  const lateness = receiver.hits.map(({ at, body }) => at - body.at).sort((a, b) => a - b);
  console.log(`${count} runs in ${Math.round((Date.now() - beganAt) / 1000)} s; ${peakMb.join(', ')} MB by quarter`);
  console.log(
    `Other waits were late by ${lateness[lateness.length >> 1]} ms at the median, ${lateness.at(-1)} ms at worst`,
  );
} finally {
  await stack?.stop();
  await Promise.all([postgres.stop(), receiver.close()]);
}
