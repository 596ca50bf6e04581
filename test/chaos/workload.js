import { setTimeout as sleep } from 'node:timers/promises';
import { startReceiver } from '../stack/index.js';

export const BACKOFF_MS = 1000;
const RUNS_TO_A_LOCK = 3;

/** The steps that each workflow takes to the receiver, in order. */
export const CALLS = {
  remind: ['call'],
  meet: ['call'],
  order: ['call'],
  retry: ['call'],
  sync: ['enter', 'leave'],
  paused: ['call'],
  moved: ['call'],
  resumed: ['first', 'refused', 'last'],
};

export async function publishWorkflows(api, receiver) {
  const call = (id, more, { url = receiver.url, version } = {}) => ({
    id,
    http: { url: `${url}/${id}`, body: { job: '{{ event.subject }}', data: '{{ event.data }}', version } },
    retry: { attempts: 20, backoff: `${BACKOFF_MS / 1000} second`, factor: 1, jitter: false },
    ...more,
  });
  const delay = { for: '{{ event.data.seconds }} seconds' };
  await api.publish('remind', [call('call', { delay })]);
  await api.publish('meet', [call('call', { delay: { until: '{{ event.data.until }}' } })]);
  const refundable = { cancelOn: [{ event: 'refund', match: 'subject' }] };
  await api.publish('order', [call('call', { delay })], refundable);
  await api.publish('paused', [call('call', { delay }, { url: receiver.pausedUrl })], refundable);
  for (const version of [1, 2]) await api.publish('moved', [call('call', { delay }, { version })]);
  await api.publish(
    'resumed',
    CALLS.resumed.map((id) => call(id)),
  );
  await api.publish('retry', [call('call')]);
  await api.publish('sync', [{ id: 'held', lock: '{{ event.data.lock }}', steps: CALLS.sync.map((id) => call(id)) }]);
}

/**
 * Fails a job's first calls if its event asks for that, refuses the first of a step `refused`, and is slow enough that faults
 * find calls under way. `pausedUrl` is a second endpoint, which can be paused by itself.
 */
export async function startChaosReceiver() {
  const [hits, firstHitAt, failed] = [[], new Map(), new Map()];
  async function answer(hit) {
    const { job, data } = hit.body;
    hits.push(hit);
    // A long run keeps every hit, and reads neither of these.
    hit.headers = hit.text = undefined;
    if (!firstHitAt.has(job)) firstHitAt.set(job, hit.at);
    const failures = failed.get(job) ?? 0;
    hit.status = failures < (data.failures ?? 0) ? 500 : hit.path === '/refused' && failures === 0 ? 400 : 200;
    if (hit.status !== 200) failed.set(job, failures + 1);
    if (data.answerMs) await sleep(data.answerMs);
    return hit.status;
  }
  const [main, paused] = await Promise.all([startReceiver(answer), startReceiver(answer)]);
  return {
    url: main.url,
    pausedUrl: paused.url,
    hits,
    firstHitAt,
    close: () => Promise.all([main.close(), paused.close()]),
  };
}

/** The endless series of jobs of a seed. A job is one event that should start one run, and what is then done to it. */
export function* planJobs(random, channels) {
  let locked = 0;
  const kinds = [
    'remind',
    'remind',
    'remind',
    'remind',
    'meet',
    'meet',
    'order',
    'order',
    'retry',
    'sync',
    'paused',
    'paused',
    'moved',
    'resumed',
  ];
  for (let number = 0; ; number++) {
    const workflow = random.pick(kinds);
    const seconds = random.between(2, 10);
    const job = {
      id: `job-${number}`,
      workflow,
      channel: random.pick(channels),
      data: { answerMs: random.chance(0.1) ? random.between(50, 500) : 0 },
      resendAfterMs: random.chance(0.03) ? random.between(0, 8000) : undefined,
    };
    // A third of them race the timer.
    const afterMs =
      seconds * 1000 + (random.chance(1 / 3) ? random.between(-60, 30) : -random.between(0, seconds * 800));
    if (workflow === 'retry') job.data.failures = random.between(1, 2);
    else if (workflow === 'sync') job.data.lock = `lock-${Math.floor(locked++ / RUNS_TO_A_LOCK)}`;
    else if (workflow !== 'resumed') job.data.seconds = seconds;
    if (workflow === 'moved') job.plan = { verb: 'move', afterMs };
    if ((workflow === 'order' || workflow === 'paused') && random.chance(0.5))
      job.plan = { verb: 'refund', afterMs, channel: random.pick(channels) };
    if (workflow === 'remind' && random.chance(0.25)) {
      const verb = random.pick(['cancel', 'cancel', 'run-now', 'reschedule']);
      job.plan = { verb, afterMs, moveMs: random.between(500, 8000) };
    }
    yield job;
  }
}
