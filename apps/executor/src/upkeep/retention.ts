import { Database } from '@morrow/database';
import { INNER_RETENTION_MS } from '@morrow/messaging';
import { Settings } from '@morrow/service';
import { Injectable } from '@nestjs/common';
import { deleteFinished, deleteWithdrawals } from './retention.store.js';

const PAUSE_MS = 60_000;
/** Kafka removes a whole segment once its newest record is old, and by default a segment spans up to a week. */
const REDELIVERY_MS = INNER_RETENTION_MS + 8 * 24 * 60 * 60 * 1000;

/** Forgets finished attempts and withdrawals once no message about them can arrive any more. */
@Injectable()
export class Retention {
  constructor(
    private readonly database: Database,
    private readonly settings: Settings,
  ) {}

  async runOnce(): Promise<number> {
    const { retentionMs, kafka } = this.settings;
    const before = this.database.now() - Math.max(retentionMs, kafka ? REDELIVERY_MS : 0);
    const finished = await deleteFinished(this.database, before);
    const withdrawals = await deleteWithdrawals(this.database, before);
    return finished || withdrawals ? 0 : PAUSE_MS;
  }
}
