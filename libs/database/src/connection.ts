import pg, { type Pool, type PoolClient, type QueryResult, type QueryResultRow } from 'pg';
import { spoilsSession, TransientError } from './errors.js';
import { encodeParameters, type Statement } from './statement.js';

/**
 * Morrow's tables swing between empty and huge faster than statistics follow, and every query has an index, so scans
 * are ruled out. The rest is what the queries and the driver count on.
 */
export const SESSION_SETTINGS = `
  set enable_seqscan = off; set jit = off; set random_page_cost = 1.1;
  set default_transaction_isolation = 'read committed'; set timezone = 'UTC'; set datestyle = 'ISO';
  set extra_float_digits = 1; set standard_conforming_strings = on; set array_nulls = on`;

/** A cached plan suits the size that its tables had, and nothing but a late ANALYZE would replace it. */
const PLAN_LIFE_MS = 2000;
/** Longer than the statement timeout: it only catches a server that answers no new connection either. */
const SILENCE_MS = 75_000;

const plannedAt = new WeakMap<PoolClient, number>();

/** One pooled session, held for a statement or a transaction. Statements are pipelined and run in order. */
export class Connection {
  private spoiled = false;
  private corked = false;
  private readonly spoil = (): void => {
    this.spoiled = true;
  };

  private constructor(
    readonly client: PoolClient,
    private readonly timeoutMs: number | undefined,
  ) {
    client.on('error', this.spoil);
  }

  static async take(pool: Pool, kind: 'embedded' | 'postgres', patient = false): Promise<Connection> {
    const client = await pool.connect().catch((cause: NodeJS.ErrnoException) => {
      throw new TransientError(`Postgres cannot be reached: ${cause.message || cause.code}`, { cause });
    });
    const connection = new Connection(client, kind === 'embedded' || patient ? undefined : SILENCE_MS);
    const now = performance.now();
    if (now - (plannedAt.get(client) ?? -Infinity) > PLAN_LIFE_MS) {
      plannedAt.set(client, now);
      connection.run('discard plans').catch(connection.spoil);
    }
    return connection;
  }

  /**
   * The driver's own promises and timeouts are not used. Each makes a closure that V8 puts straight into the old heap,
   * where it keeps the statement's rows and values until a full collection.
   */
  run<Row>(statement: Statement | string, params: readonly unknown[] = []): Promise<Result<Row>> {
    return new Promise((resolve, reject) => {
      const { name, sql, elements }: Partial<Statement> =
        typeof statement === 'string' ? { sql: statement } : statement;
      const { stream } = this.client.connection;
      const silence = this.timeoutMs && setTimeout(() => stream.destroy(), this.timeoutMs);
      const callback = (error: Error | null, result: Result<Row> | Result<Row>[]): void => {
        clearTimeout(silence);
        if (!error) return resolve(Array.isArray(result) ? (result.at(-1) as Result<Row>) : result);
        if (spoilsSession(error)) this.spoil();
        reject(error);
      };
      this.cork();
      // Given as one object, these would be copied descriptor by descriptor, which takes longer than a small statement.
      this.client.query(Object.assign(new pg.Query(sql, encodeParameters(params, elements)), { name, callback }));
    });
  }

  release(): void {
    this.client.release(this.spoiled);
    if (!this.spoiled) this.client.off('error', this.spoil);
  }

  discard(): void {
    this.spoil();
  }

  /** The statements of one turn leave in one write. */
  private cork(): void {
    if (this.corked) return;
    const { stream } = this.client.connection;
    this.corked = true;
    stream.cork();
    process.nextTick(() => {
      this.corked = false;
      stream.uncork();
    });
  }
}

type Result<Row> = QueryResult<Row & QueryResultRow>;
