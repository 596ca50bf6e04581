import { RUN_ERRORED, type EventEffect, type MorrowEvent } from '@morrow/contracts';
import type { Instant } from '@morrow/time';
import { logEvent } from './effects.js';
import { Effort } from './effort.js';
import { route, whyUnrouted } from './start/route.js';
import type { ChangeSet } from './state/change-set.js';
import { Collections, orderOf, type Cause, type Job } from './state/collections.js';
import { BEFORE_ALL, timerId } from './state/timer.js';
import type { Workspace } from './workspace.js';

/** What a decision needs besides the state and the present. */
export interface Environment {
  newId(): string;
  /** Rises with every call; orders the events that runs raise. */
  sequence(): number;
  retentionMs: number;
  /** Names the attempts that this change set sends. */
  batch: string;
  /** For a caller that follows each change: every run is spilled from its start. */
  tellsAll?: true;
  /** The latest that the present can be, where the clock is in doubt. */
  nowAtMost?: Instant;
  /** In a simulation: the share of its jitter that every wait gets. */
  jitterShare?: number;
}

/** For a decision whose change set is thrown away. */
export const NO_ENVIRONMENT: Environment = { newId: () => '', sequence: () => 0, retentionMs: 0, batch: '' };

/** How many subjects, listeners or followers one decision works through before it leaves the rest to a job. */
export const PAGE = 200;

/** One input being applied to one workspace at one instant. */
export class Decision {
  readonly collections: Collections;
  readonly effort: Effort;
  /** These two reach other runs, so they are dealt with once the run at hand has been put back. A subject comes with what it was. */
  readonly changedSubjects = new Map<string, string>();
  readonly shortenedLines = new Set<string>();
  /** The event that changes a subject, if that is what is being applied. */
  subjectUpdate?: Cause;
  /** While a page of an event's job is done: the effects of the job so far. */
  paging?: { order: string; effects: EventEffect[] };

  constructor(
    readonly changeSet: ChangeSet,
    readonly workspace: Workspace,
    readonly now: Instant,
    readonly environment: Environment,
    /** Every event that was accepted before this instant is known to have been applied. */
    readonly caughtUpTo: Instant = -Infinity,
  ) {
    this.effort = new Effort(changeSet);
    this.collections = new Collections(changeSet, workspace.name);
  }

  raise(event: MorrowEvent, acceptedAt: Instant, depth: number): void {
    const { workspace } = this;
    const sequence = this.environment.sequence();
    const trigger = route(workspace, event, acceptedAt, sequence);
    if (trigger) this.changeSet.triggers.push({ ...trigger, depth });
    // An error that nobody listens for is no news: its run tells of it.
    else if (event.type !== RUN_ERRORED)
      logEvent(
        this,
        orderOf(acceptedAt, sequence),
        { event, acceptedAt, sequence, depth },
        whyUnrouted(workspace, event.type),
      );
  }

  /** Leaves a page of some work to a later decision: with `after`, to one that has caught up to that instant. */
  postpone(job: Job, id = this.environment.newId(), after?: Instant): void {
    const generation = job.generation + 1;
    const isReaction = job.kind !== 'forEach';
    this.collections.jobs().put(id, { ...job, generation });
    if (isReaction && after === undefined) this.changeSet.behind.add(this.workspace.name);
    this.changeSet.arm({
      workspace: this.workspace.name,
      id: timerId({ owner: id, slot: 'job' }),
      generation,
      dueAt: after ?? (isReaction ? BEFORE_ALL : this.now),
      listens: isReaction || after !== undefined || undefined,
    });
  }

  /** `now` may lag, so that nothing ends early. What a duration may count from goes by this, so that none is short. */
  get nowAtMost(): Instant {
    return Math.max(this.now, this.environment.nowAtMost ?? this.now);
  }

  /** For how long the log can show what ends now. It drops whole days, and so outlasts the retention period. */
  get inLogUntil(): Instant {
    return this.now + this.environment.retentionMs + 2 * 86_400_000;
  }
}
