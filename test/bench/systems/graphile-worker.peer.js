import { Logger, makeWorkerUtils, run } from 'graphile-worker';
import { keyOf } from '../rig/job.js';

export const TABLE = 'graphile_worker._private_jobs';
export const UNFINISHED = `select count(*) from ${TABLE}`;

const logger = new Logger(() => (level, message) => level === 'error' && console.error(message));

export async function work({ databaseUrl }, post) {
  const worker = {
    connectionString: databaseUrl,
    concurrentJobs: 64,
    maxPoolSize: 16,
    pollInterval: 100,
    localQueue: { size: 500 },
    completeJobBatchDelay: 0,
    failJobBatchDelay: 0,
  };
  await run({ logger, noHandleSignals: true, taskList: { post }, parsedCronItems: [], preset: { worker } });
}

export async function produce({ databaseUrl, isJourney }) {
  const queue = await makeWorkerUtils({ connectionString: databaseUrl, logger });
  return {
    add: (jobs) =>
      queue.addJobs(
        jobs.map((payload) => ({
          identifier: 'post',
          payload,
          runAt: new Date(payload.at),
          jobKey: isJourney ? keyOf(payload) : undefined,
        })),
      ),
    close: () => queue.release(),
  };
}
