import { Queue, Worker } from 'bullmq';

export async function work({ redis }, post) {
  const worker = new Worker('post', ({ data }) => post(data), { connection: redis, concurrency: 200 });
  await worker.on('error', console.error).waitUntilReady();
}

export function produce({ redis }) {
  const queue = new Queue('post', { connection: redis, defaultJobOptions: { attempts: 3, removeOnComplete: true } });
  return {
    add(jobs) {
      const timestamp = Date.now();
      const optsOf = ({ at }) => ({ timestamp, delay: Math.max(0, Date.parse(at) - timestamp) });
      return queue.addBulk(jobs.map((data) => ({ name: 'post', data, opts: optsOf(data) })));
    },
    unfinished: () => queue.getJobCountByTypes('delayed', 'waiting', 'active'),
    close: () => queue.close(),
  };
}
