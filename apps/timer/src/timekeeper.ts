import type { Timer } from '@morrow/contracts';
import type { Database } from '@morrow/database';
import { Gathering, TIMERS_GATHER_MS } from '@morrow/messaging';
import type { Instant } from '@morrow/time';
import { LOOK_AHEAD_MS, pagesOf, WIDEST_MS } from './slots.js';
import { deletePages, insertPages, readPages, type StoredPage, unwantedTimers, withIds } from './timer.store.js';
import { Wheels } from './wheels.js';

const LOAD_EVERY_MS = 1000;
const DELETE_AFTER_MS = 250;
const SENDS_IN_FLIGHT = 3;

export interface Sizes {
  /** The timers in the wheel, beyond which it takes only pages that begin sooner than all of them. */
  capacity: number;
  /** Timers in one read. */
  read: number;
  /** Timers in one send. */
  send: number;
}

export interface Wiring {
  /** Resolves once the due messages are safe. */
  send(due: readonly Timer[]): Promise<void>;
  /** Whether the resolver is so far behind with a workspace that its due timers are better left in their rows. */
  isBackedUp: (workspace: string) => boolean;
  wakeFiring(): void;
  wakeTending(): void;
}

interface Loaded extends Omit<StoredPage, 'timers'> {
  /** How many of its timers have no safe message yet. */
  unsent: number;
}

interface Entry {
  timer: Timer;
  page: Loaded;
}

/**
 * Moves timers from coarse pages to fine ones, and through the wheel to their due messages. `split`, `tend` and `fire`
 * are the passes of three loops, so that no query stands between a due instant and its message. Each answers the
 * milliseconds until its next pass.
 */
export class Timekeeper {
  private shards: readonly number[] = [];
  private wheel: Wheels<Entry>;
  /** The pages that are in the wheel, or have left it and are still in the table. */
  private readonly pages = new Map<string, Loaded>();
  private readonly sent: Loaded[] = [];
  private readonly sends = new Set<Promise<void>>();
  private readonly gathering = new Gathering(TIMERS_GATHER_MS);
  private failure?: Error;
  private loadAt = 0;
  /** A page that is near was left in the table for want of room. */
  private isShort = false;
  private deleteAt = Infinity;

  constructor(
    private readonly database: Pick<Database, 'now' | 'query' | 'transaction'>,
    private readonly wiring: Wiring,
    private readonly sizes: Sizes = { capacity: 50_000, read: 5000, send: 500 },
  ) {
    this.wheel = new Wheels(sizes.capacity);
  }

  get loaded(): number {
    return this.wheel.size;
  }

  /** Starts afresh, so the sent timers of a page that was under way are sent again. */
  own(shards: readonly number[]): void {
    this.shards = shards;
    this.wheel = new Wheels(this.sizes.capacity);
    for (const page of this.pages.values()) if (page.unsent > 0) this.pages.delete(page.id);
    this.loadSoon();
  }

  /** To be told after the commit. */
  stored(pages: readonly StoredPage[]): void {
    const before = this.database.now() + LOOK_AHEAD_MS;
    this.admit(pages.filter(({ coarse, wakesAt }) => !coarse && wakesAt < before));
  }

  async fire(): Promise<number> {
    if (this.sends.size >= SENDS_IN_FLIGHT) await Promise.race(this.sends);
    await this.throwFailure();
    const [{ isBackedUp }, now] = [this.wiring, this.database.now()];
    const pauseMs = this.gathering.pauseMs(now);
    if (pauseMs > 0) return pauseMs;
    const due = this.wheel.takeDue(now, this.sizes.send, isBackedUp);
    if (due.length > 0) {
      this.gathering.began(due.length, due.length >= this.sizes.send, now);
      const sending: Promise<void> = this.send(due, this.wheel).finally(() => this.sends.delete(sending));
      this.sends.add(sending);
      if (this.isShort) this.loadSoon();
    }
    return Math.min(this.wheel.nextDueAt(isBackedUp) - this.database.now(), LOAD_EVERY_MS);
  }

  /** Reads and deletes take turns here, so a read never returns a page that has just been forgotten. */
  async tend(): Promise<number> {
    if (this.database.now() >= this.deleteAt) await this.deleteSent();
    if (this.database.now() >= this.loadAt) await this.load(this.database.now());
    return Math.min(this.loadAt, this.deleteAt) - this.database.now();
  }

  /** Two owners that split one page merely repeat its timers. */
  async split(): Promise<number> {
    const { database, shards } = this;
    const now = database.now();
    const coarse = await readPages(database, { coarse: true, before: now + LOOK_AHEAD_MS, shards }, this.sizes.read);
    if (!coarse[0]) return LOAD_EVERY_MS;
    const timers = coarse.flatMap((page) => page.timers);
    const unwanted = await unwantedTimers(
      database,
      timers.filter(({ dueAt }) => dueAt > now + WIDEST_MS),
    );
    const wanted = timers.filter((timer) => !unwanted.has(timer));
    const finer = withIds(pagesOf(wanted, coarse[0].shard, now), now);
    await database.transaction((tx) => Promise.all([deletePages(tx, coarse), insertPages(tx, finer)]));
    this.stored(finer);
    return 0;
  }

  /** Finishes what is under way, so that the next owner repeats little. */
  async settle(): Promise<void> {
    await Promise.all(this.sends);
    if (this.sent.length > 0) await this.deleteSent();
  }

  private loadSoon(): void {
    this.loadAt = 0;
    this.wiring.wakeTending();
  }

  private async load(now: Instant): Promise<void> {
    const [{ shards }, sooner] = [this, this.wheel.full()];
    this.loadAt = now + LOAD_EVERY_MS;
    this.isShort = sooner.length > 0;
    const search = { coarse: false, before: now + LOOK_AHEAD_MS, shards, sooner };
    const pages = await readPages(this.database, { ...search, except: [...this.pages.keys()] }, this.sizes.read);
    if (pages.reduce((count, { timers }) => count + timers.length, 0) >= this.sizes.read) this.loadAt = 0;
    this.admit(pages);
  }

  private admit(pages: readonly StoredPage[]): void {
    const { size } = this.wheel;
    for (const { timers, ...key } of pages) {
      if (this.pages.has(key.id) || !this.shards.includes(key.shard)) continue;
      if (key.wakesAt >= this.wheel.roomBefore(key.workspace)) {
        this.isShort = true;
        continue;
      }
      const page = { ...key, unsent: timers.length };
      this.pages.set(page.id, page);
      for (const timer of timers) this.wheel.add(key.workspace, timer.dueAt, { timer, page });
    }
    if (this.wheel.size > size) this.wiring.wakeFiring();
  }

  private async send(due: readonly Entry[], wheel: Wheels<Entry>): Promise<void> {
    try {
      await this.wiring.send(due.map(({ timer }) => timer));
    } catch (cause) {
      this.failure = new Error('Due messages could not be sent', { cause });
      for (const entry of due) wheel.add(entry.page.workspace, entry.timer.dueAt, entry);
      return this.wiring.wakeFiring();
    }
    for (const { page } of due) if (--page.unsent === 0) this.sent.push(page);
    if (this.sent.length === 0 || this.deleteAt < Infinity) return;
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
    const pages = [...this.sent];
    await deletePages(this.database, pages);
    this.sent.splice(0, pages.length);
    for (const { id } of pages) this.pages.delete(id);
    this.deleteAt = this.sent.length > 0 ? this.database.now() + DELETE_AFTER_MS : Infinity;
  }
}
