import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Agent, request } from 'undici';
import { Api } from '../../stack/api.js';
import { morrowProcess } from '../../stack/morrow.js';
import { LOOPBACK } from '../../stack/ports.js';
import { sql } from '../../stack/postgres.js';
import { ownerOf, SERVICES } from '../../stack/routes.js';
import { temporaryFolder } from '../../stack/server-process.js';
import { freshTopics } from '../../stack/servers.js';
import { customerOf, CUSTOMERS, emailOf, keyOf } from '../rig/job.js';
import { mapValues } from '../rig/usage.js';

const PROFILER = new URL('../rig/profiler.hook.js', import.meta.url).href;
const MOST_REFUSALS = 600;

/** Morrow with default settings, used only through its API. Requests go straight to their service, with no proxy. */
export class MorrowSystem {
  folder = temporaryFolder('bench');
  #key = randomBytes(16).toString('hex');
  #agent = new Agent();
  #processes = {};
  #requests = 0;

  async open({ apart, replicas = 1, build, kafka, databaseUrl, receiverUrl, options, onClose }) {
    Object.assign(this, { databaseUrl, receiverUrl, isJourney: options.work === 'journey' });
    onClose(() => rmSync(this.folder, { recursive: true, force: true }));
    const topics = kafka && freshTopics(kafka);
    this.topicPrefix = topics?.prefix;
    if (topics) onClose(topics.drop);
    onClose(() => Promise.all([this.kill(), this.#agent.destroy()]));
    const env = {
      MORROW_API_KEY: this.#key,
      MORROW_ENCRYPTION_KEY: randomBytes(16).toString('hex'),
      MORROW_DATA: join(this.folder, 'data'),
      MORROW_EGRESS_ALLOW: LOOPBACK,
      BENCH_FOLDER: this.folder,
      ...(databaseUrl && { DATABASE_URL: databaseUrl }),
      ...(topics && { KAFKA_BROKERS: kafka.brokers, MORROW_TOPIC_PREFIX: topics.prefix }),
      ...options.env,
    };
    const groups = apart ? SERVICES.map((service) => [service]) : [undefined];
    for (const services of Array(replicas).fill(groups).flat()) {
      const morrow = await morrowProcess({ folder: this.folder, env, services });
      morrow.args.splice(
        0,
        1,
        ...(options.profile ? ['--import', PROFILER] : []),
        build ? options.against : options.bin,
      );
      this.#processes[morrow.name in this.#processes ? `${morrow.name} 2` : morrow.name] = morrow;
    }
    await this.start();
    if (!this.isJourney) return this.publish('job');
    await this.publish('job', { cancelOn: [{ event: 'refunded', match: 'data.id' }] }, true);
    const customers = Array.from({ length: CUSTOMERS }, (_, n) => customerOf({ id: `:${n}` })).map((subject) => {
      return { type: 'morrow.subject.updated', subject, data: { email: emailOf(subject), unsubscribed: false } };
    });
    while (customers.length > 0) await this.send(customers.splice(0, 500));
  }

  get pids() {
    return mapValues(this.#processes, ({ pid }) => pid);
  }

  /** Of a system in one process. */
  get url() {
    return this.#processes.morrow.url;
  }

  start() {
    return Promise.all(Object.values(this.#processes).map((morrow) => morrow.start()));
  }

  kill() {
    return Promise.all(Object.values(this.#processes).map((morrow) => morrow.kill()));
  }

  #urlOf(path) {
    const { morrow, [ownerOf(path)]: first, [`${ownerOf(path)} 2`]: second = first } = this.#processes;
    return (morrow ?? (this.#requests++ % 2 ? first : second)).url;
  }

  call(method, path, body) {
    return new Api(this.#urlOf(path), this.#key).ok(method, path, body);
  }

  publish(name, more, readsCustomer = false) {
    const body = { id: '{{ event.data.id }}', at: '{{ event.data.at }}', note: '{{ event.data.note }}' };
    const steps = [{ id: 'call', delay: { until: '{{ event.data.at }}' }, http: { url: this.receiverUrl, body } }];
    if (readsCustomer) [steps[0].if, body.email] = ['!subject.unsubscribed', '{{ subject.email }}'];
    return this.call('PUT', `/v1/workflows/${name}?publish=true`, { name, trigger: { event: name }, ...more, steps });
  }

  add(jobs) {
    return this.send(
      jobs.map((data) => ({
        id: keyOf(data),
        type: 'job',
        subject: this.isJourney ? customerOf(data) : undefined,
        data,
      })),
    );
  }

  /** Sends again after "too many requests", as a producer should. The time that this takes counts. */
  async send(events) {
    const headers = { authorization: `Bearer ${this.#key}`, 'content-type': 'application/json' };
    const options = { method: 'POST', headers, body: JSON.stringify(events), dispatcher: this.#agent };
    for (let refusals = 0; ; refusals++) {
      const { statusCode, body } = await request(`${this.#urlOf('/v1/events')}/v1/events`, options);
      const text = await body.text();
      if (statusCode === 202) return;
      if (statusCode !== 429 || refusals === MOST_REFUSALS) throw new Error(`POST /v1/events: ${statusCode} ${text}`);
      await sleep(100);
    }
  }

  /** How many runs the log shows as started. */
  async started(workflow) {
    return (await this.call('GET', `/v1/stats?bucket=day&workflow=${workflow}`)).started;
  }

  async hasStored(added) {
    return (await this.started('job')) >= added && this.isQuiet();
  }

  /** A run counts once the log shows it as completed. */
  async finished() {
    return (await this.call('GET', '/v1/stats?bucket=day&workflow=job')).runs.completed;
  }

  async #metrics() {
    const read = ({ url }) => new Api(url, this.#key).get('/metrics');
    return (await Promise.all(Object.values(this.#processes).map(read))).join('\n');
  }

  /** Whether every consumer has caught up and the outbox is empty. */
  async isQuiet() {
    const metrics = await this.#metrics();
    const readings = [...metrics.matchAll(/^morrow_(?:consumer_lag|outbox_age_seconds)\S* (\S+)$/gm)];
    return readings.length > 0 && readings.every(([, value]) => Number(value) === 0);
  }

  async compact() {
    if (this.databaseUrl) await sql(this.databaseUrl, 'vacuum full');
  }

  /** Tables and indexes, without the WAL. */
  async storedBytes() {
    if (!this.databaseUrl) return parseInt(execFileSync('du', ['-sb', '--exclude=pg_wal', join(this.folder, 'data')]));
    return Number((await sql(this.databaseUrl, 'select pg_database_size(current_database()) as bytes'))[0].bytes);
  }

  /** What it logged as a warning or worse. */
  complaints() {
    const lines = Object.values(this.#processes).flatMap((morrow) => (morrow.pid ? morrow.output.split('\n') : []));
    return lines.filter((line) => line && !/"level":("info"|30)/.test(line));
  }
}
