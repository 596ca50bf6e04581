import type { Attempt, EventLine, LogEntry, MorrowEvent, RunStatus, Timer, Trigger } from '@morrow/contracts';
import type { Instant } from '@morrow/time';
import { runFromText } from './run-text.js';
import type { Run } from './run.js';
import { compareKeys, type Entry, type RunStart, type Source } from './source.js';
import { Tally } from './tally.js';
import type { ArmedTimer } from './timer.js';

/** What a run counts for besides its text, and a row that is asked for. */
const RUN_SIZE = 2000;
const ROW_SIZE = 20;

/** When an entry may be removed. With `whileRunsOf`, not while a run of those workflows from before `since` goes on. */
export interface Keep {
  expiresAt: Instant;
  whileRunsOf?: { workflows: readonly string[]; since: Instant };
}

export interface CollectionChange {
  workspace: string;
  collection: string;
  /** Everything stored before is gone. */
  cleared: boolean;
  /** When all its entries may be removed from now on; null: never. */
  expiresAt?: Instant | null;
  /** null: removed. */
  entries: Map<string, { value: string; keep?: Keep } | null>;
}

export interface RunChange {
  workspace: string;
  run: Run;
  /** Absent: the run is removed. */
  text?: string;
  /** Present: the run is new. */
  runStart?: RunStart;
  /** What lists find it by: its status, unless its history is closed, and the `ACTION_BITS` of its actions. */
  status?: RunStatus;
  actions?: number;
}

/** The state as some decisions have left it, on top of what is stored, and the messages that they want sent. */
export class ChangeSet {
  readonly runs = new Map<string, RunChange>();
  readonly collections = new Map<string, CollectionChange>();
  /** By workspace and id. To be stored after `disarmed` has been removed. */
  readonly armed = new Map<string, ArmedTimer>();
  readonly disarmed = new Map<string, Timer>();
  readonly triggers: Trigger[] = [];
  readonly attempts: Attempt[] = [];
  readonly withdrawals: { workspace: string; run: string; step: string }[] = [];
  readonly log: LogEntry[] = [];
  /** By workspace, the lines for its event log. */
  readonly events = new Map<string, Map<string, EventLine>>();
  readonly tally = new Tally();
  /** The workspaces in which an event has yet to reach some of its runs, so that no timer that listens may fire here. */
  readonly behind = new Set<string>();
  /** An event has more to do than fits, and must be given again before any later input. */
  isUnfinished = false;
  /** Roughly the bytes that it has read and written, with something for each row. */
  size = 0;
  /** By workspace and key, the events whose data is stored apart, once that has been read. */
  readonly wholeEvents = new Map<string, MorrowEvent>();
  /** By workspace, the job for the events that have come to be collected, and the span of their keys. */
  readonly arrivals = new Map<string, { job: string; first: string; last: string }>();
  stepsBegun = 0;
  /** The work of each workflow's costly timers. */
  readonly costs = new Map<string, number>();
  /** Due, and left for a later batch: it listens, or its workflow is costly and must hold up no other. */
  readonly putOff: Timer[] = [];

  constructor(readonly source: Source) {}

  runText(workspace: string, id: string): string | undefined {
    const change = this.runs.get(id);
    return change?.workspace === workspace ? change.text : this.source.run(workspace, id);
  }

  run(workspace: string, id: string): Run | undefined {
    const text = this.runText(workspace, id);
    this.size += RUN_SIZE + (text?.length ?? 0);
    return text === undefined ? undefined : runFromText(id, text);
  }

  runStart(workspace: string, id: string): RunStart | undefined {
    return this.runs.get(id)?.runStart ?? this.source.runStart(workspace, id);
  }

  /** A run that is as it was stored is not written again. */
  putRun(change: RunChange): void {
    const { workspace, run, text } = change;
    if (change.runStart) this.size += RUN_SIZE + (text?.length ?? 0) + change.runStart.event.data.length;
    change.runStart ??= this.runs.get(run.id)?.runStart;
    if (!change.runStart && text === this.source.run(workspace, run.id)) this.runs.delete(run.id);
    else this.runs.set(run.id, change);
  }

  removeRun(workspace: string, run: Run, runStart = this.runs.get(run.id)?.runStart): void {
    this.size += runStart ? RUN_SIZE + runStart.event.data.length : 0;
    if (runStart) this.runs.delete(run.id);
    else this.runs.set(run.id, { workspace, run });
  }

  arm(timer: ArmedTimer): void {
    this.armed.set(`${timer.workspace}/${timer.id}`, timer);
  }

  disarm(timer: Timer): void {
    const key = `${timer.workspace}/${timer.id}`;
    if (this.armed.get(key)?.generation === timer.generation) this.armed.delete(key);
    this.disarmed.set(`${key}/${timer.generation}`, timer);
  }

  entry(workspace: string, collection: string, key: string): string | undefined {
    const change = this.collections.get(`${workspace}/${collection}`);
    const changed = change?.entries.get(key);
    if (changed !== undefined || change?.cleared) return changed?.value;
    return this.source.entry(workspace, collection, key);
  }

  page(workspace: string, collection: string, after: string, limit: number): Entry[] {
    this.size += ROW_SIZE * Math.min(limit, 200);
    const change = this.collections.get(`${workspace}/${collection}`);
    if (!change) return this.source.page(workspace, collection, after, limit).slice(0, limit);
    const stored = change.cleared ? [] : this.source.page(workspace, collection, after, limit + change.entries.size);
    const entries = stored.filter(([key]) => !change.entries.has(key));
    for (const [key, entry] of change.entries) {
      if (entry && compareKeys(key, after) > 0) entries.push([key, entry.value]);
    }
    return entries.sort(([a], [b]) => compareKeys(a, b)).slice(0, limit);
  }

  putEntry(workspace: string, collection: string, key: string, value: string, keep?: Keep): void {
    this.size += 10 * ROW_SIZE + value.length;
    this.change(workspace, collection).entries.set(key, { value, keep });
  }

  change(workspace: string, collection: string): CollectionChange {
    const id = `${workspace}/${collection}`;
    let change = this.collections.get(id);
    if (!change) this.collections.set(id, (change = { workspace, collection, cleared: false, entries: new Map() }));
    return change;
  }
}
