import { setTimeout as sleep } from 'node:timers/promises';
import { sleepUntil } from '../rig/rig.js';
import { mapValues, residentMb, totalOf } from '../rig/usage.js';

const LATENESS_RATE = 500;
/** A load must be stored this long before it is due. */
const CALM_MS = 300;
/** Real waits are stored long before they are due, so every system has this much longer to get ready for a burst. */
const AHEAD_MS = 6500;
const TRIES = 3;

const perSecond = (count, ms) => Math.round((count * 1000) / ms);

/** Loads `count` jobs, `gapMs` apart, and lets them fire. `inTime` says whether all were stored before the first was due. */
async function loadAndFire(rig, { name, count, gapMs = 0, leadMs = rig.leadMs(count), watch }) {
  const before = await rig.usage();
  const dueAt = Date.now() + leadMs;
  const trial = await rig.trial(count, (n) => dueAt + n * gapMs);
  const load = async () => {
    const beganAt = Date.now();
    await trial.addAll();
    const acceptedMs = Date.now() - beganAt;
    await rig.untilStored();
    return { acceptedMs, storedMs: Date.now() - beganAt };
  };
  const { acceptedMs, storedMs } = await (gapMs ? load() : rig.phase(`${name}-load`, load));
  const [loadCost, loaded] = [await rig.costSince(before, count), await rig.usage()];
  if (!gapMs) rig.storeRate = perSecond(count, storedMs);
  return rig.phase(`${name}-fire`, async () => {
    const inTime = Date.now() + CALM_MS <= dueAt;
    const arriving = trial.outcome();
    const [seen, watched] = await Promise.all([arriving, watch?.(dueAt, arriving)]);
    const finishedAt = await rig.untilFinished();
    const cost = { load: loadCost, fire: await rig.costSince(loaded, count) };
    return { ...seen, watched, inTime, dueAt, finishedAt, acceptedMs, storedMs, cost };
  });
}

/** A trial whose loading ran into its firing would measure both, so it is made again with more time. */
async function undisturbed(rig, plan) {
  for (let tries = 1; tries <= TRIES; tries++) {
    const trial = await loadAndFire(rig, {
      ...plan,
      leadMs: rig.leadMs(plan.count) * tries + (plan.gapMs ? 0 : AHEAD_MS),
    });
    if (trial.inTime) return trial;
    console.error(`${rig.description.name}: the load was not stored in time for ${plan.name}`);
  }
  throw new Error(`No load was stored in time in ${TRIES} tries`);
}

/** Lets the compilers see both large and small batches, and finds how long a load takes. */
export async function warmUp(rig) {
  rig.isMeasuring = false;
  const count = rig.sized(Math.ceil(rig.options.count / 4));
  const beganAt = Date.now();
  const first = await rig.trial(count, () => beganAt + 500);
  await first.addAll();
  await first.outcome();
  rig.storeRate = perSecond(count, (await rig.untilFinished()) - beganAt);

  const seconds = rig.kafka && !rig.servers.kafkaIsWarm ? rig.options.kafkaWarm : 1;
  await loadAndFire(rig, { count: seconds * LATENESS_RATE, gapMs: 1000 / LATENESS_RATE, leadMs: 300 });
  if (rig.kafka) rig.servers.kafkaIsWarm = true;
  await loadAndFire(rig, { count, leadMs: Math.ceil((600 * count) / rig.storeRate) });
  rig.isMeasuring = true;
}

/** The whole life of a job: it is stored, and then called and recorded. */
export async function burst(rig) {
  const count = rig.sized(rig.options.count);
  const { dueAt, lastAt, finishedAt, acceptedMs, storedMs, cost } = await undisturbed(rig, {
    name: 'burst',
    count,
  });
  return {
    count,
    jobsPerSecond: perSecond(count, storedMs + finishedAt - dueAt),
    callsPerSecond: perSecond(count, lastAt - dueAt),
    acceptedPerSecond: perSecond(count, acceptedMs),
    storedPerSecond: perSecond(count, storedMs),
    ...totalOf(cost.load, cost.fire),
  };
}

export async function lateness(rig) {
  const count = rig.options.seconds * LATENESS_RATE;
  const { p50Ms, p99Ms, maxMs, cost } = await undisturbed(rig, {
    name: 'lateness',
    count,
    gapMs: 1000 / LATENESS_RATE,
  });
  return { count, p50Ms, p99Ms, maxMs, ...totalOf(cost.load, cost.fire) };
}

/** A burst far larger than anything that fits in memory: its order, and the largest size in each quarter of its time. */
export async function flood(rig) {
  await burst(rig);
  const count = rig.options.flood;
  async function watch(dueAt, arriving) {
    const samples = [];
    const ended = arriving.then(() => true);
    await sleepUntil(dueAt);
    do samples.push(residentMb(rig.system.pids, 'VmRSS'));
    while (!(await Promise.race([ended, sleep(250)])));
    const quarter = (n) =>
      samples.slice(Math.floor((samples.length * n) / 4), Math.ceil((samples.length * (n + 1)) / 4));
    return mapValues(samples[0], (_, name) => [0, 1, 2, 3].map((n) => Math.max(...quarter(n).map((mb) => mb[name]))));
  }
  const { dueAt, lastAt, mostDisplaced, inTime, watched } = await loadAndFire(rig, {
    name: 'flood',
    count,
    watch,
    leadMs: Math.ceil(1.4 * rig.leadMs(count)),
  });
  return { count, callsPerSecond: perSecond(count, lastAt - dueAt), mostDisplaced, inTime, residentMb: watched };
}

/** Percent of a core, by process. */
export async function idle(rig) {
  const { seconds } = rig.options;
  // Time for the collector to tidy up after the work before.
  await sleep(3000);
  const before = await rig.usage();
  await rig.phase('idle', () => sleep(seconds * 1000));
  const { cpuUs } = await rig.costSince(before, seconds);
  return { cpuPercent: mapValues(cpuUs, (us) => us / 1e4), residentMb: residentMb(rig.system.pids, 'VmRSS') };
}
