import { withKafkaAdmin } from '../stack/index.js';
import { LOOPBACK } from '../stack/ports.js';

export const BACKOFF_MS = 1000;
export const ROUND_MS = 1000;
export const TICK_MS = 2000;
export const CAP = 2;
export const MOST_IN_A_DIGEST = 3;
export const DIGEST_SECONDS = 3;
/** The workflow under which calls by `/v1/later` are logged. */
export const LATER = '$later';

/** Each workflow's share of the jobs. The first five use nothing that 0.1.0 lacked. */
const SHARES = {
  remind: 40,
  meet: 15,
  order: 20,
  retry: 10,
  sync: 10,
  paused: 15,
  moved: 10,
  resumed: 5,
  journey: 15,
  asked: 10,
  digest: 20,
  capped: 10,
  polled: 5,
  missing: 5,
  login: 5,
  [LATER]: 5,
  erased: 1,
};

export const workflowsOf = (isOld) => Object.keys(SHARES).slice(0, isOld ? 5 : undefined);

const SEVERAL_CALLS = {
  sync: ['enter', 'leave'],
  resumed: ['first', 'refused', 'last'],
  polled: ['round-0', 'round-1', 'round-2'],
};

/** The paths at which a workflow calls the receiver, in order. */
export const callsOf = (workflow) => SEVERAL_CALLS[workflow] ?? ['call'];

export const RETRY = { attempts: 20, backoff: `${BACKOFF_MS / 1000} second`, factor: 1, jitter: false };

export async function publishWorkflows(api, receiver, isOld) {
  const call = (id, more, { url = receiver.url, path = id, auth, ...body } = {}) => ({
    id,
    http: { url: `${url}/${path}`, auth, body: { job: '{{ event.subject }}', data: '{{ event.data }}', ...body } },
    retry: RETRY,
    ...more,
  });
  const delay = { for: '{{ event.data.seconds }} seconds' };
  const refundable = { cancelOn: [{ event: 'refund', match: 'subject' }] };
  const group = '{{ event.data.group }}';
  await api.publish('remind', [call('call', { delay })]);
  await api.publish('meet', [call('call', { delay: { until: '{{ event.data.until }}' } })]);
  await api.publish('order', [call('call', { delay })], refundable);
  await api.publish('retry', [call('call')]);
  await api.publish('sync', [{ id: 'held', lock: group, steps: callsOf('sync').map((id) => call(id)) }]);
  if (isOld) return;

  await api.publish('paused', [call('call', { delay }, { url: receiver.pausedUrl })], refundable);
  for (const version of [1, 2]) await api.publish('moved', [call('call', { delay }, { version })]);
  await api.publish(
    'resumed',
    callsOf('resumed').map((id) => call(id)),
  );
  await api.publish('journey', [call('call', { delay, if: '!has(subject.unsubscribed)' })]);
  const any = ['approved', 'declined'].map((event) => ({ event, match: 'subject' }));
  await api.publish('asked', [
    { id: 'answer', waitFor: { any, timeout: delay } },
    call('call', {}, { heard: '{{ steps.answer.output.event.type | default: "nothing" }}' }),
  ]);
  await api.publish('digest', [call('call', {}, { members: '{{ events | map: "subject" }}' })], {
    collect: { key: group, for: `${DIGEST_SECONDS} seconds`, max: MOST_IN_A_DIGEST },
  });
  await api.publish('capped', [call('call', { delay, cap: { key: group, limit: CAP, per: '1 day' } })]);
  const repeat = { every: `${ROUND_MS / 1000} second`, times: callsOf('polled').length };
  await api.publish('polled', [{ id: 'rounds', repeat, steps: [call('round', {}, { path: 'round-{{ index }}' })] }]);
  await api.publish('missing', [call('call', { retry: { ...RETRY, on: [404] } })]);
  const oauth2 = { tokenUrl: receiver.tokenUrl, clientId: 'chaos', clientSecret: 'not much of a secret' };
  await api.ok('PUT', '/v1/secrets/LOGIN', { oauth2, hosts: [LOOPBACK] });
  await api.publish('login', [call('call', { delay }, { auth: { secret: 'LOGIN' } })]);
  await api.publish('erased', [call('call', { delay })]);
  const schedule = { every: `${TICK_MS / 1000} seconds`, starts: '2025-01-01T00:00:00' };
  await api.publish(
    'tick',
    [{ id: 'call', http: { url: receiver.tickUrl, body: { at: '{{ event.time }}' } }, retry: RETRY }],
    {
      trigger: { schedule },
    },
  );
}

