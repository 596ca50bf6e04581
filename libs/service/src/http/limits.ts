import { Injectable } from '@nestjs/common';
import { foldAllTallies, foldTallies, PRESENT, readCounts } from '@morrow/catalog';
import { Database, statement, type Queryable, type Tx } from '@morrow/database';
import type { Workspace } from '@morrow/engine';
import { Bus } from '@morrow/messaging';
import { Problem } from './problem.js';

/** A workspace that has been quiet may send this long's worth of events at once. */
const BURST_MS = 1000;
const COUNT_TRUSTED_MS = 500;

/** One row for all replicas. A request of any size is taken while the workspace owes nothing, and then paid for in time. */
const CHARGE = statement(
  'limits.charge',
  `with charged as (
     insert into catalog.rates as old values ($1, $2::float8 + $3::float8)
     on conflict (workspace) do update set paid_at = greatest(old.paid_at, $2) + $3 where $4 or old.paid_at < $2 + ${BURST_MS}
     returning paid_at)
   select exists (select from charged) as taken,
     coalesce((select paid_at from charged), (select paid_at from catalog.rates where workspace = $1), 0) - $2 - ${BURST_MS} as "waitMs"`,
);

interface RunCount {
  runs: number;
  at: number;
}

/** The limits that the root key has given workspaces. */
@Injectable()
export class Limits {
  private readonly counts = new Map<string, RunCount>();
  private readonly counting = new Map<string, Promise<RunCount>>();

  constructor(
    private readonly database: Database,
    private readonly bus: Bus,
  ) {}

  /** Refuses events that come too fast. */
  async demandRate(workspace: Workspace, events: number): Promise<void> {
    const { taken, waitMs } = await this.charge(this.database, workspace, events, false);
    if (taken) return;
    const detail = `The workspace may send ${workspace.limits?.eventsPerSecond} events a second.`;
    throw new Problem(429, 'rate_limited', detail).retryIn(waitMs);
  }

  /** For events that cannot be refused. Gives the instant until which the workspace's next must wait. */
  async pace(tx: Queryable, workspace: Workspace, events: number): Promise<number> {
    return this.database.now() + (await this.charge(tx, workspace, events, true)).waitMs;
  }

  /**
   * The refusal, if the workspace has all the runs that it may. Otherwise these count until the next reading. A caller
   * with a transaction must give it: waiting for a second connection while it holds one could use up the pool.
   */
  async objectToRuns({ name, limits }: Workspace, runs: number, tx?: Tx): Promise<Problem | undefined> {
    if (limits?.waitingRuns === undefined || runs === 0) return undefined;
    const last = this.counts.get(name);
    const isFresh = last && performance.now() - last.at < COUNT_TRUSTED_MS;
    const known = isFresh ? last : await (tx ? this.countRuns(name, tx) : this.countOnce(name));
    if (known.runs >= limits.waitingRuns) {
      return new Problem(429, 'too_many_runs', `The workspace may have ${limits.waitingRuns} runs waiting.`);
    }
    known.runs += runs;
    tx?.afterFailure(() => (known.runs -= runs));
    return undefined;
  }

  private async charge(
    db: Queryable,
    { name, limits }: Workspace,
    events: number,
    isForced: boolean,
  ): Promise<{ taken: boolean; waitMs: number }> {
    const rate = limits?.eventsPerSecond;
    const params = rate && [name, this.database.now(), (events * 1000) / rate, isForced];
    const [row] = params ? await db.query<{ taken: boolean; waitMs: number }>(CHARGE, params) : [];
    return row ?? { taken: true, waitMs: 0 };
  }

  private countOnce(workspace: string): Promise<RunCount> {
    const count =
      this.counting.get(workspace) ?? this.countRuns(workspace).finally(() => this.counting.delete(workspace));
    this.counting.set(workspace, count);
    return count;
  }

  /** Each event in the backlog is taken to start one. */
  private async countRuns(workspace: string, tx?: Tx): Promise<RunCount> {
    let runs = this.bus.backlogOf('triggers', workspace).count;
    if (tx) while (await foldTallies(tx));
    else await foldAllTallies(this.database);
    for (const { metric, count } of await readCounts(tx ?? this.database, PRESENT, workspace)) {
      if (metric === 'waiting' || metric === 'running') runs += count;
    }
    const count = { runs, at: performance.now() };
    this.counts.set(workspace, count);
    return count;
  }
}
