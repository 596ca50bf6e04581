import { Database } from '@morrow/database';
import { Logger } from '@morrow/service';
import { Injectable } from '@nestjs/common';
import type { Claim } from '../attempts/attempt.js';
import { Signals } from '../attempts/signals.js';
import { deleteLease, extendLease, insertLease } from './leases.store.js';

const RENEW_MS = 2000;
/*
 * All three count from the start of the last renewal. Attempts stop beginning, then calls under way are cut off, and
 * only then may others repeat them. So the receiver has had nine seconds or more to finish with the original.
 */
const BEGINS_WITHIN_MS = 6000;
const LAPSES_AFTER_MS = 13_000;
const ENDS_AFTER_MS = 15_000;

/** A claim that has not reported its commit after this long may have committed without our hearing of it. */
const DOUBT_AFTER_MS = 10_000;
const FORGET_DOUBT_AFTER_MS = 120_000;

/** This process's right to the attempts that it has claimed. Heartbeats keep it, however long a call takes. */
@Injectable()
export class Lease {
  private id?: number;
  private renewedAt = -Infinity;
  private steadySince = Infinity;
  private lapseTimer?: NodeJS.Timeout;
  private lastClaim = 0;
  /** When each unconfirmed claim was opened. */
  private readonly open = new Map<Claim, number>();

  constructor(
    private readonly database: Database,
    private readonly signals: Signals,
    private readonly logger: Logger,
  ) {}

  get mayBegin(): boolean {
    return this.ageMs < BEGINS_WITHIN_MS;
  }

  /** For how long the database has been answering this process without a break. */
  get steadyMs(): number {
    return this.mayBegin ? performance.now() - this.steadySince : 0;
  }

  /** Reads the clock rather than trust the timer, which a process that was frozen may not have run yet. */
  holds(claim: Claim): boolean {
    return claim.lease === this.id && this.ageMs < LAPSES_AFTER_MS;
  }

  openClaim(): Claim | undefined {
    if (this.id === undefined || !this.mayBegin) return undefined;
    this.lastClaim = (this.lastClaim + 1) % 2 ** 31;
    const claim = { lease: this.id, number: this.lastClaim };
    this.open.set(claim, performance.now());
    return claim;
  }

  /** Call once the claim is committed. When this is false its attempts must be left alone: recovery has them. */
  confirm(claim: Claim): boolean {
    if (!this.holds(claim)) return false;
    const now = performance.now();
    if (now - (this.open.get(claim) ?? -Infinity) < DOUBT_AFTER_MS) return this.open.delete(claim);
    this.open.set(claim, now - DOUBT_AFTER_MS);
    return false;
  }

  /** The claims that can no longer be confirmed, and whose rows, if there are any, nobody is working on. */
  doubtfulClaims(): Claim[] {
    const now = performance.now();
    const doubtful = [...this.open].filter(([, openedAt]) => now - openedAt >= DOUBT_AFTER_MS);
    for (const [claim, openedAt] of doubtful) if (now - openedAt > FORGET_DOUBT_AFTER_MS) this.open.delete(claim);
    return doubtful.map(([claim]) => claim);
  }

  async runOnce(): Promise<number> {
    if (this.ageMs < RENEW_MS) return RENEW_MS - this.ageMs;
    if (this.ageMs >= LAPSES_AFTER_MS) this.lose();
    const before = this.id;
    const askedAt = performance.now();
    const endsAt = this.database.now() + ENDS_AFTER_MS;
    const id = await (before === undefined
      ? insertLease(this.database, endsAt)
      : extendLease(this.database, before, endsAt));
    if (id === undefined || this.id !== before) {
      this.lose();
      return 0;
    }
    if (!this.mayBegin) this.steadySince = performance.now();
    this.id = id;
    this.renewedAt = askedAt;
    clearTimeout(this.lapseTimer);
    this.lapseTimer = setTimeout(() => this.lose(), LAPSES_AFTER_MS - this.ageMs).unref();
    return RENEW_MS;
  }

  /** Ends the lease at once, for an executor that has nothing under way. */
  async release(): Promise<void> {
    if (this.id !== undefined) await deleteLease(this.database, this.id);
  }

  /** Stops acting under the lease, and leaves its row to run out. The next renewal takes a new one. */
  lapse(): void {
    clearTimeout(this.lapseTimer);
    this.id = undefined;
    this.renewedAt = -Infinity;
    this.open.clear();
    this.signals.emit('lapsed');
  }

  private lose(): void {
    if (this.id === undefined) return;
    this.logger.warn({ lease: this.id }, 'The executor could not renew its lease; calls under way will be repeated');
    this.lapse();
  }

  private get ageMs(): number {
    return performance.now() - this.renewedAt;
  }
}
