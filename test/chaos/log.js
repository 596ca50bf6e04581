import { LATER, workflowsOf } from './workload.js';

const PAGE = { limit: 1000 };

/** What the API tells of the jobs. Each run and action has its job as its `subject`, and an action its path as its `step`. */
export async function readLog(api, jobs, isOld) {
  const workflows = workflowsOf(isOld);
  const all = async (path, name) =>
    (await Promise.all(workflows.map((workflow) => api.list(path, { [name]: workflow, ...PAGE })))).flat();
  const jobOfRun = new Map(jobs.flatMap(({ id, run }) => (run ? [[run, id]] : [])));
  const log = {
    runs: (await all('/v1/runs', 'workflow')).map(({ id, workflow, subject, status, endedAt }) => {
      return { id, workflow, subject: subject ?? jobOfRun.get(id), status, endedAt };
    }),
    actions: (await all('/v1/actions', 'workflow')).map((action) => {
      const { run, workflow, subject, step, index, status, attemptCount, dueAt, endedAt } = action;
      const path = workflow === LATER ? 'call' : [step, index ?? []].flat().join('-');
      return { run, subject: subject ?? jobOfRun.get(run), step: path, status, attemptCount, dueAt, endedAt };
    }),
    waits: await api.list('/v1/waits'),
    deadLetters: await api.list('/v1/dead-letters'),
  };
  if (isOld) return log;
  const [effects, auditedMoves] = [{}, {}];
  for (const item of await all('/v1/event-log', 'type')) {
    for (const { code } of item.effects) if (code !== 'duplicate') (effects[item.event.subject] ??= []).push(code);
  }
  for (const { filter, count } of await api.list('/v1/audit', { action: 'workflow.migrate', ...PAGE }))
    auditedMoves[filter.subject] = (auditedMoves[filter.subject] ?? 0) + count;
  return { ...log, effects, auditedMoves };
}
