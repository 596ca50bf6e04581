import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { Api, until } from '../stack/index.js';
import { dueAtOf, joinedIn } from './expectations.js';
import { publishFloodWorkflow } from './flood.js';
import { areGroupsDrained } from './groups.js';
import { Load } from './load.js';
import { readLog } from './log.js';
import { randomOf } from './random.js';
import { startChaosReceiver } from './receiver.js';
import { publishSources, publishWorkflows } from './workload.js';

const SETTLE_MS = 300_000;
const WARM_UP_MS = 6000;

/** Notes every process that calls itself dead. One that is frozen or down gives no answer, which is not that. */
function watchLiveness(stack, deaths) {
  const probe = async ({ name, url }) => {
    const answer = await new Api(url).call('GET', '/health/live').catch(() => undefined);
    if (answer?.status === 503) deaths.push(`${name} at ${Date.now()}: ${answer.text}`);
  };
  return setInterval(() => stack.processes.forEach(probe), 5000);
}

/** When the last first call arrived of those that were due by an instant. Undefined while one is missing. */
function caughtUpAt(jobs, receiver, instant) {
  let last = instant;
  for (const job of jobs) {
    const mayBeHeld = job.plan || job.workflow === 'paused' || job.workflow === 'capped';
    if (mayBeHeld || (job.sentAt ? dueAtOf(job) : job.createdAt) > instant) continue;
    const arrivedAt = receiver.firstHitAt.get(job.id);
    if (!arrivedAt) return undefined;
    last = Math.max(last, arrivedAt);
  }
  return last;
}

async function isIdle({ api, env }) {
  if (env.KAFKA_BROKERS && !(await areGroupsDrained(env))) return false;
  for (const path of ['/v1/waits?', '/v1/runs?status=waiting&', '/v1/runs?status=running&']) {
    if ((await api.get(`${path}limit=1`)).items.length > 0) return false;
  }
  return true;
}

const isOver = ({ workflow, status, endedAt }) =>
  endedAt && !(workflow === 'resumed' && status === 'completed_with_errors');

/** Whatever has not happened when this gives up is for the checker to name. */
async function settle(stack, jobs, receiver, isOld) {
  const deadline = Date.now() + SETTLE_MS;
  const waitFor = (condition) =>
    until('all is done', condition, { timeoutMs: deadline - Date.now(), everyMs: 1000 }).catch(() => {});
  await waitFor(() => caughtUpAt(jobs, receiver, Date.now() + SETTLE_MS));
  let log;
  await waitFor(async () => {
    if (!(await isIdle(stack))) return false;
    log = await readLog(stack.api, jobs, isOld);
    const logged = new Set([...log.runs.map(({ subject }) => subject), ...joinedIn(receiver.hits).keys()]);
    const isSettled = ({ id, erasedAt }) => (erasedAt ? !logged.has(id) && !log.effects[id] : logged.has(id));
    return log.runs.every(isOver) && jobs.every(isSettled);
  });
  return log ?? readLog(stack.api, jobs, isOld);
}

/**
 * Puts a stack under load, inflicts the faults in turn, lets it settle, and resolves with the evidence for the checker.
 * A fault begins when the one before has been recovered from, or after `restMs` at the latest. Settling does not wait
 * for the jobs that `isDropped` names. With `isOld` the load uses only what 0.1.0 had.
 */
export async function runTrial(stack, { seed, servers, faults, restMs, perSecond, leastRuns, isDropped, isOld, say }) {
  const receiver = await startChaosReceiver();
  const world = { stack, servers, random: randomOf(seed, 'victims'), thaws: [], notes: [] };
  const deaths = [];
  const inflicted = [];
  const prober = watchLiveness(stack, deaths);
  let load;
  try {
    await publishWorkflows(stack.api, receiver, isOld);
    if (!isOld) await publishSources(stack);
    await publishFloodWorkflow(stack.api);
    const beganAt = Date.now();
    load = new Load(stack, receiver, randomOf(seed, 'jobs'), { perSecond, isOld });
    const { jobs, statuses, pauses } = load;
    await sleep(WARM_UP_MS);
    for (const [index, { kind, target, inflict }] of faults.entries()) {
      const at = Date.now();
      say(`fault ${index + 1} of ${faults.length}: ${kind}${target ? `, ${target}` : ''} (${jobs.length} runs sent)`);
      await inflict(world);
      const overAt = Date.now();
      inflicted.push({ kind, target, at, overAt });
      const recovered = () => caughtUpAt(jobs, receiver, overAt);
      await until('recovery', recovered, { timeoutMs: restMs, everyMs: 250 }).catch(() => {});
      await sleep(world.random.between(200, 1500));
      const crashed = stack.processes.filter(({ running }) => !running).map(({ name }) => name);
      assert.deepEqual(crashed, [], `These ended by themselves: ${crashed}`);
    }
    await until('enough runs are sent', () => jobs.length >= leastRuns, { timeoutMs: Infinity });
    const loadMs = Date.now() - beganAt;
    await load.finish(SETTLE_MS);
    if (!isOld)
      await until('the ticks stop', () => stack.api.ok('PUT', '/v1/workflows/tick/enabled', { enabled: false }));
    say(`settling ${jobs.length} runs`);
    const log = await settle(
      stack,
      jobs.filter((job) => !isDropped?.(job)),
      receiver,
      isOld,
    );
    for (const fault of inflicted) fault.recoveredAt = caughtUpAt(jobs, receiver, fault.overAt);
    const { thaws, notes } = world;
    const received = { hits: receiver.hits, tokens: receiver.tokens, ticks: isOld ? undefined : receiver.ticks };
    return { jobs, statuses, pauses, ...received, ...log, thaws, deaths, faults: inflicted, notes, loadMs };
  } finally {
    clearInterval(prober);
    await load?.close();
    await receiver.close();
  }
}
