import { Queue, Worker } from 'bullmq';
import { keyOf } from '../rig/job.js';

export async function work({ redis }, post) {
  const worker = new Worker('post', ({ data }) => post(data), { connection: redis, concurrency: 200 });
  await worker.on('error', console.error).waitUntilReady();
}

export function produce({ redis, isJourney }) {
  const queue = new Queue('post', { connection: redis, defaultJobOptions: { attempts: 3, removeOnComplete: true } });
  return {
    add(jobs) {
      const timestamp = Date.now();
      const optsOf = (job) => ({
        timestamp,
        delay: Math.max(0, Date.parse(job.at) - timestamp),
        jobId: isJourney ? `k${keyOf(job)}` : undefined,
      });
      return queue.addBulk(jobs.map((data) => ({ name: 'post', data, opts: optsOf(data) })));
    },
    unfinished: () => queue.getJobCountByTypes('delayed', 'waiting', 'active'),
    close: () => queue.close(),
  };
}
