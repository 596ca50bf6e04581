import { PASS_MS, type Timer, type TimerOrder } from '@morrow/contracts';
import type { Database } from '@morrow/database';
import { FIRST, identityOf } from './position.js';
import { deleteTimers, readTimers } from './timer.store.js';
import type { Fired } from './wheel.js';
import { Window } from './window.js';

const WARN_AHEAD_MS = 8000;
/** Warnings go out evenly, since a second's worth at once would hold up the calls that are due meanwhile. */
const WARN_EVERY_MS = 50;
const LOAD_EVERY_MS = 1000;
const LOOK_AHEAD_MS = WARN_AHEAD_MS + LOAD_EVERY_MS;
/** Snoozed timers fire together this often. Nearly all find nothing to do, so none is worth a message of its own. */
const SNOOZE_STEP_MS = 200;
const DELETE_AFTER_MS = 250;
const SWEEP_EVERY_MS = 5000;
const SENDS_IN_FLIGHT = 3;
const UNTIL_WOKEN_MS = 60_000;

const endOfSnooze = ({ dueAt }: Timer): number => Math.floor((dueAt + PASS_MS) / SNOOZE_STEP_MS) * SNOOZE_STEP_MS;

export interface Sizes {
  /** The most timers in the wheel, and the most that are sent but not yet deleted. */
  capacity: number;
  /** Rows in one read or delete. */
  rows: number;
  /** Timers in one send. */
  page: number;
}

export interface Wiring {
  /** Resolves once the due messages are safe. */
  send(fired: Fired): Promise<void>;
  /** Whether the resolver is so far behind that due timers are better left in their rows. */
  isBackedUp(): boolean;
  warn(timers: readonly Timer[]): Promise<void>;
  wakeWarning(): void;
  wakeFiring(): void;
  wakeTending(): void;
}

/**
 * Moves timers from the table through the wheel to their due messages. `fire`, `tend` and `warn` are the passes of
 * three loops, so that no query stands between a due instant and its message. Each answers the milliseconds
 * until its next pass.
 */
export class Timekeeper {
  private shards: readonly number[] = [];
  private window: Window;
  private readonly sends = new Set<Promise<void>>();
  private failure?: Error;
  /** Taken from the wheel but still in the table, where a read must pass over them. */
  private readonly taken = new Set<string>();
  /** Those of `taken` whose message is safe. */
  private readonly sent: Timer[] = [];
  /** Timers whose warning is yet to be sent. A warning only saves time, so one that is lost is not made up for. */
  private near: Timer[] = [];
  private deleteAt = Infinity;
  private sweepAt = 0;

  constructor(
    private readonly database: Pick<Database, 'now' | 'query'>,
    private readonly wiring: Wiring,
    private readonly sizes: Sizes = { capacity: 50_000, rows: 2000, page: 500 },
  ) {
    this.window = this.newWindow();
  }

  get loaded(): number {
    return this.window.wheel.size;
  }

  /** Starts afresh even when the shards are the same: in between, another process may have stored timers in them. */
  own(shards: readonly number[]): void {
    this.shards = shards;
    this.window = this.newWindow();
    this.wiring.wakeTending();
  }

  /** To be told after the commit. */
  stored(armed: readonly TimerOrder[], disarmed: readonly Timer[] = [], snoozed: readonly Timer[] = []): void {
    const { wheel } = this.window;
    for (const timer of disarmed) wheel.disarm(timer);
    for (const timer of snoozed) wheel.snooze(timer, endOfSnooze(timer));
    for (const timer of armed) wheel.dropSnoozed(timer);
    this.offer(armed);
  }

  async warn(): Promise<number> {
    const now = this.database.now();
    const [page, rest]: [Timer[], Timer[]] = [[], []];
    for (const timer of this.near) {
      if (timer.dueAt <= now) continue;
      (timer.dueAt <= now + WARN_AHEAD_MS && page.length < this.sizes.page ? page : rest).push(timer);
    }
    this.near = rest;
    if (page.length) await this.wiring.warn(page);
    if (page.length === this.sizes.page) return 0;
    return this.near.length ? WARN_EVERY_MS : UNTIL_WOKEN_MS;
  }

