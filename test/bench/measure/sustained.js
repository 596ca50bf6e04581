import { BATCH, sleepUntil } from '../rig/rig.js';
import { totalOf } from '../rig/usage.js';
import { burst } from './firing.js';

const WAIT_MS = 2000;
const SAMPLES = 10;
const MOST_IN_FLIGHT = 16;
/** Being this far behind ends a trial at once. */
const HOPELESS_MS = 5000;
const STEP = 1.2;
const CLOSE_ENOUGH = 1.06;
/** A rate that fails its confirmation is lowered by a step, this many times at most. */
const MOST_STEPS_DOWN = 2;

const medianOfThree = (values) => values.toSorted((a, b) => a - b)[1];

/**
 * Jobs arrive at `rate` whatever the system does, and each is due shortly after its planned arrival. The backlog is
 * the jobs that are due but not recorded as done, so it shows a delay anywhere: at intake, in firing or in the log.
 */
async function hold(rig, rate, seconds) {
  const [before, addedBefore] = [await rig.usage(), rig.added];
  const size = Math.min(BATCH, Math.ceil(rate / 10));
  const most = Math.ceil((rate * (seconds + WAIT_MS / 1000)) / size) * size;
  const beganAt = Date.now();
  const plannedAt = (n) => beganAt + Math.floor((n * 1000) / rate);
  const trial = await rig.trial(most, (n) => plannedAt(n) + WAIT_MS);
  const behindMs = [];
  const isHopeless = () => behindMs.at(-1) > HOPELESS_MS;

  let next = 0;
  async function send() {
    while (next < most && !isHopeless()) {
      const first = next;
      next += size;
      await sleepUntil(plannedAt(first));
      await trial.add(first, size);
    }
  }
  async function sample() {
    while (behindMs.length < SAMPLES && !isHopeless()) {
      await sleepUntil(beganAt + WAIT_MS + (seconds * 1000 * (behindMs.length + 1)) / SAMPLES);
      const askedAt = Date.now();
      const finished = (await rig.system.finished(rig.added)) - addedBefore;
      behindMs.push(Math.max(0, askedAt - WAIT_MS - plannedAt(finished)));
    }
  }
  await Promise.all([sample(), ...Array.from({ length: MOST_IN_FLIGHT }, send)]);
  const { received, p50Ms, p99Ms } = await trial.outcome();
  await rig.untilFinished();

  const growthMs = medianOfThree(behindMs.slice(-3)) - medianOfThree(behindMs.slice(0, 3));
  const held = !isHopeless() && growthMs <= Math.max(300, 3 * seconds);
  console.error(`  ${rate} a second for ${seconds} s: ${held ? 'held' : 'not held'}; ms behind: ${behindMs.join(' ')}`);
  return { rate, seconds, held, behindMs, p50Ms, p99Ms, ...totalOf(await rig.costSince(before, received)) };
}

export async function sustained(rig) {
  const { options } = rig;
  const trials = [];
  const run = (rate, seconds) => rig.phase('sustained', () => hold(rig, Number(rate.toPrecision(3)), seconds));
  let rate = options.rate ?? (await burst(rig)).jobsPerSecond;
  let [held, failed] = [options.trials ? 0 : rate, Infinity];
  while (trials.length < options.trials && failed / held > CLOSE_ENOUGH) {
    const trial = await run(rate, options.trialSeconds);
    trials.push(trial);
    if (trial.held) held = trial.rate;
    else failed = trial.rate;
    rate = !held ? failed / STEP : failed === Infinity ? held * STEP : Math.sqrt(held * failed);
  }
  const confirmations = [];
  for (let steps = 0; held && options.confirmSeconds && steps <= MOST_STEPS_DOWN; steps++) {
    confirmations.push(await run(held / STEP ** steps, options.confirmSeconds));
    if (confirmations.at(-1).held) break;
  }
  return { rate: held, trials, confirmations };
}
