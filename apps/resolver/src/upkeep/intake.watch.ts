import { Database } from '@morrow/database';
import { Bus } from '@morrow/messaging';
import type { Instant } from '@morrow/time';
import { Injectable } from '@nestjs/common';
import { forgetRaised, raisedBy } from '../deciding/raised.store.js';

const PATIENCE_MS = 5000;

/** Knows an instant before which every accepted event of a workspace, or of all, has been applied, by any replica. */
@Injectable()
export class IntakeWatch {
  private readonly watches = new Map<string | undefined, { passedAt: Instant; catchingUp?: Promise<unknown> }>();

  constructor(
    private readonly database: Database,
    private readonly bus: Bus,
  ) {}

  /**
   * Waits a little for intake to pass the present, and gives the instant that it is known to have passed. A wait that
   * takes longer is carried on by the next call: starting afresh would never end under a steady backlog.
   */
  async passed(signal: AbortSignal, workspace?: string): Promise<Instant> {
    const watch = this.watches.get(workspace) ?? { passedAt: 0 };
    this.watches.set(workspace, watch);
    watch.catchingUp ??= this.catchUp(signal, workspace)
      .then((at) => (watch.passedAt = at))
      .finally(() => (watch.catchingUp = undefined));
    let patience: NodeJS.Timeout | undefined;
    const waited = new Promise((resolve) => (patience = setTimeout(resolve, PATIENCE_MS)));
    await Promise.race([watch.catchingUp, waited]).finally(() => clearTimeout(patience));
    return watch.passedAt;
  }

  private async catchUp(signal: AbortSignal, workspace?: string): Promise<Instant> {
    const now = this.database.now();
    // What those events emitted lies behind them on the topic, and is part of what they change.
    let raised: string[] = [];
    do {
      await this.bus.drained('triggers', signal, workspace);
      await forgetRaised(this.database, raised);
      raised = await raisedBy(this.database, now, workspace);
    } while (raised.length > 0);
    return now;
  }
}
