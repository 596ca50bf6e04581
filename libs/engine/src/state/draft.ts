import type { Attempt, LogEntry, MorrowEvent, RunStatus, Timer, Trigger } from '@morrow/contracts';
import type { Instant } from '@morrow/time';
import type { Alarm } from './alarm.js';
import type { Run } from './run.js';
import { runFromText } from './run-text.js';
import { compareKeys, type Entry, type Origin, type Source } from './source.js';
import { Tally } from './tally.js';

/** What a run counts for besides its text, and a row that is asked for. */
const RUN_SIZE = 2000;
const ROW_SIZE = 20;

/** When an entry may be removed. With `whileRunsOf`, not while a run of those workflows from before `since` goes on. */
export interface Keep {
  expiresAt: Instant;
  whileRunsOf?: { workflows: readonly string[]; since: Instant };
}

export interface ShelfChange {
  workspace: string;
  shelf: string;
  /** Everything stored before is gone. */
  cleared: boolean;
  /** null: removed. */
  entries: Map<string, { value: string; keep?: Keep } | null>;
}

export interface RunChange {
  workspace: string;
  run: Run;
  /** Absent: the run is removed. */
  text?: string;
  /** Present: the run is new. */
  origin?: Origin;
  /** What lists find it by: its status, unless its history is closed, and the `ACTION_BITS` of its actions. */
  status?: RunStatus;
  actions?: number;
}

/** The state as some decisions have left it, on top of what is stored, and the messages that they want sent. */
export class Draft {
  readonly runs = new Map<string, RunChange>();
  readonly shelves = new Map<string, ShelfChange>();
  /** By workspace and id. To be stored after `disarmed` has been removed. */
  readonly armed = new Map<string, Alarm>();
  readonly disarmed = new Map<string, Timer>();
  readonly triggers: Trigger[] = [];
  readonly attempts: Attempt[] = [];
  readonly withdrawals: { workspace: string; run: string; step: string }[] = [];
  readonly log: LogEntry[] = [];
  readonly tally = new Tally();
  /** The workspaces in which an event has yet to reach some of its runs, so that no alarm that listens may ring here. */
  readonly behind = new Set<string>();
  /** An event has more to do than fits, and must be given again before any later input. */
  isUnfinished = false;
  /** Roughly the bytes that it has read and written, with something for each row. */
  size = 0;
  /** By workspace and key, the events whose data is stored apart, once that has been read. */
  readonly wholeEvents = new Map<string, MorrowEvent>();
  stepsBegun = 0;
  /** The work of each workflow's costly alarms. */
  readonly costs = new Map<string, number>();
  /** Due, and left for a later batch: it listens, or its workflow is costly and must hold up no other. */
  readonly putOff: Timer[] = [];

  constructor(readonly source: Source) {}

  run(workspace: string, id: string): Run | undefined {
    const change = this.runs.get(id);
    const text = change?.workspace === workspace ? change.text : this.source.run(workspace, id);
    this.size += RUN_SIZE + (text?.length ?? 0);
    return text === undefined ? undefined : runFromText(id, text);
  }

  origin(workspace: string, id: string): Origin | undefined {
    return this.runs.get(id)?.origin ?? this.source.origin(workspace, id);
  }

  /** A run that is as it was stored is not written again. */
  putRun(change: RunChange): void {
    const { workspace, run, text } = change;
    if (change.origin) this.size += RUN_SIZE + (text?.length ?? 0) + change.origin.event.data.length;
    change.origin ??= this.runs.get(run.id)?.origin;
    if (!change.origin && text === this.source.run(workspace, run.id)) this.runs.delete(run.id);
    else this.runs.set(run.id, change);
  }

  removeRun(workspace: string, run: Run, origin = this.runs.get(run.id)?.origin): void {
    this.size += origin ? RUN_SIZE + origin.event.data.length : 0;
    if (origin) this.runs.delete(run.id);
    else this.runs.set(run.id, { workspace, run });
  }

  arm(alarm: Alarm): void {
    this.armed.set(`${alarm.workspace}/${alarm.id}`, alarm);
  }

  disarm(timer: Timer): void {
    const key = `${timer.workspace}/${timer.id}`;
    if (this.armed.get(key)?.generation === timer.generation) this.armed.delete(key);
    this.disarmed.set(`${key}/${timer.generation}`, timer);
  }

  entry(workspace: string, shelf: string, key: string): string | undefined {
    const change = this.shelves.get(`${workspace}/${shelf}`);
    const changed = change?.entries.get(key);
    if (changed !== undefined || change?.cleared) return changed?.value;
    return this.source.entry(workspace, shelf, key);
  }

  page(workspace: string, shelf: string, after: string, limit: number): Entry[] {
    this.size += ROW_SIZE * Math.min(limit, 200);
    const change = this.shelves.get(`${workspace}/${shelf}`);
    if (!change) return this.source.page(workspace, shelf, after, limit).slice(0, limit);
    const stored = change.cleared ? [] : this.source.page(workspace, shelf, after, limit + change.entries.size);
    const entries = stored.filter(([key]) => !change.entries.has(key));
    for (const [key, entry] of change.entries) {
      if (entry && compareKeys(key, after) > 0) entries.push([key, entry.value]);
    }
    return entries.sort(([a], [b]) => compareKeys(a, b)).slice(0, limit);
  }

  putEntry(workspace: string, shelf: string, key: string, value: string, keep?: Keep): void {
    this.size += 10 * ROW_SIZE + value.length;
    this.change(workspace, shelf).entries.set(key, { value, keep });
  }

  change(workspace: string, shelf: string): ShelfChange {
    const id = `${workspace}/${shelf}`;
    let change = this.shelves.get(id);
    if (!change) this.shelves.set(id, (change = { workspace, shelf, cleared: false, entries: new Map() }));
    return change;
  }
}
