import { Injectable } from '@nestjs/common';
import { Database } from '@morrow/database';
import type { Instant } from '@morrow/time';

@Injectable()
export class AcceptanceClock {
  private last = 0;

  constructor(private readonly database: Database) {}

  /**
   * Waits count from this instant, and the database's clock is read rounded down: one more millisecond keeps them from
   * ending early. It never goes back, so events keep their order when that clock is corrected.
   */
  now(): Instant {
    this.last = Math.max(this.last, this.database.now() + 1);
    return this.last;
  }
}
