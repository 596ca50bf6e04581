import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { lockLog, type Audit } from '@morrow/catalog';
import type { Command } from '@morrow/contracts';
import { Database, type Tx } from '@morrow/database';
import { Bus } from '@morrow/messaging';
import { Loops, Problem } from '@morrow/service';
import { formatInstant, type Instant } from '@morrow/time';
import type { History } from '../history/history.js';
import { HistoryReader } from '../history/history.reader.js';
import {
  addClearing,
  countCleared,
  deleteRuns,
  endClearing,
  hasOpenRuns,
  removePage,
  unfinishedClearings,
  type Clearing,
} from './deletion.store.js';
import type { Cleared } from './run.schema.js';

const CANCEL_DEADLINE_MS = 20_000;
const INTAKE_DEADLINE_MS = 3000;
const REMOVAL_DEADLINE_MS = 5000;
const LOOK_AGAIN_MS = 50;
const RESUME_EVERY_MS = 10_000;
/** A transaction of the resolver that had not heard of a clearing has ended by then. */
const SETTLED_AFTER_MS = 120_000;

const cancelOf = ({ workspace, workflow, through }: Clearing): Command => ({
  kind: 'cancel-runs',
  workspace,
  at: through,
  of: { workflow },
  close: true,
});

@Injectable()
export class DeletionService implements OnApplicationBootstrap {
  constructor(
    private readonly database: Database,
    private readonly bus: Bus,
    private readonly loops: Loops,
    private readonly reader: HistoryReader,
  ) {}

  onApplicationBootstrap(): void {
    this.loops.start('log-clearing', async () => ((await this.resumeClearing()) ? 0 : RESUME_EVERY_MS));
  }

  /** The run leaves the log only once it is cancelled, so that nothing runs unseen. */
  async deleteRun({ workspace, run, isOpen }: History, audit: Audit): Promise<void> {
    const record = (tx: Tx): Promise<void> => audit.record(tx, { details: { workflow: run.workflow } });
    if (isOpen) {
      this.bus.demandRoom('commands', workspace);
      await this.database.transaction(async (tx) => {
        await record(tx);
        this.bus.send(tx, 'commands', [{ kind: 'cancel-run', workspace, at: this.database.now(), run: run.id }]);
      });
      if (!(await this.bus.caughtUp('commands', workspace, AbortSignal.timeout(CANCEL_DEADLINE_MS)))) {
        throw new Problem(
          503,
          'not_confirmed',
          'The cancel is queued but not yet done, and the run is still in the log. Try again.',
        );
      }
    }
    const resumed = await this.database.transaction(async (tx) => {
      await lockLog(tx, workspace);
      const present = await this.reader.find(tx, workspace, run.id);
      if (present?.isOpen) return present;
      await Promise.all([deleteRuns(tx, workspace, [run]), record(tx)]);
      return undefined;
    });
    if (resumed && !isOpen) await this.deleteRun(resumed, audit);
    else if (resumed) throw new Problem(503, 'not_confirmed', 'The run has gone on meanwhile. Try again.');
  }

  async preview(workspace: string, workflow: string, asOf?: Instant): Promise<Cleared> {
    const through = await this.throughOf(workspace, asOf);
    const counts = await countCleared(this.database, { workspace, workflow, through, audit: null });
    return { removing: false, preview: { asOf: formatInstant(through), ...counts } };
  }

  async clear(workspace: string, workflow: string, audit: Audit, asOf?: Instant): Promise<Cleared> {
    const clearing = { workspace, workflow, through: await this.throughOf(workspace, asOf), audit: audit.id };
    await this.database.transaction(async (tx) => {
      await addClearing(tx, clearing);
      await audit.record(tx, { filter: { workflow } });
      this.bus.send(tx, 'commands', [cancelOf(clearing)]);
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
      if (!(await this.bus.caughtUp('commands', clearing.workspace, AbortSignal.timeout(INTAKE_DEADLINE_MS)))) continue;
      // A run may have begun in a transaction that had not heard of the clearing.
      if (await hasOpenRuns(this.database, clearing)) await this.bus.publish('commands', [cancelOf(clearing)]);
      else if (await this.database.transaction((tx) => removePage(tx, clearing))) return true;
      else if (now - clearing.through > SETTLED_AFTER_MS) await endClearing(this.database, clearing);
    }
    return false;
  }

  private async throughOf(workspace: string, asOf = Infinity): Promise<Instant> {
    // Events accepted just before should become runs first. Any that are read later start none.
    await this.bus.caughtUp('triggers', workspace, AbortSignal.timeout(INTAKE_DEADLINE_MS));
    // Events are stamped to the next whole millisecond.
    return Math.min(asOf, this.database.now() + 1);
  }

  /** The resolver cancels a page for each command, so one drained topic does not show that it has finished. */
  private async cancelled(clearing: Clearing): Promise<boolean> {
    const deadline = AbortSignal.timeout(CANCEL_DEADLINE_MS);
    while (await this.bus.caughtUp('commands', clearing.workspace, deadline)) {
      if (!(await hasOpenRuns(this.database, clearing))) return true;
      if (deadline.aborted) break;
      await sleep(LOOK_AGAIN_MS);
    }
    return false;
  }
}
