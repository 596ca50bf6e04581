import { keyOf } from '../rig/job.js';

export const UNFINISHED = `select count(*) from dbos.workflow_status where status <> 'SUCCESS'`;

/** A workflow runs where it is started, so the worker is also the producer. */
export async function work({ databaseUrl }, post) {
  const { DBOS } = await import('@dbos-inc/dbos-sdk');
  const later = DBOS.registerWorkflow(
    async (job) => {
      await DBOS.sleep(Math.max(1, Date.parse(job.at) - Date.now()));
      await DBOS.runStep(() => post(job), { name: 'post' });
    },
    { name: 'later' },
  );
  const quiet = { logLevel: 'error', runAdminServer: false, enableOTLP: false };
  DBOS.setConfig({ name: 'bench', systemDatabaseUrl: databaseUrl, systemDatabasePoolSize: 16, ...quiet });
  await DBOS.launch();
  return {
    add: async (jobs) =>
      void (await Promise.all(jobs.map((job) => DBOS.startWorkflow(later, { workflowID: keyOf(job) })(job)))),
  };
}
