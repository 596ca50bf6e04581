import { setTimeout as sleep } from 'node:timers/promises';
import { Database } from '@morrow/database';
import { Bus } from '@morrow/messaging';
import { Loops, Problem } from '@morrow/service';
import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import type { History } from '../history/history.js';
import {
  addClearing,
  type Clearing,
  deleteRun,
  hasOpenRuns,
  removePage,
  unfinishedClearings,
} from './deletion.store.js';

const CANCEL_DEADLINE_MS = 20_000;
const INTAKE_DEADLINE_MS = 3000;
const REMOVAL_DEADLINE_MS = 5000;
const ABANDON_AFTER_MS = 3_600_000;
const LOOK_AGAIN_MS = 50;
const RESUME_EVERY_MS = 10_000;

@Injectable()
export class DeletionService implements OnApplicationBootstrap {
  constructor(
    private readonly database: Database,
    private readonly bus: Bus,
    private readonly loops: Loops,
  ) {}

  onApplicationBootstrap(): void {
    this.loops.start('log-clearing', async () => ((await this.resumeClearing()) ? 0 : RESUME_EVERY_MS));
  }

  /** The run leaves the log only once it is cancelled, so that nothing runs unseen. */
  async deleteRun({ workspace, run }: History): Promise<void> {
    if (run.endedAt === undefined) {
      await this.bus.publish('commands', [{ kind: 'cancel-run', workspace, at: this.database.now(), run: run.id }]);
      if (!(await this.bus.caughtUp(['commands'], AbortSignal.timeout(CANCEL_DEADLINE_MS)))) {
        throw new Problem(
          503,
          'not_confirmed',
          'The cancel is queued but not yet done, and the run is still in the log. Try again.',
        );
      }
    }
    await this.database.transaction((tx) => deleteRun(tx, workspace, run.id, this.database.now()));
  }

  async clear(workspace: string, workflow: string): Promise<{ removing: boolean }> {
    // Events accepted just before should become runs first. Any that do so later are cancelled as the log hears of them.
    await this.bus.caughtUp(['triggers', 'log'], AbortSignal.timeout(INTAKE_DEADLINE_MS));
    // Events are stamped to the next whole millisecond.
    const clearing = { workspace, workflow, through: this.database.now() + 1 };
    await this.database.transaction(async (tx) => {
      await addClearing(tx, clearing);
      this.bus.send(tx, 'commands', [{ kind: 'cancel-runs', workspace, at: clearing.through, of: { workflow } }]);
    });
    if (!(await this.cancelled(clearing))) {
      throw new Problem(
        503,
        'not_confirmed',
        'Not every run is cancelled yet. The clearing goes on; ask again to await it.',
      );
    }
    const deadline = AbortSignal.timeout(REMOVAL_DEADLINE_MS);
    while (await this.database.transaction((tx) => removePage(tx, clearing))) {
      if (deadline.aborted) return { removing: true };
    }
    return { removing: false };
  }

  /** Removes a page of a clearing that its request left unfinished, and answers whether there was one. */
  async resumeClearing(now = this.database.now()): Promise<boolean> {
    for (const clearing of await unfinishedClearings(this.database)) {
      // Unfinished runs are the sign that the cancel is still at work. One whose end the log never hears of goes at last.
      if (now - clearing.through < ABANDON_AFTER_MS && (await hasOpenRuns(this.database, clearing))) continue;
      await this.database.transaction((tx) => removePage(tx, clearing));
      return true;
    }
    return false;
  }

  /** The resolver cancels a page for each command, so one drained topic does not show that it has finished. */
  private async cancelled(clearing: Clearing): Promise<boolean> {
    const deadline = AbortSignal.timeout(CANCEL_DEADLINE_MS);
    // The second wait for commands covers the cancels that the log itself has just sent.
    while (await this.bus.caughtUp(['commands', 'log', 'commands'], deadline)) {
      if (!(await hasOpenRuns(this.database, clearing))) return true;
      if (deadline.aborted) break;
      await sleep(LOOK_AGAIN_MS);
    }
    return false;
  }
}