  async fire(): Promise<number> {
    if (this.sends.size >= SENDS_IN_FLIGHT) await Promise.race(this.sends);
    await this.throwFailure();
    if (this.sent.length >= this.sizes.capacity || this.wiring.isBackedUp()) return LOAD_EVERY_MS;
    const { wheel, hasRoom } = this.window;
    const fired = wheel.takeDue(this.database.now(), this.sizes.page);
    if (fired.due.length || fired.snoozed.length) {
      const sending: Promise<void> = this.send(fired).finally(() => this.sends.delete(sending));
      this.sends.add(sending);
    }
    if (!hasRoom && this.window.hasRoom) this.wiring.wakeTending();
    return Math.min((wheel.nextDueAt ?? Infinity) - this.database.now(), LOAD_EVERY_MS);
  }

  /** Reads and deletes take turns here, so a read never returns a row that `taken` has just forgotten. */
  async tend(): Promise<number> {
    const now = this.database.now();
    if (now >= this.deleteAt || this.sent.length >= this.sizes.capacity) await this.deleteSent();
    const { window, shards } = this;
    const loadAt = (): number =>
      shards.length && window.hasRoom ? window.cursor.dueAt - LOOK_AHEAD_MS + LOAD_EVERY_MS : Infinity;
    if (now >= loadAt()) {
      await window.load(
        now + LOOK_AHEAD_MS,
        (from, before, limit) => readTimers(this.database, shards, from, before, limit),
        this.isUntaken,
      );
    }
    if (now >= this.sweepAt && shards.length) await this.sweep(now);
    this.wiring.wakeFiring();
    return Math.min(Math.min(loadAt(), this.deleteAt) - this.database.now(), LOAD_EVERY_MS);
  }

  /** Finishes what is under way, so that the next owner repeats nothing. */
  async settle(): Promise<void> {
    await Promise.all(this.sends);
    while (this.sent.length) await this.deleteSent();
  }

  private readonly isUntaken = (timer: Timer): boolean => !this.taken.has(identityOf(timer));

  private newWindow(): Window {
    const { capacity, rows } = this.sizes;
    return new Window(capacity, rows, (timer) => {
      if (this.near.length < capacity && this.near.push(timer) === 1) this.wiring.wakeWarning();
    });
  }

  private offer(timers: readonly TimerOrder[]): void {
    const { nextDueAt } = this.window.wheel;
    for (const timer of timers) this.window.offer(timer);
    if (this.window.wheel.nextDueAt !== nextDueAt) this.wiring.wakeFiring();
  }

  private async send(fired: Fired): Promise<void> {
    const timers = [...fired.due, ...fired.snoozed];
    for (const timer of timers) this.taken.add(identityOf(timer));
    try {
      await this.wiring.send(fired);
    } catch (cause) {
      this.failure = new Error('Due messages could not be sent', { cause });
      for (const timer of timers) this.taken.delete(identityOf(timer));
      this.offer(timers);
      this.wiring.wakeFiring();
      return;
    }
    this.sent.push(...timers);
    if (this.deleteAt < Infinity) return;
    this.deleteAt = this.database.now() + DELETE_AFTER_MS;
    this.wiring.wakeTending();
  }

  /** Hands a failed send to the loop, which backs off. The sends after it end first, so the oldest is retried first. */
  private async throwFailure(): Promise<void> {
    if (!this.failure) return;
    await Promise.all(this.sends);
    const { failure } = this;
    this.failure = undefined;
    throw failure;
  }

  private async deleteSent(): Promise<void> {
    const timers = this.sent.slice(0, this.sizes.rows);
    await deleteTimers(this.database, timers);
    this.sent.splice(0, timers.length);
    for (const timer of timers) this.taken.delete(identityOf(timer));
    if (!this.sent.length) this.deleteAt = Infinity;
  }

  /** The backstop, for a row that a former owner of its shard stored after this one had loaded past it. */
  private async sweep(now: number): Promise<void> {
    const before = Math.min(now, this.window.cursor.dueAt);
    const overdue = await readTimers(this.database, this.shards, FIRST, before, this.sizes.rows);
    this.offer(overdue.filter(this.isUntaken));
    this.sweepAt = overdue.length < this.sizes.rows ? now + SWEEP_EVERY_MS : now + DELETE_AFTER_MS;
  }
}
