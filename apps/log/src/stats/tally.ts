import type { RunStatus, StepRecord } from '@morrow/contracts';
import type { Instant } from '@morrow/time';
import { DAY_MS } from '../history/days.js';
import { binOf } from './lateness.js';

export const SPANS_MS = { minute: 60_000, hour: 3_600_000, day: DAY_MS } as const;
export const MINUTES_KEPT_MS = 2 * DAY_MS;

/** `started`, a run's status, or a bin of lateness. */
export type Metric = 'started' | RunStatus | number;

export interface Count {
  workspace: string;
  workflow: string;
  /** 0, like `at`, for a count of the present. */
  spanMs: number;
  at: Instant;
  metric: Metric;
  count: number;
}

const PRESENT = -1;

class WorkflowTally {
  private readonly minutes = new Map<number, Map<Metric, number>>();

  constructor(
    private readonly workspace: string,
    private readonly workflow: string,
  ) {}

  started(at: Instant): void {
    this.add(Math.floor(at / SPANS_MS.minute), 'started', 1);
  }

  ended(status: RunStatus, at: Instant): void {
    this.add(Math.floor(at / SPANS_MS.minute), status, 1);
  }

  unfinished(status: RunStatus, change: number): void {
    this.add(PRESENT, status, change);
  }

  lateness({ dueAt, latenessMs }: StepRecord): void {
    if (dueAt === undefined || latenessMs === undefined) return;
    this.add(Math.floor((dueAt + latenessMs) / SPANS_MS.minute), binOf(latenessMs), 1);
  }

  counts(): Count[] {
    const { workspace, workflow } = this;
    return [...this.minutes].flatMap(([minute, metrics]) =>
      (minute === PRESENT ? [0] : Object.values(SPANS_MS)).flatMap((spanMs) => {
        const at = spanMs && Math.floor((minute * SPANS_MS.minute) / spanMs) * spanMs;
        return [...metrics].map(([metric, count]) => ({ workspace, workflow, spanMs, at, metric, count }));
      }),
    );
  }

  private add(minute: number, metric: Metric, change: number): void {
    let metrics = this.minutes.get(minute);
    if (!metrics) this.minutes.set(minute, (metrics = new Map<Metric, number>()));
    metrics.set(metric, (metrics.get(metric) ?? 0) + change);
  }
}

/** What one transaction adds to the statistics. Only changes to stored runs are counted, so redelivery adds nothing. */
export class Tally {
  private readonly workflows = new Map<string, WorkflowTally>();

  of(workspace: string, workflow: string): WorkflowTally {
    const key = `${workspace}/${workflow}`;
    let tally = this.workflows.get(key);
    if (!tally) this.workflows.set(key, (tally = new WorkflowTally(workspace, workflow)));
    return tally;
  }

  counts(): Count[] {
    return [...this.workflows.values()].flatMap((tally) => tally.counts()).filter(({ count }) => count !== 0);
  }
}
