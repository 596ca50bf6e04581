import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Database } from '@morrow/database';
import { Loops, Settings } from '@morrow/service';
import type { Instant } from '@morrow/time';
import { removeEntries } from './audit.store.js';

/** A review of one year takes place some weeks after its end. */
const KEPT_MS = 400 * 86_400_000;
const LOOK_EVERY_MS = 3_600_000;

@Injectable()
export class AuditRetention implements OnApplicationBootstrap {
  constructor(
    private readonly database: Database,
    private readonly loops: Loops,
    private readonly settings: Settings,
  ) {}

  onApplicationBootstrap(): void {
    this.loops.start('audit-retention', () => this.runOnce(this.database.now()));
  }

  async runOnce(now: Instant): Promise<number> {
    return (await removeEntries(this.database, now - Math.max(KEPT_MS, this.settings.retentionMs))) ? 0 : LOOK_EVERY_MS;
  }
}
