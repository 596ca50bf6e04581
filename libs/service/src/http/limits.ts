import { Injectable } from '@nestjs/common';
import { foldAllTallies, PRESENT, readCounts } from '@morrow/catalog';
import { Database, statement, type Queryable } from '@morrow/database';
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

/** The limits that the root key has given workspaces. */
@Injectable()
export class Limits {
  private readonly waiting = new Map<string, { count: Promise<number>; at: number; admitted: number }>();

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

  /** The refusal, if the workspace has all the runs that it may. Otherwise these count until the next reading. */
  async objectToRuns({ name, limits }: Workspace, runs: number): Promise<Problem | undefined> {
    if (limits?.waitingRuns === undefined || runs === 0) return undefined;
    let known = this.waiting.get(name);
    if (!known || performance.now() - known.at > COUNT_TRUSTED_MS) {
      this.waiting.set(name, (known = { count: this.countRuns(name), at: performance.now(), admitted: 0 }));
    }
    if ((await known.count) + known.admitted >= limits.waitingRuns) {
      return new Problem(429, 'too_many_runs', `The workspace may have ${limits.waitingRuns} runs waiting.`);
    }
    known.admitted += runs;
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

  /** Each event in the backlog is taken to start one. */
  private async countRuns(workspace: string): Promise<number> {
    const backlog = this.bus.backlogOf('triggers', workspace).count;
    await foldAllTallies(this.database);
    const sums = await readCounts(this.database, PRESENT, workspace);
    return sums.reduce(
      (sum, { metric, count }) => (metric === 'waiting' || metric === 'running' ? sum + count : sum),
      backlog,
    );
  }
}