export const ownTopicOf = ({ MORROW_TOPIC_PREFIX }) => `orders-of-${MORROW_TOPIC_PREFIX}`;

/** A webhook that takes the API's own key as its token and, with Kafka, a topic of the producers' own. */
export async function publishSources({ api, env, key }) {
  const eventOf = (value) =>
    Object.fromEntries(['id', 'type', 'subject', 'data'].map((name) => [name, `{{ ${value}.${name} }}`]));
  await api.ok('PUT', '/v1/secrets/HOOK', { value: key });
  const webhook = { verify: 'token', secret: 'HOOK' };
  await api.ok('PUT', '/v1/sources/hook', { source: 'hook', webhook, each: 'body.events', event: eventOf('item') });
  if (!env.KAFKA_BROKERS) return;
  const topic = ownTopicOf(env);
  const configEntries = [{ name: 'message.timestamp.type', value: 'LogAppendTime' }];
  await withKafkaAdmin(env.KAFKA_BROKERS, (admin) =>
    admin.createTopics({
      topics: [{ topic, numPartitions: 2, replicationFactor: 3, configEntries }],
      waitForLeaders: false,
    }),
  );
  await api.ok('PUT', '/v1/sources/own', { source: 'own', kafka: { topic, from: 'earliest' }, event: eventOf('body') });
}

/** How many jobs in a row share a lock, a digest's key or a cap's. */
const GROUP_SIZES = { sync: 3, digest: MOST_IN_A_DIGEST + 2, capped: CAP + 1 };
const WITHOUT_A_DELAY = ['retry', 'missing', 'sync', 'resumed', 'polled'];

function planOf(workflow, random, channels) {
  const send = (verb, type, ways = channels) => ({ verb, type, channel: random.pick(ways) });
  if (workflow === 'moved') return { verb: 'move' };
  if (workflow === 'erased') return { verb: 'erase' };
  if (workflow === 'remind' && random.chance(0.25))
    return { verb: random.pick(['cancel', 'cancel', 'run-now', 'reschedule']), moveMs: random.between(500, 8000) };
  if (random.chance(0.5)) return undefined;
  if (workflow === 'order' || workflow === 'paused') return send('stop', 'refund');
  if (workflow === 'asked') return send('answer', random.pick(['approved', 'declined']));
  // A source may not make an event of this type.
  const direct = channels.filter((channel) => channel === 'http' || channel === 'kafka');
  return workflow === 'journey' ? send('stop', 'morrow.subject.updated', direct) : undefined;
}

/** The endless series of jobs of a seed. A job is one event that should start or join one run, and what is then done to it. */
export function* planJobs(random, workflows, channels) {
  const deck = workflows.flatMap((workflow) => Array(SHARES[workflow]).fill(workflow));
  const counts = {};
  for (let number = 0; ; number++) {
    const workflow = random.pick(deck);
    const data = { answerMs: random.chance(0.1) ? random.between(50, 500) : 0 };
    const place = (counts[workflow] = (counts[workflow] ?? -1) + 1);
    if (GROUP_SIZES[workflow]) data.group = `${workflow}-${Math.floor(place / GROUP_SIZES[workflow])}`;
    if (workflow === 'retry' || workflow === 'missing')
      Object.assign(data, { failures: random.between(1, 2), status: workflow === 'retry' ? 500 : 404 });
    if (!WITHOUT_A_DELAY.includes(workflow))
      data.seconds = workflow === 'digest' ? DIGEST_SECONDS : random.between(2, 10);
    const plan = planOf(workflow, random, channels);
    // A third of them race the timer.
    if (plan)
      plan.afterMs =
        data.seconds * 1000 + (random.chance(1 / 3) ? random.between(-60, 30) : -random.between(0, data.seconds * 800));
    yield {
      id: `job-${number}`,
      workflow,
      channel: workflow === LATER ? 'later' : random.pick(channels),
      data,
      resendAfterMs: random.chance(0.03) ? random.between(0, 8000) : undefined,
      plan,
    };
  }
}
