import type { LogEntry, MorrowEvent } from '@morrow/contracts';
import { Findings } from './findings.js';
import { otherThan, SIDES, Trace, type Side } from './trace.js';

/** Follows each run on both sides, and lets go of it as soon as nothing more can come of it. */
export class Comparison {
  readonly findings = new Findings();
  /** Roughly what it holds. */
  bytes = 0;
  private readonly traces = new Map<string, Trace>();
  private readonly endedOnBoth = new Set<string>();
  /** These three are of the present round, in which either side may be ahead. */
  private readonly started = new Set<string>();
  private readonly endedAlone = new Set<string>();
  private readonly raisers = new Map<string, Trace | undefined>();

  start(side: Side, id: string, workflow: string, subject: string | undefined, event: MorrowEvent): void {
    let trace = this.traces.get(id);
    if (!trace) {
      this.traces.set(id, (trace = new Trace(workflow, subject, event, this.raisers.get(event.id))));
      this.started.add(id);
      this.bytes += trace.bytes;
    }
    trace[side] = 'open';
    this.findings.runs[side] += 1;
  }

  raise(run: string, event: MorrowEvent): void {
    this.raisers.set(event.id, this.traces.get(run));
  }

  write(side: Side, entries: readonly LogEntry[]): void {
    for (const entry of entries) {
      const { id } = entry.run;
      const trace = this.traces.get(id);
      if (!trace) continue;
      this.bytes -= trace.bytes;
      trace.add(side, entry);
      this.bytes += trace.bytes;
      if (!entry.last) continue;
      if (trace[otherThan(side)] === 'ended') this.endedOnBoth.add(id);
      else if (!trace[otherThan(side)] && !trace.raisedBy) this.endedAlone.add(id);
    }
  }

  /** Whether `settle` has anything to do. */
  get hasEnded(): boolean {
    return this.endedOnBoth.size > 0;
  }

  /** Compares the runs that both sides have ended. */
  *settle(): Generator<void> {
    for (const id of this.endedOnBoth) {
      this.endedOnBoth.delete(id);
      this.endedAlone.delete(id);
      yield* this.compare(id, []);
    }
  }

  /** Both sides have done all that was due up to one instant. */
  *endRound(): Generator<void> {
    if (this.started.size > 0) this.started.clear();
    if (this.raisers.size > 0) this.raisers.clear();
    for (const id of this.endedAlone) {
      this.endedAlone.delete(id);
      const trace = this.traces.get(id);
      if (trace && !SIDES.some((side) => trace[side] === 'open')) yield* this.compare(id, []);
    }
  }

  /** Compares all that are left. Unless both sides have played to the end, what only one has done so far may be left out. */
  *finish(isOver: boolean): Generator<void> {
    for (const [id, trace] of this.traces) {
      const behind = isOver ? [] : SIDES.filter((side) => this.mayGoOn(id, trace, side));
      if (behind.length > 0) this.findings.unfinishedRuns += 1;
      yield* this.compare(id, behind);
    }
  }

  /** A recorded event or a tick starts its runs in one round. One side may raise an event long after the other. */
  private mayGoOn(id: string, trace: Trace, side: Side): boolean {
    return trace[side] ? trace[side] === 'open' : this.started.has(id) || trace.raisedBy !== undefined;
  }

  private *compare(id: string, behind: readonly Side[]): Generator<void> {
    const trace = this.traces.get(id);
    if (!trace) return;
    this.traces.delete(id);
    let isKept = false;
    for (const [key, pair] of trace.deeds ?? []) {
      if (!behind.some((side) => !pair[side]) && this.findings.add(trace, key, pair)) isKept = true;
      yield;
    }
    if (!isKept) this.bytes -= trace.bytes;
  }
}
