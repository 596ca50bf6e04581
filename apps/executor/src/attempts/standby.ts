import { Catalog, takePasses } from '@morrow/catalog';
import { PASS_MS, type Rehearsed } from '@morrow/contracts';
import { Database, type Tx } from '@morrow/database';
import { Bus, Gathering } from '@morrow/messaging';
import { Injectable } from '@nestjs/common';
import { DueQueue } from '../dispatch/due.queue.js';
import { weightOf } from '../dispatch/lane.js';
import { ExecutorMetrics } from '../executor.metrics.js';
import { Admission } from './admission.js';
import type { Encoded } from './attempts.store.js';
import { Signals } from './signals.js';

const MIB = 1024 * 1024;
/** Some 35,000 ordinary attempts. */
const MOST_WEIGHT = 64 * MIB;
/** The first page of a burst is small, so that calls go out while the next is taken. */
const PAGE = { first: 250, most: 2000, weight: 4 * MIB };
/** This many due at once are a burst. */
const BURST = 1000;
/** Above about 1,000 calls a second, those of this long share a transaction. One for each would take half the process. */
const GATHER_MS = 5;
const UNTIL_WOKEN_MS = 60_000;

type Ready = Rehearsed & Encoded;

/**
 * Holds rehearsed attempts until they are due, and then admits those whose pass it can take. It only saves time: for
 * an attempt that is dropped or lost here the timer fires, and the resolver decides afresh.
 */
@Injectable()
export class Standby {
  private readonly waiting = new DueQueue<Ready>(({ timer }) => timer.dueAt);
  private readonly gathering = new Gathering(GATHER_MS);
  private weight = 0;
  private lastPage = 0;

  constructor(
    private readonly database: Database,
    private readonly bus: Bus,
    private readonly catalog: Catalog,
    private readonly admission: Admission,
    private readonly signals: Signals,
    private readonly metrics: ExecutorMetrics,
  ) {}

  /** Keeps those that are not due yet, as far as there is room, and snoozes their timers. */
  offer(tx: Tx, offered: readonly Rehearsed[]): void {
    const now = this.database.now();
    let room = MOST_WEIGHT - this.weight;
    const kept: Ready[] = [];
    for (const { workspace, pass, revision, timer, attempt } of offered) {
      if (timer.dueAt <= now || room <= 0) continue;
      const body = JSON.stringify(attempt);
      room -= weightOf(body);
      kept.push({ workspace, pass, revision, timer, attempt, body });
    }
    if (kept.length < offered.length) tx.afterCommit(() => this.metrics.rehearsed(0, offered.length - kept.length));
    if (kept.length === 0) return;
    this.bus.send(
      tx,
      'timers',
      kept.map(({ timer: { workspace, id, generation, dueAt } }) => ({
        workspace,
        id,
        generation,
        dueAt,
        snooze: true,
      })),
    );
    tx.afterCommit(() => this.keep(kept));
  }

  async runOnce(): Promise<number> {
    const pauseMs = this.gathering.pauseMs(performance.now());
    if (pauseMs > 0) return pauseMs;
    const now = this.database.now();
    if (this.waiting.dueAt(BURST) <= now) this.bus.rush.begin();
    const page = this.takeDue(now);
    if (page.length > 0) {
      this.gathering.began(page.length, this.waiting.dueAt(0) <= now, performance.now());
      await this.database.transaction((tx) => this.admit(tx, page), { keyed: true });
    }
    return Math.min(this.waiting.dueAt(0) - this.database.now(), UNTIL_WOKEN_MS);
  }

  /** For an executor that stops: lets the timers of all that it holds fire on time. */
  async standDown(): Promise<void> {
    const held = this.waiting.cut(0);
    this.weight = 0;
    if (held.length > 0) await this.database.transaction((tx) => Promise.resolve(this.endSnoozes(tx, held)));
  }

  private keep(arrivals: readonly Ready[]): void {
    this.waiting.add(arrivals);
    for (const { body } of arrivals) this.weight += weightOf(body);
    this.signals.emit('rehearsed');
  }

  private takeDue(now: number): Ready[] {
    const most = Math.min(Math.max(PAGE.first, 2 * this.lastPage), PAGE.most);
    const page: Ready[] = [];
    let weight = 0;
    for (const ready of this.waiting.first(most)) {
      if (ready.timer.dueAt > now || weight >= PAGE.weight) break;
      page.push(ready);
      weight += weightOf(ready.body);
    }
    this.waiting.drop(page.length);
    this.weight -= weight;
    this.lastPage = page.length;
    return page;
  }

  /** It goes by the catalog in memory, which saves a round trip unless that has changed. */
  private async admit(tx: Tx, page: readonly Ready[], view = this.catalog.lastRead): Promise<void> {
    const now = this.database.now();
    const holds = ({ workspace, revision, timer }: Rehearsed): boolean =>
      view.workspaces.get(workspace)?.revision === revision && now < timer.dueAt + PASS_MS;
    // A message that came twice is here twice.
    const wanted = [...new Map(page.filter(holds).map((ready) => [ready.pass, ready])).values()];
    const passes = wanted.map(({ attempt, pass }) => ({ run: attempt.run, id: pass }));
    const missed = await takePasses(tx, passes, now, view.revision);
    if (!missed) return this.admit(tx, page, await this.catalog.read(tx));
    this.endSnoozes(tx, [
      ...page.filter((rehearsed) => !holds(rehearsed)),
      ...wanted.filter((_, index) => missed.has(index)),
    ]);
    const taken = wanted.filter((_, index) => !missed.has(index));
    tx.afterCommit(() => this.metrics.rehearsed(taken.length, page.length - taken.length));
    await this.admission.admitRehearsed(tx, taken, view);
  }

  private endSnoozes(tx: Tx, dropped: readonly Rehearsed[]): void {
    this.bus.send(
      tx,
      'timers',
      dropped.map(({ timer }) => timer),
    );
  }
}
