import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { Agent, request } from 'undici';
import { sql, until } from '../../stack/index.js';
import { inBatches, Rig } from '../rig/rig.js';
import { describe } from '../systems/catalogue.js';

const PROBE_EVERY_MS = 100;

/** One workspace, as its users reach it. */
class Tenant {
  refusals = 0;
  #agent = new Agent();

  constructor(url, key) {
    Object.assign(this, { url, key });
  }

  /** Sends again after "too many requests", and counts those. */
  async call(method, path, content) {
    const headers = { authorization: `Bearer ${this.key}`, 'content-type': 'application/json' };
    for (; ; this.refusals++, await sleep(100)) {
      const options = { method, headers, body: JSON.stringify(content), dispatcher: this.#agent };
      const { statusCode, body } = await request(this.url + path, options);
      const text = await body.text();
      if (statusCode < 300) return text && JSON.parse(text);
      if (statusCode !== 429) throw new Error(`${method} ${path}: ${statusCode} ${text}`);
    }
  }

  publish(name, steps, more) {
    return this.call('PUT', `/v1/workflows/${name}?publish=true`, { name, trigger: { event: name }, ...more, steps });
  }

  send(count, eventOf) {
    return inBatches(count, (first, size) =>
      this.call(
        'POST',
        '/v1/events',
        Array.from({ length: size }, (_, n) => eventOf(first + n)),
      ),
    );
  }

  /** Resolves once the statistics meet a condition. */
  until(what, holds) {
    const patience = { timeoutMs: 900_000, everyMs: 200 };
    return until(what, async () => holds(await this.call('GET', '/v1/stats?bucket=day')), patience);
  }

  close() {
    return this.#agent.destroy();
  }
}

/** A Morrow on empty storage with the workspaces A and B, and a receiver that both call. */
export class Installation {
  constructor(name, context, receiver) {
    this.rig = new Rig(describe(name), context);
    this.receiver = receiver;
  }

  async open() {
    await this.rig.open();
    const { system } = this.rig;
    const tenant = async (name) => new Tenant(system.url, (await system.call('POST', '/v1/workspaces', { name })).key);
    [this.a, this.b] = [await tenant('a'), await tenant('b')];
    this.receiver.hits.length = 0;
  }

  async close() {
    await Promise.all([this.a?.close(), this.b?.close()]);
    await this.rig.close();
  }

  /** A step that calls the receiver. */
  hook(path, more, body = { at: '{{ event.data.at }}' }) {
    return { id: 'call', http: { url: `${this.receiver.url}/${path}`, body }, ...more };
  }

  /** The most resident memory that Morrow has had. */
  get peakMb() {
    return Math.round(
      /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${this.rig.system.pids.morrow}/status`, 'utf8'))[1] / 1024,
    );
  }

  async storedMb() {
    return Math.round(
      (await sql(this.rig.system.databaseUrl, 'select pg_database_size(current_database())'))[0].pg_database_size / 1e6,
    );
  }

  /** The CPU of Morrow and Postgres in milliseconds, and the WAL in kB, for each of `count` things that `work` does. */
  async cost(count, work) {
    await this.rig.untilQuiet();
    const before = await this.rig.usage();
    await work();
    await this.rig.untilQuiet();
    const { cpuUs, walBytes } = await this.rig.costSince(before, count);
    return { ms: ((cpuUs.morrow + cpuUs.postgres) / 1000).toFixed(2), kB: (walBytes / 1000).toFixed(1) };
  }

  /**
   * While `work` runs, a tenant sends events that call at once, wait a second, and wait a second listening for a cancel.
   * Gives the worst lateness of each kind, counted from before the request.
   */
  async probe(tenant, work) {
    const delay = { until: '{{ event.data.at }}' };
    await tenant.publish('now', [this.hook('now')]);
    await tenant.publish('wait', [this.hook('wait', { delay })]);
    await tenant.publish('listen', [this.hook('listen', { delay })], {
      cancelOn: [{ event: 'undo', match: 'subject' }],
    });
    const send = (n) => {
      const event = (type, ms) => ({ type, subject: `probe-${n}`, data: { at: new Date(Date.now() + ms) } });
      return tenant.call('POST', '/v1/events', [event('now', 0), event('wait', 1000), event('listen', 1000)]);
    };
    await send(-1);
    await this.receiver.untilHits('/listen');
    this.receiver.hits.length = 0;
    const sends = [];
    const timer = setInterval(() => sends.push(send(sends.length)), PROBE_EVERY_MS);
    const beganAt = performance.now();
    await work().finally(() => clearInterval(timer));
    const seconds = ((performance.now() - beganAt) / 1000).toFixed(1);
    await Promise.all(sends);
    const worst = async (kind) => {
      const hits = await this.receiver.untilHits(`/${kind}`, sends.length);
      return Math.max(...hits.map(({ at, body }) => at - Date.parse(body.at)));
    };
    return { seconds, now: await worst('now'), wait: await worst('wait'), listen: await worst('listen') };
  }
}
