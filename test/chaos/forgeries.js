import assert from 'node:assert/strict';
import { check, dueAtOf } from './checker.js';

/** Falsifies the evidence of a clean run in one way after another, and demands that the checker names each. */
export function demandForgeriesCaught(evidence) {
  const { jobs, hits, runs, actions } = evidence;
  const job = jobs.find(({ workflow, plan }) => workflow === 'remind' && !plan);
  const own = hits.filter(({ body }) => body.job === job.id);
  const others = hits.filter((hit) => !own.includes(hit));
  const hit = own.at(-1);
  const { attemptCount } = actions.find(({ subject }) => subject === job.id);
  const enter = hits.find(({ path }) => path === '/enter');
  const withRun = (change) => ({ runs: runs.map((run) => (run.subject === job.id ? { ...run, ...change } : run)) });
  const withJob = (change) => ({ jobs: jobs.map((other) => (other === job ? { ...job, ...change } : other)) });
  const withBody = (hit, job) => ({ ...hit, id: 'forged', body: { ...hit.body, job } });
  const hitOf = (workflow, path = '/call') => {
    const ids = new Set(jobs.filter((each) => each.workflow === workflow).map(({ id }) => id));
    return hits.find((each) => ids.has(each.body.job) && each.path === path);
  };
  const [held, moved, last] = [hitOf('paused'), hitOf('moved'), hitOf('resumed', '/last')];
  const forgeries = [
    ['paused', { pauses: [{ from: held.at - 2000, to: held.at + 1 }], thaws: [] }],
    ['moved', { hits: [...hits, { ...moved, body: { ...moved.body, version: 3 - moved.body.version } }] }],
    ['resumed', { hits: [last, ...hits] }],
    ['lost', { hits: others }],
    ['early', { hits: [...others, { ...hit, at: dueAtOf(job) - 2 }] }],
    ['after cancel', withJob({ operation: { verb: 'cancel', outcome: 'done' } })],
    ['after cancel', withJob({ refund: { acceptedAt: job.sentAt } })],
    ['repeated', { hits: [...hits, withBody(hit, job.id)] }],
    ['repeated', { hits: [...hits, ...Array(attemptCount).fill({ ...hit, at: Date.now() + 60_000 })] }],
    ['webhook-id', { hits: [...others, { ...hit, id: enter.id }] }],
    ['lock', { hits: [withBody(enter, job.id), ...hits] }],
    ['invented', { hits: [...hits, withBody(hit, 'nobody')] }],
    ['unfinished', withRun({ status: 'waiting', endedAt: null })],
    ['log', withRun({ status: 'cancelled' })],
    ['log', { actions: actions.filter(({ subject }) => subject !== job.id) }],
  ];
  for (const [rule, change] of forgeries) {
    const isCaught = check({ ...evidence, ...change }).some((violation) => violation.rule === rule);
    assert(isCaught, `The checker missed a forged breach of "${rule}".`);
  }
}
