import type { Delivery } from '@morrow/catalog';
import type { Claimed } from '../attempts/attempt.js';
import { DueQueue } from './due.queue.js';

/** The finding that an attempt is neither withdrawn nor switched off. It soon goes stale. */
export interface Clearance {
  /** From before the reading, so that it has missed no earlier change. By `performance.now()`, as are the other times here. */
  at: number;
  delivery: Delivery;
}

/** A claimed attempt in memory. */
export interface Loaded extends Claimed {
  weight: number;
  claimedAt: number;
  clearance: Clearance | undefined;
}

const PACE_SPAN_MS = 100;
const MOST_IN_RESERVE = 500;

/** A host and port, a topic or the mail server, which the queues of several workspaces may share. */
export interface Endpoint {
  readonly name: string;
  readonly concurrency: number;
  running: number;
  /** The queues that have attempts waiting, in the order of their turns. */
  readonly wanting: Set<EndpointQueue>;
}

/** One workspace's queue for one endpoint in one executor: its calls under way, and the claimed attempts that are next, oldest first. */
export class EndpointQueue {
  readonly waiting = new DueQueue<Loaded>(({ attempt }) => attempt.dueAt);
  running = 0;
  /** Of the attempts that are queued here or running. */
  weight = 0;
  /** 0 when the endpoint's queue in the database is known to be empty; it grows with every word of new rows there. */
  backlog = 0;
  /** The calls that have ended since the dispatcher last looked. */
  ended = 0;
  private spanStart = 0;
  private endedInSpan = 0;
  private endedInLastSpan = 0;

  constructor(
    readonly name: string,
    readonly workspace: string,
    readonly endpoint: Endpoint,
  ) {}

  noteEnd(now: number): void {
    this.roll(now);
    this.endedInSpan += 1;
    this.ended += 1;
  }

  /** About how many calls end in a tenth of a second. */
  pace(now: number): number {
    this.roll(now);
    return Math.max(this.endedInSpan, this.endedInLastSpan);
  }

  /** How many attempts must be ready for the calls to go on while more are checked or fetched. */
  reserve(now: number): number {
    return Math.min(this.pace(now) >> 2, MOST_IN_RESERVE);
  }

  private roll(now: number): void {
    if (now - this.spanStart < PACE_SPAN_MS) return;
    this.endedInLastSpan = now - this.spanStart < 2 * PACE_SPAN_MS ? this.endedInSpan : 0;
    this.endedInSpan = 0;
    this.spanStart = now;
  }
}
