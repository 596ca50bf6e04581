import type { DataSource, EntityManager, QueryRunner } from 'typeorm';
import type { Connection } from './connection.js';
import { isTransient, TransientError } from './errors.js';
import type { Statement } from './statement.js';

export interface Queryable {
  /** `bigint` columns come back as numbers. */
  query<Row>(statement: Statement | string, params?: readonly unknown[]): Promise<Row[]>;
}

/** Sends rows, if there are any, as one array for each column. */
export function writeRows(
  db: Queryable,
  sql: Statement,
  rows: readonly (readonly unknown[])[],
  ...more: unknown[]
): Promise<unknown> | undefined {
  const columns = rows[0]?.map((_, column) => rows.map((row) => row[column]));
  return columns && db.query(sql, [...columns, ...more]);
}

/** A statement that fails takes the transaction with it, even if its error is caught. */
export interface Tx extends Queryable {
  readonly manager: EntityManager;
  /** Runs once the work is done. Its statements travel with the COMMIT, so it must issue them before any `await`. */
  beforeCommit(last: () => Promise<unknown>): void;
  afterCommit(listener: () => void): void;
  /** `inDoubt`: the COMMIT was sent and no answer came, so it may have succeeded. */
  afterFailure(listener: (inDoubt: boolean) => void): void;
}

export interface TransactionOptions {
  /** Every statement finds its rows by key, so one plan serves all parameters and planning can be skipped. */
  keyed?: boolean;
  /** Lifts the timeouts, for migrations, export and import. */
  patient?: boolean;
}

export interface Transactor extends Queryable {
  transaction<T>(work: (tx: Tx) => Promise<T>, options?: TransactionOptions): Promise<T>;
}

const KEYED = '; set local plan_cache_mode = force_generic_plan';
const PATIENT =
  '; set local statement_timeout = 0; set local idle_in_transaction_session_timeout = 0; set local enable_seqscan = on';

export class Transaction implements Tx {
  private readonly lastSteps: (() => Promise<unknown>)[] = [];
  private readonly commitListeners: (() => void)[] = [];
  private readonly failureListeners: ((inDoubt: boolean) => void)[] = [];
  private runner?: QueryRunner;
  private firstFault?: Error;
  private inDoubt = false;
  private ended = false;

  constructor(
    private readonly connection: Connection,
    private readonly dataSource: DataSource,
    private readonly onError: (error: unknown) => void,
  ) {}

  /** TypeORM is handed the session as one that is already in a transaction, so that it neither begins nor commits. */
  get manager(): EntityManager {
    this.runner ??= Object.assign(this.dataSource.createQueryRunner(), {
      databaseConnection: this.connection.client,
      isTransactionActive: true,
      transactionDepth: 1,
      isReleased: this.ended,
    });
    return this.runner.manager;
  }

  async query<Row>(statement: Statement | string, params?: readonly unknown[]): Promise<Row[]> {
    if (this.ended) throw new Error('The transaction has ended.');
    try {
      return (await this.connection.run<Row>(statement, params)).rows;
    } catch (error) {
      this.firstFault ??= error as Error;
      throw error;
    }
  }

  beforeCommit(last: () => Promise<unknown>): void {
    this.lastSteps.push(last);
  }

  afterCommit(listener: () => void): void {
    this.commitListeners.push(listener);
  }

  afterFailure(listener: (inDoubt: boolean) => void): void {
    this.failureListeners.push(listener);
  }

  async run<T>(work: (tx: Tx) => Promise<T>, { keyed, patient }: TransactionOptions): Promise<T> {
    let result: T;
    try {
      // Not awaited, so that it shares a round trip with the first statement. A failure is kept in `firstFault`.
      this.query(`begin${keyed ? KEYED : ''}${patient ? PATIENT : ''}`).catch(() => undefined);
      result = await work(this);
      await this.commit();
    } catch (error) {
      const fault = await this.rollBack(error);
      this.connection.release();
      this.notify(this.failureListeners);
      throw fault;
    }
    this.connection.release();
    this.notify(this.commitListeners);
    return result;
  }

  private async commit(): Promise<void> {
    const steps: Promise<unknown>[] = [];
    for (const last of this.lastSteps.splice(0)) {
      const step = last();
      // A later step may throw before this one is awaited.
      step.catch(() => undefined);
      steps.push(step);
    }
    this.end();
    this.inDoubt = true;
    const { command } = await this.connection.run('commit');
    if (command === 'COMMIT') {
      await Promise.all(steps);
      return;
    }
    this.inDoubt = false;
    await Promise.all(steps);
    throw this.firstFault ?? new Error('A statement failed, so the transaction was rolled back.');
  }

  /** Returns the error to report: a passing fault wins over whatever the work made of it. */
  private async rollBack(error: unknown): Promise<unknown> {
    this.end();
    try {
      await this.connection.run('rollback');
    } catch {
      this.connection.discard();
      return isTransient(error) ? error : new TransientError('The connection to Postgres was lost.', { cause: error });
    }
    return isTransient(this.firstFault) ? this.firstFault : error;
  }

  private end(): void {
    this.ended = true;
    void this.runner?.release();
  }

  /** The outcome is settled, so a listener's fault must not pass for the transaction's. */
  private notify(listeners: ((inDoubt: boolean) => void)[]): void {
    for (const listener of listeners.splice(0)) {
      try {
        listener(this.inDoubt);
      } catch (error) {
        this.onError(error);
      }
    }
  }
}
