import { Injectable } from '@nestjs/common';
import { Database } from '@morrow/database';
import type { Instant } from '@morrow/time';

@Injectable()
export class AcceptanceClock {
  private last = 0;

  constructor(private readonly database: Database) {}

  /**
   * Waits count from this instant, so it errs on the late side: the reading of the database's clock is rounded down,
   * and may lag. It never goes back, so events keep their order when that reading is corrected.
   */
  now(): Instant {
    this.last = Math.max(this.last, this.database.now() + 1, this.database.nowAtMost());
    return this.last;
  }
}
