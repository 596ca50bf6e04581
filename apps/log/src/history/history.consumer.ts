import type { LogEntry } from '@morrow/contracts';
import { Database, type Tx } from '@morrow/database';
import { type Batch, Bus, Consumes } from '@morrow/messaging';
import { Controller } from '@nestjs/common';
import { addCounts } from '../stats/stats.store.js';
import { Changes } from './changes.js';
import { dayOf, OPEN, partitionOf } from './days.js';
import { addDays, putRuns, readGone, takeEnded, takeOpen } from './history.store.js';
import { lockRuns } from './locks.store.js';
import { moveParts, putPayloads, putSteps, removeParts } from './spill.store.js';

/** Long enough for a quick action's start and end to be written as one. */
const GATHER_MS = 100;

@Controller()
export class HistoryConsumer {
  constructor(
    private readonly database: Database,
    private readonly bus: Bus,
  ) {}

  /** In larger batches, since each run brings two entries or more. */
  @Consumes('log', { gatherMs: GATHER_MS, maxBatch: 600, yieldsTo: 'calls' })
  async record({ messages, tx }: Batch<LogEntry>): Promise<void> {
    const byRun = new Map<string, [LogEntry, ...LogEntry[]]>();
    for (const entry of messages) if (!byRun.get(entry.run.id)?.push(entry)) byRun.set(entry.run.id, [entry]);
    const ids = [...byRun.keys()];

    const [, gone, open] = await Promise.all([
      lockRuns(tx, ids),
      readGone(tx, ids, [...new Set(messages.map(({ run }) => run.workflow))]),
      takeOpen(tx, ids),
    ]);
    const rows = new Map(open.map((row) => [row.id, row]));
    const unseen = messages.map(({ run }) => run).filter(({ id }) => !rows.has(id));
    const days = [...new Set(messages.map(({ run }) => partitionOf(run)))];
    // The day to spare is for a start that another clock stamped.
    const firstDay = unseen.reduce((day, run) => Math.min(day, dayOf(run.endedAt ?? run.startedAt) - 1), OPEN);
    const [, ended] = await Promise.all([
      addDays(
        tx,
        days.filter((day) => day !== OPEN && day >= gone.expiredBefore),
      ),
      takeEnded(tx, [...new Set(unseen.map(({ id }) => id))], firstDay),
    ]);
    for (const row of ended) rows.set(row.id, row);

    const changes = new Changes(gone);
    for (const [id, entries] of byRun) changes.add(entries, rows.get(id));
    await this.write(tx, changes);
  }

  private async write(tx: Tx, { put, moved, removed, strays, tally }: Changes): Promise<void> {
    const spilled = put.filter((packed) => packed.spilled).map(({ history }) => history);
    const [, , , measured] = await Promise.all([
      putRuns(tx, put),
      removeParts(tx, removed),
      moveParts(tx, moved),
      putSteps(tx, spilled),
      putPayloads(tx, spilled),
    ]);
    const spilledBefore = new Map(
      spilled.filter((history) => history.spilled).map((history) => [history.run.id, history]),
    );
    for (const { run, key } of measured) {
      const history = spilledBefore.get(run);
      const step = history?.steps.get(key);
      if (history && step) tally.of(history.workspace, history.run.workflow).lateness(step);
    }
    const at = this.database.now();
    this.bus.send(
      tx,
      'commands',
      strays.map(({ workspace, run }) => ({ kind: 'cancel-run', workspace, at, run: run.id })),
    );
    // Last, since replicas share these rows and hold them until the commit.
    tx.beforeCommit(() => addCounts(tx, tally));
  }
}
