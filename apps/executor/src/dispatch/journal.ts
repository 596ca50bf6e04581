import { Database } from '@morrow/database';
import { Bus } from '@morrow/messaging';
import { Injectable } from '@nestjs/common';
import type { Ending } from '../attempts/attempt.js';
import { Settlement } from '../attempts/settlement.js';
import { Signals } from '../attempts/signals.js';
import { appendEndings, takeEndings } from './journal.store.js';

/** The longest that outcomes lie in the journal for the sake of a rush. */
const HOLD_MS = 2000;
const LOOK_MS = 20;
/** The backstop, for what another executor has left behind. */
const IDLE_MS = 2000;

/**
 * Keeps a burst's outcomes safe at one row for each write, and settles them when its calls are out. Settling takes a
 * third as much as calling, and putting it off with no journal would have a crash repeat the whole burst.
 */
@Injectable()
export class Journal {
  /** When the oldest write that may still be there was made, by `performance.now()`. */
  private heldSince?: number;
  private writes = 0;

  constructor(
    private readonly database: Database,
    private readonly bus: Bus,
    private readonly settlement: Settlement,
    private readonly signals: Signals,
  ) {}

  /** Whether outcomes should go here for now. */
  get isOpen(): boolean {
    const now = performance.now();
    return this.bus.rush.isOn(now) && now - (this.heldSince ?? now) < HOLD_MS;
  }

  async write(endings: readonly Ending[]): Promise<void> {
    await appendEndings(this.database, endings);
    this.writes += 1;
    this.heldSince ??= performance.now();
    this.signals.emit('journalled');
  }

  async runOnce(): Promise<number> {
    if (this.heldSince !== undefined && this.isOpen) return LOOK_MS;
    return (await this.settleOldest()) ? 0 : IDLE_MS;
  }

  /** False when there was nothing. */
  async settleOldest(): Promise<boolean> {
    const { writes } = this;
    const found = await this.database.transaction(
      async (tx) => {
        const endings = await takeEndings(tx);
        await this.settlement.settle(tx, { endings });
        return endings !== undefined;
      },
      { keyed: true },
    );
    if (!found && this.writes === writes) this.heldSince = undefined;
    return found;
  }
}
