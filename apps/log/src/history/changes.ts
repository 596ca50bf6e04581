import type { LogEntry, RunRecord } from '@morrow/contracts';
import { Tally } from '../stats/tally.js';
import { dayOf, madeAt, OPEN, partitionOf } from './days.js';
import { ACTION_BITS, apply, emptyHistory, type History } from './history.js';
import type { Gone } from './history.store.js';
import { fromRow, pack, type Packed, type RunRow } from './run.row.js';

/** What a batch does to the log, decided run by run. */
export class Changes {
  readonly put: Packed[] = [];
  /** Runs that have just ended and may have parts in the open partitions. */
  readonly moved: History[] = [];
  /** Runs that were taken out and stay out. */
  readonly removed: string[] = [];
  /** Unfinished runs that are first heard of after their workflow's log was cleared, and may have missed its cancel. */
  readonly strays: History[] = [];
  readonly tally = new Tally();
  private readonly deleted: ReadonlySet<string>;

  constructor(private readonly gone: Gone) {
    this.deleted = new Set(gone.deleted);
  }

  /** `row` is what the log held of the run. */
  add(entries: readonly [LogEntry, ...LogEntry[]], row: RunRow | undefined): void {
    const history = row ? fromRow(row) : emptyHistory(entries[0]);
    const stepsBefore = new Map(history.steps);
    for (const entry of entries) apply(history, entry);
    const { workspace, run } = history;
    const wasOpen = row?.ended_at === null;
    const isOpen = run.endedAt === undefined;
    const counts = this.tally.of(workspace, run.workflow);
    if (wasOpen) counts.unfinished(row.status, -1);

    const cleared = run.startedAt <= (this.gone.clearedThrough[`${workspace}/${run.workflow}`] ?? -Infinity);
    // A cleared run stays until its cancel is heard of: that is how the clearing knows that it is done.
    if (this.deleted.has(run.id) || this.hasExpired(run, wasOpen) || (cleared && !(wasOpen && isOpen))) {
      if (row) this.removed.push(run.id);
      else if (cleared && isOpen) this.strays.push(history);
      return;
    }

    this.put.push(pack(history));
    if (wasOpen && !isOpen && (row.spilled || row.actions & ACTION_BITS.failed)) this.moved.push(history);
    if (!row) counts.started(run.startedAt);
    if (run.endedAt === undefined) counts.unfinished(run.status, 1);
    else if (wasOpen || !row) counts.ended(run.status, run.endedAt);
    // For a run that was spilled, only the database knows which steps are new.
    if (history.spilled) return;
    for (const step of history.steps.values()) {
      if (stepsBefore.get(step.key)?.latenessMs === undefined) counts.lateness(step);
    }
  }

  /**
   * Days are dropped only after the log has caught up. So a run that was made before the last dropped day's end, and
   * is not in the log, was dropped with its day.
   */
  private hasExpired(run: RunRecord, wasOpen: boolean): boolean {
    const day = partitionOf(run);
    if (day !== OPEN) return day < this.gone.expiredBefore;
    return !wasOpen && dayOf(madeAt(run.id)) < this.gone.expiredBefore;
  }
}
