import { Database, isLockBusy } from '@morrow/database';
import { Loops, Settings } from '@morrow/service';
import type { Instant } from '@morrow/time';
import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { dayOf } from '../history/days.js';
import { dropDay, isDayHeld, oldestDay, prune, removeSpilled } from './retention.store.js';

const LOOK_EVERY_MS = 600_000;
const WHILE_HELD_MS = 5000;

/** Every replica runs this. Unfinished runs are the resolver's, so of those it meets only old rounds. */
@Injectable()
export class RetentionService implements OnApplicationBootstrap {
  constructor(
    private readonly database: Database,
    private readonly loops: Loops,
    private readonly settings: Settings,
  ) {}

  onApplicationBootstrap(): void {
    this.loops.start('log-retention', () => this.runOnce(this.database.now()));
  }

  /** Drops at most one day, and answers how long to sleep. */
  async runOnce(now: Instant): Promise<number> {
    const { retentionMs } = this.settings;
    const sleepMs = (await prune(this.database, now, now - retentionMs)) ? 0 : LOOK_EVERY_MS;
    const day = await oldestDay(this.database);
    if (day === undefined || day >= dayOf(now - retentionMs)) return sleepMs;
    if (await removeSpilled(this.database, day)) return 0;
    return (await this.drop(day)) ? 0 : Math.min(sleepMs, WHILE_HELD_MS);
  }

  /** Answers false if the day is in use, and must wait. */
  private async drop(day: number): Promise<boolean> {
    if (await isDayHeld(this.database, day)) return false;
    try {
      await this.database.transaction((tx) => dropDay(tx, day));
      return true;
    } catch (error) {
      if (isLockBusy(error)) return false;
      throw error;
    }
  }
}
