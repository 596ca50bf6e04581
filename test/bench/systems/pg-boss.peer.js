import { PgBoss } from 'pg-boss';
import { keyOf } from '../rig/job.js';

export const TABLE = 'pgboss.job';
export const UNFINISHED = `select count(*) from ${TABLE} where name = 'post' and state < 'completed'`;

export async function work({ databaseUrl }, post) {
  const boss = new PgBoss({ connectionString: databaseUrl, max: 16, schedule: false }).on('error', console.error);
  await boss.start();
  await boss.createQueue('post');
  const options = { batchSize: 500, localConcurrency: 4, pollingIntervalSeconds: 0.5, burstWhenBatchFull: true };
  await boss.work('post', options, async (jobs) => void (await Promise.all(jobs.map(({ data }) => post(data)))));
}

export async function produce({ databaseUrl, isJourney }) {
  const boss = new PgBoss({ connectionString: databaseUrl, supervise: false, schedule: false, migrate: false });
  await boss.on('error', console.error).start();
  return {
    add: (jobs) =>
      boss.insert(
        'post',
        jobs.map((data) => ({ data, startAfter: data.at, id: isJourney ? keyOf(data) : undefined })),
      ),
    close: () => boss.stop({ graceful: false }),
  };
}
