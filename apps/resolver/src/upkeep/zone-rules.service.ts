import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Database } from '@morrow/database';
import { Logger, Loops } from '@morrow/service';
import { ZONE_RULES_VERSION } from '@morrow/time';
import { TimerRunner } from './timer.runner.js';
import { BEFORE_FIRST_RUN, isFollowed, markFollowed, RUNS_PER_PAGE, runsAfter } from './zone-rules.store.js';

/** In a rolling upgrade, replicas with the old rules go on storing runs for a while. */
const AGAIN_MS = 600_000;

/**
 * Brings the runs that were stored under other zone rules to the present ones. Any decision about a run does that first,
 * so no wait ends early meanwhile; this finds those that must now end sooner.
 */
@Injectable()
export class ZoneRules implements OnApplicationBootstrap {
  private after = BEFORE_FIRST_RUN;
  private rounds = 0;
  private reworked = 0;

  constructor(
    private readonly database: Database,
    private readonly runner: TimerRunner,
    private readonly logger: Logger,
    private readonly loops: Loops,
  ) {}

  onApplicationBootstrap(): void {
    this.loops.start('zone rules', () => this.runOnce());
  }

  async runOnce(): Promise<number> {
    if (this.after === BEFORE_FIRST_RUN && (await isFollowed(this.database, ZONE_RULES_VERSION))) return Infinity;
    const runs = await runsAfter(this.database, this.after, ZONE_RULES_VERSION);
    const stale = runs.filter(({ stale }) => stale);
    await this.runner.apply(stale.map(({ workspace, id }) => ({ kind: 'catchUp', workspace, run: id })));
    this.reworked += stale.length;
    this.after = runs[RUNS_PER_PAGE - 1]?.id ?? BEFORE_FIRST_RUN;
    if (this.after !== BEFORE_FIRST_RUN) return 0;

    if (this.reworked > 0) {
      this.logger.info({ runs: this.reworked, version: ZONE_RULES_VERSION }, 'Runs were brought to new zone rules');
    } else if (this.rounds > 0) await markFollowed(this.database, ZONE_RULES_VERSION);
    this.rounds += 1;
    this.reworked = 0;
    return AGAIN_MS;
  }
}
