import { Injectable } from '@nestjs/common';
import { Database } from '@morrow/database';
import { sizeOf } from '@morrow/workflow';
import { OVERHEAD_BYTES, type Ending } from '../attempts/attempt.js';
import { Settlement } from '../attempts/settlement.js';
import { Signals } from '../attempts/signals.js';
import type { Loaded } from './endpoint.queue.js';

const MIB = 1024 * 1024;
/** With this much unwritten no attempt begins, so an outage of the database cannot fill the memory. */
const FULL_WEIGHT = 64 * MIB;
const BATCH_WEIGHT = 4 * MIB;
/** Results gather for `GATHER_MS` once `BUSY_COUNT` have come within `BUSY_SPAN_MS`; below that each goes at once. */
const GATHER_MS = 40;
const BUSY_COUNT = 20;
const BUSY_SPAN_MS = 200;
const UNTIL_WOKEN_MS = 60_000;

type Entry = { weight: number } & ({ ending: Ending } | { unbegun: Loaded });

const weightOfEnding = ({ attempt, outcome }: Ending): number =>
  OVERHEAD_BYTES + sizeOf(attempt.request) + sizeOf(outcome);

/** Writes outcomes, and hands attempts back, in batches. What it has not committed it keeps, and tries again. */
@Injectable()
export class Recorder {
  private readonly entries: Entry[] = [];
  private weight = 0;
  private writtenAt = -Infinity;
  private spanStart = -Infinity;
  private countInSpan = 0;
  private busyUntil = -Infinity;

  constructor(
    private readonly database: Database,
    private readonly settlement: Settlement,
    private readonly signals: Signals,
  ) {}

  get isEmpty(): boolean {
    return this.entries.length === 0;
  }

  get isFull(): boolean {
    return this.weight >= FULL_WEIGHT;
  }

  record(ending: Ending): void {
    this.add({ ending, weight: weightOfEnding(ending) });
  }

  handBack(attempts: readonly Loaded[]): void {
    for (const unbegun of attempts) this.add({ unbegun, weight: unbegun.weight });
  }

  async runOnce(): Promise<number> {
    if (this.isEmpty) return UNTIL_WOKEN_MS;
    const now = performance.now();
    const gatherMs = this.writtenAt + GATHER_MS - now;
    if (gatherMs > 0 && now < this.busyUntil && this.weight < BATCH_WEIGHT && !this.holdsAwaited()) return gatherMs;

    const endings: Ending[] = [];
    const unbegun: Loaded[] = [];
    let weight = 0;
    for (const entry of this.entries) {
      if ('ending' in entry) endings.push(entry.ending);
      else unbegun.push(entry.unbegun);
      weight += entry.weight;
      if (weight >= BATCH_WEIGHT) break;
    }
    await this.database.transaction((tx) => this.settlement.settle(tx, { endings, unbegun }), { keyed: true });
    this.entries.splice(0, endings.length + unbegun.length);
    this.weight -= weight;
    this.noteWrite(endings.length);
    return 0;
  }

  private add(entry: Entry): void {
    this.weight += entry.weight;
    if (this.entries.push(entry) === 1) this.signals.emit('unrecorded');
  }

  /** The next attempt of a throttle or a lock waits for the end of this one to be written. */
  private holdsAwaited(): boolean {
    return this.entries.some(
      (entry) => 'ending' in entry && (entry.ending.attempt.throttle ?? entry.ending.attempt.awaited),
    );
  }

  private noteWrite(count: number): void {
    const now = performance.now();
    this.writtenAt = now;
    if (now - this.spanStart > BUSY_SPAN_MS) {
      this.spanStart = now;
      this.countInSpan = 0;
    }
    this.countInSpan += count;
    if (this.countInSpan >= BUSY_COUNT) this.busyUntil = now + BUSY_SPAN_MS;
  }
}
