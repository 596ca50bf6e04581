import { Injectable } from '@nestjs/common';
import { Catalog } from '@morrow/catalog';
import type { Attempt } from '@morrow/contracts';
import { Database, type Tx } from '@morrow/database';
import { isSwitchedOn, type WithheldCode } from '@morrow/engine';
import type { Instant } from '@morrow/time';
import { withheld } from '../attempts/attempt.js';
import type { StoredSwitches } from '../attempts/queue.store.js';
import { Settlement } from '../attempts/settlement.js';
import { Signals } from '../attempts/signals.js';
import { PAGE } from './page.js';
import { listQueues, listSwitches, takeExpired, takeSwitched, takeWithdrawn, type QueuedRow } from './sweep.store.js';

const PAUSE_MS = 1000;
/** A withdrawal is dated before its commit, and its attempt may have been in memory at the time. */
const LOOK_BACK_MS = 30_000;

/**
 * Tends the queues in the database. It finds those that other executors have left, and answers the attempts that will
 * never begin without making them wait for their turn. Only promptness depends on that: each is checked as it begins.
 */
@Injectable()
export class QueueSweep {
  private afterQueue = '';
  private withdrawnSince: Instant = 0;
  /** When the walk through the withdrawals that is under way began. */
  private walkBeganAt?: Instant;

  constructor(
    private readonly database: Database,
    private readonly catalog: Catalog,
    private readonly signals: Signals,
    private readonly settlement: Settlement,
  ) {}

  async runOnce(): Promise<number> {
    const now = this.database.now();
    const { queueNames, throttled } = await listQueues(this.database, this.afterQueue);
    const anyQueued = throttled || queueNames.length > 0 || this.afterQueue !== '';
    this.afterQueue = queueNames[PAGE.rows - 1] ?? '';
    this.signals.emit('queued', queueNames);

    if (!anyQueued) {
      this.withdrawnSince = now - LOOK_BACK_MS;
      return PAUSE_MS;
    }
    const withdrawn = await this.withholdWithdrawn(now);
    const off = await this.withhold('not_live', (tx) => this.takeSwitchedOff(tx));
    const expired = await this.withhold('expired', (tx) => takeExpired(tx, now));
    return withdrawn.length + off.length + expired.length > 0 ? 0 : PAUSE_MS;
  }

  /** Each page goes on where the last one ended, so a mass cancel costs no more than its size. */
  private async withholdWithdrawn(now: Instant): Promise<QueuedRow[]> {
    this.walkBeganAt ??= now;
    const rows = await this.withhold('withdrawn', (tx) => takeWithdrawn(tx, this.withdrawnSince));
    this.withdrawnSince = rows.at(-1)?.at ?? this.walkBeganAt - LOOK_BACK_MS;
    if (rows.length === 0) this.walkBeganAt = undefined;
    return rows;
  }

  private async takeSwitchedOff(tx: Tx): Promise<QueuedRow[]> {
    const inUse = await listSwitches(tx);
    // Read second, so that it knows every version that the rows name.
    const workspaces = await this.catalog.current(tx);
    const off = inUse.filter((text) => {
      const [workspace, switches] = JSON.parse(text) as StoredSwitches;
      return !isSwitchedOn(workspaces.get(workspace), switches);
    });
    return off.length > 0 ? takeSwitched(tx, off) : [];
  }

  private withhold(code: WithheldCode, take: (tx: Tx) => Promise<QueuedRow[]>): Promise<QueuedRow[]> {
    return this.database.transaction(async (tx) => {
      const rows = await take(tx);
      const now = this.database.now();
      const endings = rows.map(({ body, passed }) =>
        withheld({ attempt: JSON.parse(body) as Attempt, hasSlot: passed }, code, now),
      );
      await this.settlement.settle(tx, { endings });
      return rows;
    });
  }
}
