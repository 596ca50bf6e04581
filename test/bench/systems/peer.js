import pg from 'pg';
import { startChild } from '../rig/child.js';

/**
 * A system that is not Morrow. Its module exports `work`, which runs in a process of its own, and may export
 * `produce`, which runs here as Morrow's producer does, and `UNFINISHED`, a query that counts the jobs left.
 */
export class PeerSystem {
  async open({ name, databaseUrl, redis, receiverUrl, options, onClose }) {
    const config = { databaseUrl, redis: redis?.address, receiverUrl, isJourney: options.work === 'journey' };
    const worker = await startChild(new URL('peer.process.js', import.meta.url), [name]);
    onClose(worker.stop);
    await worker.call('start', config);
    this.pids = { [name]: worker.pid };
    this.peer = await import(`./${name}.peer.js`);
    this.producer = (await this.peer.produce?.(config)) ?? { add: (jobs) => worker.call('add', jobs) };
    onClose(() => this.producer.close?.());
    this.client = new pg.Client(databaseUrl);
    await this.client.connect();
    onClose(() => this.client.end());
  }

  add(jobs) {
    return this.producer.add(jobs);
  }

  /** An accepted job is a stored one. Fresh statistics spare the planner the minute until autovacuum's. */
  async hasStored() {
    if (this.peer.TABLE) await this.client.query(`analyze ${this.peer.TABLE}`);
    return true;
  }

  async finished(added) {
    if (this.producer.unfinished) return added - (await this.producer.unfinished());
    return added - Number((await this.client.query(this.peer.UNFINISHED)).rows[0].count);
  }

  isQuiet() {
    return true;
  }

  complaints() {
    return [];
  }
}
