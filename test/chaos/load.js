import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '../stack/index.js';
import { batching, openClient, openTopic } from './channels.js';
import { keepPausing, keepResuming } from './operators.js';
import { ownTopicOf, planJobs, RETRY, workflowsOf } from './workload.js';

const OPERATION_TRIES = 3;
const LOOKUP_LEAD_MS = 300;
/** Longer than the request waits for the erasure to be done. */
const ERASURE_MS = 30_000;

const sleepUntil = (instant) => sleep(Math.max(0, instant - Date.now()));

/** Producers and operators, who note on each job what they sent and what they were told. */
export class Load {
  jobs = [];
  pauses = [];
  #isFinishing = false;
  #isErasing = false;
  #operators = [];
  #unfinished = new Set();
  #closing = new AbortController();
  #send = {};
  #client;
  #topics = [];
  #receiver;
  #ticker;

  constructor(stack, receiver, random, { perSecond, isOld }) {
    const { signal } = this.#closing;
    const { env } = stack;
    const client = (this.#client = openClient(stack));
    const post = (path, bodyOf, status) =>
      batching(async (events) => (await client.call('POST', path, bodyOf(events))).status === status, signal);
    const produce = (name) => {
      this.#topics.push(openTopic(env, name));
      return batching(this.#topics.at(-1).write, signal);
    };
    this.#receiver = receiver;
    this.#send.http = post('/v1/events', (events) => events, 202);
    if (env.KAFKA_BROKERS) this.#send.kafka = produce(`${env.MORROW_TOPIC_PREFIX}.events`);
    if (!isOld) {
      this.#send.hook = post('/hooks/default/hook', (events) => ({ events }), 200);
      if (env.KAFKA_BROKERS) this.#send.source = produce(ownTopicOf(env));
      this.#operators = [
        keepPausing(client, receiver.pausedUrl, this.pauses, () => this.#isFinishing || signal.aborted),
        keepResuming(client, () => signal.aborted),
      ];
    }
    const plan = planJobs(random, workflowsOf(isOld), Object.keys(this.#send));
    this.#send.later = (event) => this.#putLater(event);
    const beganAt = Date.now();
    this.#ticker = setInterval(() => {
      while (this.jobs.length < ((Date.now() - beganAt) / 1000) * perSecond) {
        const job = { ...plan.next().value, createdAt: Date.now() };
        this.jobs.push(job);
        this.#unfinished.add(job);
        void this.#play(job).then(() => this.#unfinished.delete(job));
      }
    }, 100);
  }

  /** How often each HTTP status was answered. */
  get statuses() {
    return this.#client.statuses;
  }

  /** Starts no more jobs, and resolves once all that they planned has been sent and answered. */
  async finish(timeoutMs) {
    clearInterval(this.#ticker);
    this.#isFinishing = true;
    await until('every event is accepted', () => this.#unfinished.size === 0, { timeoutMs }).catch((cause) => {
      const oldest = JSON.stringify([...this.#unfinished].slice(0, 5));
      throw new Error(`${this.#unfinished.size} jobs are unanswered, the oldest: ${oldest}`, { cause });
    });
  }

  async close() {
    clearInterval(this.#ticker);
    this.#closing.abort();
    await Promise.all(this.#operators);
    await Promise.all([this.#client.close(), ...this.#topics.map(({ close }) => close())]);
  }

  async #play(job) {
    const { id, workflow, data, channel, resendAfterMs, plan } = job;
    if (workflow === 'meet') data.until = new Date(Date.now() + data.seconds * 1000).toISOString();
    const event = { id, source: 'chaos', type: workflow, subject: id, data };
    Object.assign(job, await this.#send[channel](event));
    await Promise.all([
      resendAfterMs !== undefined && sleep(resendAfterMs).then(() => this.#send[channel](event)),
      plan && this.#follow(job),
    ]);
  }

  #follow(job) {
    const { verb, type } = job.plan;
    if (type) return this.#sendAnother(job);
    return verb === 'move' ? this.#move(job) : verb === 'erase' ? this.#erase(job) : this.#operate(job);
  }

  /** Resolves with the first answer that is a success. */
  async #insist(method, path, body) {
    for (; !this.#closing.signal.aborted; await sleep(250)) {
      const answer = await this.#client.call(method, path, body);
      if (answer.status >= 200 && answer.status < 300) return answer;
    }
  }

  async #putLater({ id, data }) {
    const sentAt = Date.now();
    const http = { url: `${this.#receiver.url}/call`, body: { job: id, data } };
    const answer = await this.#insist('PUT', `/v1/later/${id}`, {
      delay: `${data.seconds} seconds`,
      http,
      retry: RETRY,
    });
    return { sentAt, acceptedAt: Date.now(), run: answer?.body.run };
  }

  /** An event that stops the job's call, as `job.stop`, or that its run waits for, as `job.answer`. */
  async #sendAnother(job) {
    const { verb, type, channel, afterMs } = job.plan;
    await sleepUntil(Math.max(job.sentAt + afterMs, job.acceptedAt + 2));
    const event = { id: `${verb}-${job.id}`, source: 'chaos', type, subject: job.id, data: { unsubscribed: true } };
    job[verb] = await this.#send[channel](event);
  }

  /** Only once its run is there. */
  async #waitOf({ id, sentAt, plan }) {
    await sleepUntil(sentAt + plan.afterMs - LOOKUP_LEAD_MS);
    const wait = (await this.#client.call('GET', `/v1/waits?subject=${id}`)).body?.items?.[0];
    await sleepUntil(sentAt + plan.afterMs);
    return wait?.kind === 'delay' ? wait : undefined;
  }

  /** One at a time, since each searches the whole log. */
  async #erase(job) {
    if (!(await this.#waitOf(job)) || this.#isErasing) return;
    this.#isErasing = true;
    const path = `/v1/subjects/${job.id}`;
    for (let status; status !== 'done' && !this.#closing.signal.aborted; await sleep(250)) {
      const answer = await (status
        ? this.#client.call('GET', `${path}/erasure`)
        : this.#client.call('DELETE', `${path}?erase=true`, undefined, ERASURE_MS));
      if (answer.status !== 200 && answer.status !== 202) continue;
      job.erasedAt ??= Date.now();
      status = answer.body.status;
    }
    this.#isErasing = false;
  }

  /** Back to the first version. `movedAt` is when that was confirmed, and `isRefused` that it surely did not happen. */
  async #move(job) {
    await sleepUntil(job.sentAt + job.plan.afterMs);
    const { status, body } = await this.#client.call('POST', '/v1/workflows/moved/migrate', { to: 1, subject: job.id });
    const movedAt = body?.count > 0 ? Date.now() : undefined;
    job.move = { status, movedAt, isRefused: status === 200 && body.count === 0 };
  }

  /** The outcome is `done`, `too_late`, or `unknown` when a request went unanswered and no later one succeeded. */
  async #operate(job) {
    const { verb, moveMs } = job.plan;
    const wait = await this.#waitOf(job);
    if (!wait) return;
    const sentAt = Date.now();
    const dueAt = verb === 'reschedule' ? sentAt + moveMs : undefined;
    job.operation = { verb, sentAt, dueAt, outcome: 'unknown' };
    const path = `/v1/waits/${encodeURIComponent(wait.id)}/${verb}`;
    for (let tries = 0; tries < OPERATION_TRIES; tries++) {
      const { status } = await this.#client.call('POST', path, dueAt && { until: new Date(dueAt).toISOString() });
      job.operation.answeredAt = Date.now();
      if (status === 200) job.operation.outcome = 'done';
      if (status === 409 && tries === 0) job.operation.outcome = 'too_late';
      if (status === 200 || status === 409) return;
      await sleep(250);
    }
  }
}
