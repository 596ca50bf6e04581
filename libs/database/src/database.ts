import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { DataSource, type EntityManager, type EntitySchema } from 'typeorm';
import { Claim, type ClaimKind } from './claim.js';
import { Clock } from './clock.js';
import { Connection } from './connection.js';
import { Maintenance } from './embedded/maintenance.js';
import { isTransient, TransientError } from './errors.js';
import { migrate, OWN_SCHEMA } from './migrate.js';
import { migrations } from './migrations/index.js';
import { statement, type Statement } from './statement.js';
import { analyseOutgrown } from './statistics.js';
import { Transaction, type Queryable, type TransactionOptions, type Tx } from './transaction.js';

/** The first of `url`, `folder` and `memory` that is set says where the data lives. */
export interface DatabaseOptions {
  /** A Postgres server. TLS follows the URL's `sslmode`. */
  url?: string;
  /** The data folder of the embedded database. Only one process can have it open. */
  folder?: string;
  /** An embedded database that ends with the process, for tests. */
  memory?: boolean;
  entities?: readonly EntitySchema[];
  poolSize?: number;
  /** With `url`: which other serving processes this one tolerates. Tools that only visit leave it out. */
  claim?: ClaimKind;
  /** A rival took the database during an outage. Every query fails from then on, and the process should stop. */
  onClaimLost?: (error: Error) => void;
  /** Faults in the background, which no caller would hear of. */
  onError?: (error: unknown) => void;
}

const TICK_MS = 5000;
const STATISTICS_TICK_MS = 1000;
const DOUBT_TICK_MS = 200;
const CLOCK_DOUBT_MS = 2;
const ANSWER_MS = 3000;
const READ_CLOCK = statement('database.clock', `select extract(epoch from clock_timestamp())::float8 * 1000 as now`);

const types = new pg.TypeOverrides();
const INT8_ARRAY: number = 1016;
const FLOAT8_ARRAY: number = 1022;
types.setTypeParser(pg.types.builtins.INT8, Number);
types.setTypeParser(INT8_ARRAY, pg.types.getTypeParser(FLOAT8_ARRAY) as (text: string) => unknown);

/** Postgres, on a server or embedded. Embedded has one connection: inside a transaction, use only its `tx`. */
export class Database implements Queryable {
  readonly kind: 'embedded' | 'postgres';
  private dataSource!: DataSource;
  private pool!: pg.Pool;
  private claim?: Claim;
  private clock?: Clock;
  private closing?: Promise<void>;
  private readonly closers: (() => Promise<unknown>)[] = [];
  private readonly onError: (error: unknown) => void;

  private constructor(private readonly options: DatabaseOptions) {
    this.kind = options.url === undefined ? 'embedded' : 'postgres';
    this.onError = options.onError ?? ((error) => process.emitWarning(String(error)));
  }

  /** Connects and migrates. Throws `DatabaseRefusal` when the database is not this process's to use. */
  static async open(options: DatabaseOptions): Promise<Database> {
    const database = new Database(options);
    try {
      await (options.url === undefined ? database.openEmbedded() : database.openServer(options.url));
      await database.transaction(migrate, { patient: true });
      return database;
    } catch (error) {
      await database.close();
      throw error;
    }
  }

  /** For TypeORM reads outside a transaction. */
  get manager(): EntityManager {
    return this.dataSource.manager;
  }

  /** Whole epoch milliseconds by the database's clock, and never ahead of it. */
  now(): number {
    return this.clock?.now() ?? Date.now();
  }

  /** As `now`, but never a millisecond behind: for an instant that a wait will count from. */
  nowAtMost(): number {
    return this.clock?.nowAtMost() ?? Date.now();
  }

  async query<Row>(statement: Statement | string, params?: readonly unknown[]): Promise<Row[]> {
    const connection = await this.connect();
    try {
      return (await connection.run<Row>(statement, params)).rows;
    } finally {
      connection.release();
    }
  }

  async transaction<T>(work: (tx: Tx) => Promise<T>, options: TransactionOptions = {}): Promise<T> {
    const connection = await this.connect(options.patient);
    return new Transaction(connection, this.dataSource, this.onError).run(work, options);
  }

