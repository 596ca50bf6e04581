import { Injectable } from '@nestjs/common';
import { Catalog } from '@morrow/catalog';
import { Database } from '@morrow/database';
import { Logger } from '@morrow/service';
import type { Routed } from '../attempts/attempt.js';
import { Settlement } from '../attempts/settlement.js';
import { Lease } from '../dispatch/lease.js';
import { deleteEndedLeases } from '../dispatch/leases.store.js';
import { Performer } from '../send/performer.js';
import { findLostLeases, takeAbandoned } from './recovery.store.js';

const PAUSE_MS = 2000;
/** After an outage of the database every lease looks ended. The living get this long to write what they know. */
const GRACE_MS = 7000;

/** Puts the attempts that nobody is working on any more back in their queues. */
@Injectable()
export class Recovery {
  constructor(
    private readonly database: Database,
    private readonly catalog: Catalog,
    private readonly logger: Logger,
    private readonly lease: Lease,
    private readonly performer: Performer,
    private readonly settlement: Settlement,
  ) {}

  async runOnce(): Promise<number> {
    if (this.lease.steadyMs >= GRACE_MS) await deleteEndedLeases(this.database, this.database.now());
    const lost = await findLostLeases(this.database);
    const doubtful = this.lease.doubtfulClaims();
    if (lost.length + doubtful.length === 0) return PAUSE_MS;

    const count = await this.database.transaction(async (tx) => {
      const deliveries = await this.catalog.deliveries(tx);
      const abandoned = (await takeAbandoned(tx, lost, doubtful)).map((attempt): Routed => ({
        attempt: { ...attempt, repeated: true },
        queueName: this.performer.queueOf(attempt, deliveries.get(attempt.workspace)),
      }));
      await this.settlement.settle(tx, { abandoned });
      return abandoned.length;
    });
    if (count === 0) return PAUSE_MS;
    this.logger.warn({ count }, 'Attempts with no recorded outcome are queued again');
    return 0;
  }
}
