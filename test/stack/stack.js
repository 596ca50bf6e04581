import { randomBytes } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { Api } from './api.js';
import { copyEmptyDatabase } from './empty-database.js';
import { morrowProcess } from './morrow.js';
import { LOOPBACK } from './ports.js';
import { startProxy } from './proxy.js';
import { SERVICES } from './routes.js';
import { temporaryFolder } from './server-process.js';
import { freshDatabase, freshTopics, sharedServers } from './servers.js';

/** A whole Morrow with its own data, behind one address. */
class Stack {
  folder = temporaryFolder('stack');
  /** ServerProcesses, each of which can be killed, paused and started again. */
  processes = [];
  #prepare;
  #cleanUps = [() => rmSync(this.folder, { recursive: true, force: true })];

  async open({ mode = 'embedded', servers, env, replicas = 1, layout, port, prepare }) {
    this.#prepare = prepare;
    this.env = {
      MORROW_API_KEY: randomBytes(16).toString('hex'),
      MORROW_ENCRYPTION_KEY: randomBytes(16).toString('hex'),
      MORROW_DATA: join(this.folder, 'data'),
      MORROW_EGRESS_ALLOW: LOOPBACK,
      ...(mode !== 'embedded' && (await this.#database(servers ?? sharedServers()))),
      ...(mode === 'cluster' && this.#topics(servers ?? sharedServers())),
      ...env,
    };
    this.key = this.env.MORROW_API_KEY;
    if (mode === 'embedded' && !Object.hasOwn(env ?? {}, 'MORROW_DATA')) await copyEmptyDatabase(this.env.MORROW_DATA);
    const groups = mode === 'cluster' ? (layout ?? SERVICES.map((service) => [service])) : [undefined];
    for (const services of groups) {
      for (let replica = 0; replica < replicas; replica++) await this.#plan(services);
    }
    await this.start();
    this.url = mode === 'cluster' ? await this.addProxy({ port }) : this.processes[0].url;
    this.api = new Api(this.url, this.key);
  }

  async #database({ postgres }) {
    const { url, drop } = await freshDatabase(postgres);
    if (!postgres.stop) this.#cleanUps.push(drop);
    return { DATABASE_URL: url };
  }

  #topics({ kafka }) {
    const { prefix, drop } = freshTopics(kafka);
    if (!kafka.stop) this.#cleanUps.push(drop);
    return { KAFKA_BROKERS: kafka.brokers, MORROW_TOPIC_PREFIX: prefix };
  }

  async #plan(services) {
    const morrow = await morrowProcess({ folder: this.folder, env: this.env, services });
    await this.#prepare?.(morrow);
    this.processes.push(morrow);
    return morrow;
  }

  /** One more proxy before the processes, with the options of `startProxy`. Resolves with its address. */
  async addProxy(options) {
    const portsOf = (service) => this.of(service).flatMap(({ running, port }) => (running ? [port] : []));
    const { url, close } = await startProxy(portsOf, options);
    this.#cleanUps.push(close);
    return url;
  }

  /** Starts one more process. */
  async add(services) {
    return (await this.#plan(services)).start();
  }

  /** The processes that run a service. */
  of(service) {
    return this.processes.filter(({ services }) => services?.includes(service) ?? true);
  }

  /** Starts the processes that are not running. */
  start() {
    return Promise.all(this.processes.filter(({ running }) => !running).map((morrow) => morrow.start()));
  }

  /** Ends every process and keeps the data. Resolves with their exit codes. */
  kill(signal) {
    return Promise.all(this.processes.map((morrow) => morrow.kill(signal)));
  }

  /** Ends every process and removes the data, except from servers of the caller's own, which may be down. */
  async stop() {
    await this.kill();
    for (const cleanUp of this.#cleanUps.splice(0).reverse()) await cleanUp();
  }
}

/**
 * @param {object} [options]
 * @param {'embedded' | 'postgres' | 'cluster'} [options.mode]
 * @param {object} [options.servers] From `startServers()`; by default the shared ones.
 * @param {Record<string, string | undefined>} [options.env] Settings for every process.
 * @param {string[][]} [options.layout] The services of each process of a cluster; by default one each.
 * @param {number} [options.replicas] How many of each of those processes.
 * @param {number} [options.port] The port of a cluster's proxy; by default a free one.
 * @param {(morrow: object) => unknown} [options.prepare] May change the `args` and `options` of each process.
 */
export async function startStack(options = {}) {
  const stack = new Stack();
  try {
    await stack.open(options);
  } catch (error) {
    await stack.stop();
    throw error;
  }
  return stack;
}
