import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '../stack/index.js';
import { batching, openClient, openTopic } from './channels.js';
import { keepPausing, keepResuming } from './operators.js';
import { planJobs } from './workload.js';

const OPERATION_TRIES = 3;
const LOOKUP_LEAD_MS = 300;

const sleepUntil = (instant) => sleep(Math.max(0, instant - Date.now()));

/** Producers and operators, who note on each job what they sent and what they were told. */
export class Load {
  jobs = [];
  pauses = [];
  #isFinishing = false;
  #operators;
  #unfinished = 0;
  #closing = new AbortController();
  #send = {};
  #client;
  #topic;
  #ticker;

  constructor(stack, receiver, random, perSecond) {
    const { signal } = this.#closing;
    const client = (this.#client = openClient(stack));
    this.#send.http = batching(
      async (events) => (await client.call('POST', '/v1/events', events)).status === 202,
      signal,
    );
    if (stack.env.KAFKA_BROKERS) this.#send.kafka = batching((this.#topic = openTopic(stack.env)).write, signal);
    this.#operators = [
      keepPausing(client, receiver.pausedUrl, this.pauses, () => this.#isFinishing || signal.aborted),
      keepResuming(client, () => signal.aborted),
    ];
    const plan = planJobs(random, Object.keys(this.#send));
    const beganAt = Date.now();
    this.#ticker = setInterval(() => {
      while (this.jobs.length < ((Date.now() - beganAt) / 1000) * perSecond) {
        const job = { ...plan.next().value, createdAt: Date.now() };
        this.jobs.push(job);
        this.#unfinished++;
        void this.#play(job).then(() => this.#unfinished--);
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
    await until('every event is accepted', () => this.#unfinished === 0, { timeoutMs });
  }

  async close() {
    clearInterval(this.#ticker);
    this.#closing.abort();
    await Promise.all(this.#operators);
    await Promise.all([this.#client.close(), this.#topic?.close()]);
  }

  async #play(job) {
    const { id, workflow, data, channel, resendAfterMs, plan } = job;
    if (workflow === 'meet') data.until = new Date(Date.now() + data.seconds * 1000).toISOString();
    const event = { id, source: 'chaos', type: workflow, subject: id, data };
    Object.assign(job, await this.#send[channel](event));
    await Promise.all([
      resendAfterMs !== undefined && sleep(resendAfterMs).then(() => this.#send[channel](event)),
      plan &&
        (plan.verb === 'refund' ? this.#refund(job) : plan.verb === 'move' ? this.#move(job) : this.#operate(job)),
    ]);
  }

  async #refund(job) {
    const { id, plan } = job;
    await sleepUntil(Math.max(job.sentAt + plan.afterMs, job.acceptedAt + 2));
    job.refund = await this.#send[plan.channel]({ id: `refund-${id}`, source: 'chaos', type: 'refund', subject: id });
  }

  /** Back to the first version. `movedAt` is when that was confirmed, and `isRefused` that it surely did not happen. */
  async #move(job) {
    await sleepUntil(job.sentAt + job.plan.afterMs);
    const { status, body } = await this.#client.call('POST', '/v1/workflows/moved/migrate', { to: 1, subject: job.id });
    job.move = { movedAt: body?.count > 0 ? Date.now() : undefined, isRefused: status === 200 && body.count === 0 };
  }

  /** The outcome is `done`, `too_late`, or `unknown` when a request went unanswered and no later one succeeded. */
  async #operate(job) {
    const { verb, afterMs, moveMs } = job.plan;
    await sleepUntil(job.sentAt + afterMs - LOOKUP_LEAD_MS);
    const wait = (await this.#client.call('GET', `/v1/waits?subject=${job.id}`)).body?.items?.[0];
    if (wait?.kind !== 'delay') return;
    await sleepUntil(job.sentAt + afterMs);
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
