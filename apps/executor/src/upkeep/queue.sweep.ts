import { Injectable } from '@nestjs/common';
import { Catalog } from '@morrow/catalog';
import type { Attempt } from '@morrow/contracts';
import { Database, type Tx } from '@morrow/database';
import { isInForce, isSwitchedOn, pausedBy, type Pause, type WithheldCode } from '@morrow/engine';
import type { Instant } from '@morrow/time';
import { withheld } from '../attempts/attempt.js';
import type { StoredSwitches } from '../attempts/queue.store.js';
import { Settlement } from '../attempts/settlement.js';
import { Signals } from '../attempts/signals.js';
import { PAGE } from './page.js';
import {
  listQueues,
  listSwitches,
  takeExpired,
  takePaused,
  takeSwitched,
  takeWithdrawn,
  type QueuedRow,
} from './sweep.store.js';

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
  private readonly swept = new WeakSet<Pause>();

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
    const paused = await this.withholdPaused(now);
    return withdrawn.length + off.length + expired.length + paused > 0 ? 0 : PAUSE_MS;
  }

  /** Nothing in its scope is queued once a pause has begun, so each is looked for only until its first moments are over. */
  private async withholdPaused(now: Instant): Promise<number> {
    let count = 0;
    for (const { name, pauses = [] } of (await this.catalog.latest()).values()) {
      for (const pause of pauses.filter((each) => isInForce(each, now) && !this.swept.has(each))) {
        const { length } = await this.withhold(pause, (tx) => takePaused(tx, name, pause));
        if (length === 0 && now > pause.createdAt + LOOK_BACK_MS) this.swept.add(pause);
        count += length;
      }
    }
    return count;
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

  private withhold(why: WithheldCode | Pause, take: (tx: Tx) => Promise<QueuedRow[]>): Promise<QueuedRow[]> {
    return this.database.transaction(async (tx) => {
      const rows = await take(tx);
      const now = this.database.now();
      const endings = rows.map(({ body, passed }) => {
        const attempt = JSON.parse(body) as Attempt;
        return withheld({ attempt, hasSlot: passed }, typeof why === 'string' ? why : pausedBy(why, attempt), now);
      });
      await this.settlement.settle(tx, { endings });
      return rows;
    });
  }
}
