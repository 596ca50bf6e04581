import type { MorrowEvent } from '@morrow/contracts';
import type { Instant } from '@morrow/time';
import { Effort } from './effort.js';
import { route } from './start/route.js';
import { alarmId, BEFORE_ALL } from './state/alarm.js';
import type { Draft } from './state/draft.js';
import { type Job, Shelves } from './state/shelves.js';
import type { Workspace } from './workspace.js';

/** What a decision needs that is neither state nor time. */
export interface Environment {
  newId(): string;
  /** Rises with every call; orders the events that runs raise. */
  sequence(): number;
  retentionMs: number;
}

/** How many subjects, listeners or followers one decision works through before it leaves the rest to a job. */
export const PAGE = 200;

/** One input being applied to one workspace at one instant. */
export class Decision {
  readonly shelves: Shelves;
  readonly effort = new Effort();
  /** These two reach other runs, so they are dealt with once the run at hand has been put back. */
  readonly changedSubjects = new Set<string>();
  readonly shortenedLines = new Set<string>();

  constructor(
    readonly draft: Draft,
    readonly workspace: Workspace,
    readonly now: Instant,
    readonly environment: Environment,
  ) {
    this.shelves = new Shelves(draft, workspace.name);
  }

  raise(event: MorrowEvent, acceptedAt: Instant, depth: number): void {
    const trigger = route(this.workspace, event, acceptedAt, this.environment.sequence());
    if (trigger) this.draft.triggers.push({ ...trigger, depth });
  }

  /** Leaves the next page of some work to a later decision. */
  postpone(job: Job, id = this.environment.newId()): void {
    const generation = job.generation + 1;
    this.shelves.jobs().put(id, { ...job, generation });
    this.draft.arm({
      workspace: this.workspace.name,
      id: alarmId({ owner: id, slot: 'job' }),
      generation,
      ...(job.kind === 'forEach' ? { dueAt: this.now } : { dueAt: BEFORE_ALL, listens: true }),
    });
  }
}
