import type { Finding } from '@morrow/contracts';
import pg from 'pg';
import { DataSource, type EntityManager, type EntitySchema } from 'typeorm';
import { Clock, SERVER_TIME } from './clock.js';
import { Connection, SESSION_SETTINGS } from './connection.js';
import type { Engine } from './embedded/engine.js';
import { Maintenance } from './embedded/maintenance.js';
import { DatabaseRefusal, isTransient, TransientError } from './errors.js';
import { migrate } from './migrate.js';
import { migrations } from './migrations/index.js';
import type { ReadUnread } from './migrations/sql.migration.js';
import { Outages } from './outages.js';
import { OWN_SCHEMA } from './schemas.js';
import { checkServer } from './server/checks.js';
import { Claim, holdersWithout, type ClaimKind } from './server/claim.js';
import { Server } from './server/server.js';
import type { Session } from './server/session.js';
import { statement, type Statement } from './statement.js';
import { analyseOutgrown } from './statistics.js';
import { Transaction, type Queryable, type TransactionOptions, type Transactor, type Tx } from './transaction.js';

/** The first of `url`, `folder` and `memory` that is set says where the data lives. */
export interface DatabaseOptions {
  /** A Postgres server. TLS follows the URL's `sslmode`, as in libpq. */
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
  /** At the start: a setting of the server that puts data at risk, or a wait that may be long. */
  onFinding?: (finding: Finding) => void;
  /** For an upgrade that must take over what is unread in Kafka. */
  readUnread?: ReadUnread;
  /** Told how far an upgrade has got. */
  onProgress?: (progress: string) => void;
  /** Faults in the background, which no caller would hear of. */
  onError?: (error: unknown) => void;
}

const TICK_MS = 5000;
const STATISTICS_TICK_MS = 1000;
const DOUBT_TICK_MS = 200;
const CLOCK_DOUBT_MS = 2;
const READ_CLOCK = statement('database.clock', SERVER_TIME);

const types = new pg.TypeOverrides();
const INT8_ARRAY: number = 1016;
const FLOAT8_ARRAY: number = 1022;
types.setTypeParser(pg.types.builtins.INT8, Number);
types.setTypeParser(INT8_ARRAY, pg.types.getTypeParser(FLOAT8_ARRAY) as (text: string) => unknown);

/** Postgres, on a server or embedded. Embedded has one connection: inside a transaction, use only its `tx`. */
export class Database implements Transactor {
  readonly kind: 'embedded' | 'postgres';
  private dataSource!: DataSource;
  private pool!: pg.Pool;
  private claim?: Claim;
  private engine?: Engine;
  private clock?: Clock;
  private readonly outages: Outages;
  private closing?: Promise<void>;
  private readonly closers: (() => Promise<unknown>)[] = [];
  private readonly onError: (error: unknown) => void;

  private constructor(private readonly options: DatabaseOptions) {
    this.kind = options.url === undefined ? 'embedded' : 'postgres';
    this.outages = new Outages(this, this.kind);
    this.onError = options.onError ?? ((error) => process.emitWarning(String(error)));
  }

  /** Connects and migrates. Throws `DatabaseRefusal` when the database is not this process's to use. */
  static async open(options: DatabaseOptions): Promise<Database> {
    const database = new Database(options);
    try {
      await (options.url === undefined ? database.openEmbedded() : database.openServer(options.url));
      await migrate(database, {
        readUnread: options.readUnread,
        onWait: (detail) => options.onFinding?.({ check: 'Postgres tables', status: 'warning', detail }),
        onProgress: (progress) => options.onProgress?.(progress),
      });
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

  /** As `now`, but never behind, even by the rounding: for an instant that a wait will count from. */
  nowAtMost(): number {
    return Math.max(this.now() + 1, this.clock?.nowAtMost() ?? 0);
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

  /** Lets others find out whether all serving processes agree on a number. */
  async declare(number: number): Promise<void> {
    await this.claim?.declare(number);
  }

  /** The serving processes that have declared another number, or none. Embedded, there are no others. */
  async processesWithout(db: Queryable, number: number): Promise<string[]> {
    if (this.kind === 'embedded') return [];
    return (await db.query<{ process: string }>(holdersWithout(number))).map(({ process }) => process);
  }

  /** Why the database cannot take writes now, if it cannot. Anyone may be shown the reason. */
  async outage(): Promise<string | undefined> {
    if (this.closing) return 'The database is closed';
    return this.engine?.outage() ?? this.outages.current();
  }

  async answers(): Promise<boolean> {
    return (await this.outage()) === undefined;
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
    this.claim?.demand();
    return Connection.take(this.pool, this.kind, patient);
  }

  private async openServer(url: string): Promise<void> {
    const { claim, onClaimLost = this.onError, onFinding, poolSize = 16 } = this.options;
    const server = new Server(url, this.onError);
    this.closers.push(() => Promise.resolve(server.close()));
    const { needs, risks } = await checkServer(server, poolSize);
    const unmet = needs.filter(({ status }) => status === 'failed');
    if (unmet.length > 0) throw new DatabaseRefusal(unmet.map(({ detail }) => detail).join('\n'));
    for (const risk of risks) if (risk.status !== 'ok') onFinding?.(risk);
    if (claim) {
      const taken = (this.claim = await Claim.take(server, claim, onClaimLost));
      this.closers.push(() => taken.release());
    }
    const config = {
      Client: server.pooled(),
      max: poolSize,
      connectionTimeoutMillis: 10_000,
      idleTimeoutMillis: 300_000,
    };
    await this.openPool(config, async (session) => {
      await server.prepare(session as Session);
      await this.claim?.admit(session as Session);
    });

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
    const engine = (this.engine = await (folder === undefined ? openMemory() : openFolder(folder, this.onError)));
    this.closers.push(() => engine.close());
    await this.openPool({ user: 'postgres', ssl: false, max: 1, idleTimeoutMillis: 0, stream: engine.connect });
    const maintenance = new Maintenance(this);
    this.repeat(() => maintenance.runOnce());
  }

  private async openPool(config: pg.PoolConfig, prepare?: (client: pg.Client) => Promise<void>): Promise<void> {
    const onConnect = async (client: pg.Client): Promise<void> => {
      // A lost connection also fails the call under way.
      client.on('error', () => undefined);
      client.connection.on('errorMessage', this.outages.hear);
      await prepare?.(client);
      await client.query(SESSION_SETTINGS);
    };
    this.dataSource = new DataSource({
      type: 'postgres',
      driver: pg,
      schema: OWN_SCHEMA,
      entities: [...(this.options.entities ?? [])],
      migrations,
      installExtensions: false,
      // The pool replaces an idle connection that died, and the next query reports an outage.
      poolErrorHandler: () => undefined,
      extra: { ...config, types, pipeline: true, onConnect },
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
