import assert from 'node:assert/strict';
import { check } from './checker.js';
import { dueAtOf } from './expectations.js';

/** Falsifies the evidence of a clean run in one way after another, and demands that the checker names each. */
export function demandForgeriesCaught(evidence) {
  const { jobs, hits, runs, actions, effects, ticks } = evidence;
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
  const changed = (hit, change) => ({ hits: hits.map((each) => (each === hit ? { ...hit, ...change } : each)) });
  const [digest, asked, capped] = ['digest', 'asked', 'capped'].map((workflow) => hitOf(workflow));
  const forgeries = [
    ['digest', changed(digest, { body: { ...digest.body, members: [digest.body.job, job.id] } })],
    ['heard', changed(asked, { body: { ...asked.body, heard: 'something else' } })],
    ['cap', { hits: hits.filter(({ body }) => body.job !== capped.body.job) }],
    ['rounds', { hits: [hitOf('polled', '/round-1'), ...hits] }],
    ['login', changed(hitOf('login'), { token: 'forged' })],
    ['tick', { ticks: [{ ...ticks[0], body: { at: '2025-01-01T00:00:01Z' } }] }],
    ['erased', withJob({ erasedAt: Date.now() })],
    ['event log', { effects: { ...effects, [job.id]: ['started', 'started'] } }],
    ['audit', { auditedMoves: { [moved.body.job]: 2 } }],
    ['paused', { pauses: [{ from: held.at - 2000, to: held.at + 1 }], thaws: [] }],
    ['moved', { hits: [...hits, ...[1, 2].map((version) => ({ ...moved, body: { ...moved.body, version } }))] }],
    ['resumed', { hits: [last, ...hits] }],
    ['lost', { hits: others }],
    ['early', { hits: [...others, { ...hit, at: dueAtOf(job) - 2 }] }],
    ['after cancel', withJob({ operation: { verb: 'cancel', outcome: 'done' } })],
    ['after cancel', withJob({ stop: { acceptedAt: job.sentAt } })],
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
