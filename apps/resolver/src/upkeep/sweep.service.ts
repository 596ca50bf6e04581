import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Catalog } from '@morrow/catalog';
import { Database } from '@morrow/database';
import { isInForce, liveSchedules, type Workspace } from '@morrow/engine';
import { Loops } from '@morrow/service';
import { ZONE_RULES_VERSION } from '@morrow/time';
import { Decider } from '../deciding/decider.service.js';
import { PausesService } from '../pauses/pauses.service.js';
import { readSchedules } from '../schedules/schedules.store.js';
import { dueTimers, PAGE, START, workspacesDue, type Position } from './overdue.store.js';
import { TimerRunner } from './timer.runner.js';

const EVERY_MS = 10_000;
const OVERDUE_MS = 10_000;

/**
 * The rows are the truth, so a lost message strands no run: whatever is well overdue is fired from its row, be it a
 * wait, a tick or an attempt with no answer.
 */
@Injectable()
export class Sweep implements OnApplicationBootstrap {
  /** How far it has got in each workspace that has more overdue. They take turns, a page each. */
  private readonly positions = new Map<string, Position>();

  constructor(
    private readonly database: Database,
    private readonly catalog: Catalog,
    private readonly decider: Decider,
    private readonly runner: TimerRunner,
    private readonly pauses: PausesService,
    private readonly loops: Loops,
  ) {}

  onApplicationBootstrap(): void {
    this.loops.start('sweep', () => this.runOnce());
  }

  async runOnce(): Promise<number> {
    const { database, positions } = this;
    const by = database.now() - OVERDUE_MS;
    if (positions.size === 0) {
      for (const workspace of (await this.catalog.latest()).values()) {
        await this.syncSchedules(workspace);
        const ended = workspace.pauses?.filter((pause) => !isInForce(pause, database.now()));
        if (ended) await this.pauses.tend(workspace.name, ended);
      }
      for (const workspace of await workspacesDue(database, { by })) positions.set(workspace, START);
    }
    for (const [workspace, after] of positions) {
      const timers = await dueTimers(database, { workspace, by, after });
      await this.runner.fire(timers);
      const last = timers[PAGE - 1];
      if (last) positions.set(workspace, last);
      else positions.delete(workspace);
    }
    return positions.size > 0 ? 0 : EVERY_MS;
  }

  private async syncSchedules(workspace: Workspace): Promise<void> {
    const live = [...liveSchedules(workspace)];
    const stored = await readSchedules(
      this.database,
      workspace.name,
      live.map(([name]) => name),
    );
    const stale = live.filter(
      ([, { signature }], index) =>
        stored[index]?.signature !== signature || stored[index].zoneRules !== ZONE_RULES_VERSION,
    );
    if (stale.length === 0) return;
    await this.decider.commit(
      stale.map(([workflow]) => ({ kind: 'syncSchedule', workspace: workspace.name, workflow })),
    );
  }
}
