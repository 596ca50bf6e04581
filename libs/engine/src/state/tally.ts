import type { RunRecord, RunStatus } from '@morrow/contracts';
import type { Instant } from '@morrow/time';

const MINUTE_MS = 60_000;
/** Each bin of lateness is this much wider than the one before, and bin 0 holds what was not late at all. */
const GROWTH = 1.1;

export const binOf = (latenessMs: number): number =>
  latenessMs <= 0 ? 0 : 1 + Math.ceil(Math.log(Math.ceil(latenessMs)) / Math.log(GROWTH));

export const greatestIn = (bin: number): number => (bin === 0 ? 0 : Math.floor(GROWTH ** (bin - 1)));

/** `started`, the waits that are `due` in an hour or stand `at` a step, the runs `on` a version, a run's status, or a bin of lateness. */
export type Metric = 'started' | 'due' | `at ${string}` | `on ${number}` | RunStatus | number;

/** `minute` counts from 1970, and is 0 for a count of the present. This is stored. */
export type Count = [workspace: string, workflow: string, minute: number, metric: Metric, count: number];

export class WorkflowTally {
  readonly minutes = new Map<number, Map<Metric, number>>();

  started(at: Instant): void {
    this.add(Math.floor(at / MINUTE_MS), 'started', 1);
  }

  ended(status: RunStatus, at: Instant): void {
    this.add(Math.floor(at / MINUTE_MS), status, 1);
  }

  /** Takes back the start and the end of a run that is to be counted anew. */
  forget({ startedAt, status, endedAt = startedAt }: RunRecord): void {
    this.add(Math.floor(startedAt / MINUTE_MS), 'started', -1);
    this.add(Math.floor(endedAt / MINUTE_MS), status, -1);
  }

  unfinished(status: RunStatus, change: number): void {
    this.add(0, status, change);
  }

  on(version: number, change: number): void {
    if (version > 0) this.add(0, `on ${version}`, change);
  }

  wait(step: string, dueAt: Instant, change: number): void {
    this.add(0, `at ${step}`, change);
    this.add(Math.floor(dueAt / (60 * MINUTE_MS)) * 60, 'due', change);
  }

  lateness(at: Instant, latenessMs: number): void {
    this.add(Math.floor(at / MINUTE_MS), binOf(latenessMs), 1);
  }

  add(minute: number, metric: Metric, change: number): void {
    let metrics = this.minutes.get(minute);
    if (!metrics) this.minutes.set(minute, (metrics = new Map<Metric, number>()));
    metrics.set(metric, (metrics.get(metric) ?? 0) + change);
  }
}

/** What some decisions add to the statistics. */
export class Tally {
  private readonly workspaces = new Map<string, Map<string, WorkflowTally>>();

  of(workspace: string, workflow: string): WorkflowTally {
    let workflows = this.workspaces.get(workspace);
    if (!workflows) this.workspaces.set(workspace, (workflows = new Map<string, WorkflowTally>()));
    let tally = workflows.get(workflow);
    if (!tally) workflows.set(workflow, (tally = new WorkflowTally()));
    return tally;
  }

  *counts(): Generator<Count> {
    for (const [workspace, workflows] of this.workspaces) {
      for (const [workflow, { minutes }] of workflows) {
        for (const [minute, metrics] of minutes) {
          for (const [metric, count] of metrics) if (count !== 0) yield [workspace, workflow, minute, metric, count];
        }
      }
    }
  }
}
