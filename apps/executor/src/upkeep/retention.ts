import { Database } from '@morrow/database';
import { Settings } from '@morrow/service';
import { Injectable } from '@nestjs/common';
import { deleteFinished, deleteWithdrawals } from './retention.store.js';

const PAUSE_MS = 60_000;

/** Forgets finished attempts and withdrawals once no message about them can arrive any more. */
@Injectable()
export class Retention {
  constructor(
    private readonly database: Database,
    private readonly settings: Settings,
  ) {}

  async runOnce(): Promise<number> {
    const before = this.database.now() - this.settings.retentionMs;
    const finished = await deleteFinished(this.database, before);
    const withdrawals = await deleteWithdrawals(this.database, before);
    return finished || withdrawals ? 0 : PAUSE_MS;
  }
}