  /** Whether the database answers now. The embedded one is part of this process, so it has no outages. */
  async answers(): Promise<boolean> {
    if (this.kind === 'embedded') return this.closing === undefined;
    const answer = this.query('select 1').then(
      () => true,
      () => false,
    );
    return Promise.race([answer, sleep(ANSWER_MS, false, { ref: false })]);
  }

  /** Waits for the transactions that are under way. */
  close(): Promise<void> {
    this.closing ??= (async () => {
      for (const close of this.closers.toReversed()) await close();
    })();
    return this.closing;
  }

  private connect(patient?: boolean): Promise<Connection> {
    if (this.closing) throw new TransientError('The database is closed.');
    if (this.claim?.kind === 'sole' && !this.claim.held) {
      throw new TransientError('Postgres cannot be used until this process has its lock on the database again.');
    }
    return Connection.take(this.pool, this.kind, patient);
  }

  private async openServer(url: string): Promise<void> {
    const { claim, onClaimLost = this.onError, poolSize = 16 } = this.options;
    const config: pg.PoolConfig = {
      // Left to itself, `pg` gives the values of `sslmode` other meanings than Postgres documents.
      connectionString: /[?&]sslmode=/.test(url) ? `${url}&uselibpqcompat=true` : url,
      application_name: 'morrow',
      connectionTimeoutMillis: 10_000,
      keepAlive: true,
      keepAliveInitialDelayMillis: 10_000,
    };
    if (claim) {
      const taken = (this.claim = await Claim.take(config, claim, onClaimLost));
      this.closers.push(() => taken.release());
    }
    await this.openPool({ ...config, max: poolSize, idleTimeoutMillis: 300_000 });

    const clock = new Clock(async () => (await this.query<{ now: number }>(READ_CLOCK))[0]?.now ?? NaN);
    // The first readings also pay for preparing the session, which makes them lag.
    for (let reading = 0; reading < 3; reading++) await clock.adjust();
    this.clock = clock;
    this.repeat(() => clock.adjust());
    // A busy process reads its answers late, so it asks until one comes promptly. The other loop reports an outage.
    this.repeat(
      async () => void (clock.doubtMs > CLOCK_DOUBT_MS && (await clock.adjust().catch(() => undefined))),
      DOUBT_TICK_MS,
    );
    // An outage is reported by the clock, which fails too.
    const unlessOutage = (error: unknown): void => void (isTransient(error) || this.onError(error));
    if (claim) this.repeat(() => analyseOutgrown(this).catch(unlessOutage), STATISTICS_TICK_MS);
  }

  private async openEmbedded(): Promise<void> {
    const { folder, memory } = this.options;
    if (folder === undefined && !memory) throw new Error('A database needs a url, a folder or memory.');
    // Loaded on demand, so that a process with a server never pays for it.
    const { openFolder, openMemory } = await import('./embedded/engine.js');
    const engine = await (folder === undefined ? openMemory() : openFolder(folder));
    this.closers.push(() => engine.close());
    await this.openPool({ user: 'postgres', ssl: false, max: 1, idleTimeoutMillis: 0, stream: engine.connect });
    const maintenance = new Maintenance(this);
    this.repeat(() => maintenance.runOnce());
  }

  private async openPool(config: pg.PoolConfig): Promise<void> {
    this.dataSource = new DataSource({
      type: 'postgres',
      driver: pg,
      schema: OWN_SCHEMA,
      entities: [...(this.options.entities ?? [])],
      migrations,
      installExtensions: false,
      // The pool replaces an idle connection that died, and the next query reports an outage.
      poolErrorHandler: () => undefined,
      extra: { ...config, types, pipeline: true },
    });
    await this.dataSource.initialize();
    this.pool = (this.dataSource.driver as unknown as { master: pg.Pool }).master;
    this.closers.push(() => this.dataSource.destroy());
  }

  private repeat(work: () => Promise<void>, everyMs = TICK_MS): void {
    let running = false;
    const timer = setInterval(() => {
      if (running) return;
      running = true;
      work()
        .catch((error: unknown) => this.closing ?? this.onError(error))
        .finally(() => (running = false));
    }, everyMs).unref();
    this.closers.push(() => Promise.resolve(clearInterval(timer)));
  }
}
