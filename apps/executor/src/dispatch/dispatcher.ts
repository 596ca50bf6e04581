import type { Delivery } from '@morrow/catalog';
import { Database } from '@morrow/database';
import { Settings } from '@morrow/service';
import { Injectable } from '@nestjs/common';
import { withheld } from '../attempts/attempt.js';
import { type CatalogView, isExpired } from '../attempts/gate.js';
import { Signals } from '../attempts/signals.js';
import { ExecutorMetrics } from '../executor.metrics.js';
import { Performer } from '../send/performer.js';
import { Capacity } from './capacity.js';
import { Lane, type Clearance, type Endpoint, type Held } from './lane.js';
import { Lease } from './lease.js';
import { Recorder } from './recorder.js';

/** The longest that an attempt may begin after the check of its withdrawal and switches. */
const CLEARANCE_MS = 200;
const TICK_MS = 1000;
/** A lane keeps in memory what it would get through in this many ticks. */
const TICKS_AHEAD = 3;
/** Endpoints beyond this stay in the database until a sweep finds them again. */
const MOST_LANES = 50_000;

const isCleared = (held: Held | undefined, at: number): held is Held & { clearance: Clearance } =>
  held?.clearance !== undefined && at - held.clearance.at <= CLEARANCE_MS;

/** Begins claimed attempts as their endpoints have room. It never waits for the database. */
@Injectable()
export class Dispatcher {
  readonly capacity: Capacity;
  /** The lanes that have room for a call, and attempts that must be checked or fetched first. */
  readonly hungry = new Set<Lane>();
  private readonly lanes = new Map<string, Lane>();
  private readonly endpoints = new Map<string, Endpoint>();
  /** The lanes that have work and no call under way whose end would bring their turn. */
  private readonly starved = new Set<Lane>();
  private stopped = false;

  constructor(
    settings: Settings,
    private readonly database: Database,
    private readonly signals: Signals,
    private readonly lease: Lease,
    private readonly recorder: Recorder,
    private readonly performer: Performer,
    private readonly metrics: ExecutorMetrics,
  ) {
    this.capacity = new Capacity(settings.executorConcurrency);
    signals.on('queued', (endpoints) => this.noteBacklog(endpoints));
    signals.on('lapsed', () => {
      this.handBackAll();
      performer.abort();
    });
  }

  get running(): number {
    return this.capacity.running;
  }

  /** For one batch, in order: whether each attempt can be held in memory without overtaking one in the database. */
  planRoom(): (workspace: string, endpoint: string, weight: number) => boolean {
    const planned = new Map<string, number>();
    let total = 0;
    return (workspace, endpoint, weight) => {
      const lane = this.lanes.get(endpoint);
      const laneWeight = planned.get(endpoint) ?? lane?.weight ?? 0;
      if (this.stopped || lane?.backlog || this.capacity.freeWeight(workspace, laneWeight, total) <= 0) return false;
      planned.set(endpoint, laneWeight + weight);
      total += weight;
      return true;
    };
  }

  /** Takes attempts whose claim is committed. `checked`: the catalog against which that same claim checked them. */
  accept(attempts: readonly Held[], checked?: CatalogView): void {
    if (this.stopped) return this.recorder.handBack(attempts);
    const now = performance.now();
    const byLane = new Map<Lane, Held[]>();
    for (const held of attempts) {
      const lane = this.laneOf(held.endpoint);
      held.claimedAt = now;
      this.capacity.weigh(lane, held.weight);
      if (!byLane.get(lane)?.push(held)) byLane.set(lane, [held]);
    }
    for (const [lane, arrivals] of byLane) {
      for (const held of arrivals.slice(0, Math.max(0, this.reach(lane) - lane.queue.length))) {
        const delivery = checked?.deliveries.get(held.attempt.workspace);
        held.clearance = delivery && { at: now, delivery };
      }
      lane.queue.add(arrivals);
      this.pump(lane);
    }
  }

  /** How many of a lane's attempts can be expected to begin while a clearance lasts. */
  reach(lane: Lane): number {
    return this.capacity.freeCalls(lane) + lane.pace(performance.now());
  }

  /** Takes attempts out of a lane's queue, and answers with those that were still in it. */
  remove(lane: Lane, attempts: ReadonlySet<Held>): Held[] {
    const removed = lane.queue.remove(attempts);
    for (const held of removed) this.capacity.weigh(lane, -held.weight);
    return removed;
  }

  pump(lane: Lane): void {
    if (this.stopped || !this.lease.mayBegin || this.recorder.isFull) return;
    const { wanting } = lane.endpoint;
    while (lane.queue.length > 0 || lane.backlog > 0) {
      wanting.add(lane);
      if (this.capacity.freeCalls(lane) === 0) {
        if (lane.endpoint.running === 0) this.starved.add(lane);
        return;
      }
      const at = performance.now();
      const [held, later] = [lane.queue.at(0), lane.queue.at(lane.reserve(at))];
      if (!isCleared(held, at)) return this.feed(lane);
      if (later ? !isCleared(later, at) : lane.backlog > 0) this.feed(lane);
      lane.queue.drop(1);
      const now = this.database.now();
      if (isExpired(held.attempt, now)) {
        this.capacity.weigh(lane, -held.weight);
        this.recorder.record(withheld({ ...held, hasSlot: true }, 'expired', now));
      } else {
        void this.perform(lane, held, held.clearance.delivery, now);
      }
    }
    // The others' shares have grown.
    const [next] = wanting.delete(lane) ? wanting : [];
    if (next) this.pump(next);
  }

  /** Returns to the database what a slow endpoint will not reach soon, where other executors and the sweep see it. */
  runOnce(): number {
    const claimedBefore = performance.now() - TICK_MS;
    for (const lane of this.lanes.values()) {
      const keep = TICKS_AHEAD * lane.ended + this.capacity.freeCalls(lane);
      if ((lane.queue.at(keep)?.claimedAt ?? Infinity) < claimedBefore) this.handBack(lane, keep);
      if (lane.weight + lane.backlog + lane.ended === 0) this.lanes.delete(lane.name);
      lane.ended = 0;
      this.pump(lane);
    }
    const inUse = new Set([...this.lanes.values()].map(({ endpoint }) => endpoint));
    for (const [name, endpoint] of this.endpoints) if (!inUse.has(endpoint)) this.endpoints.delete(name);
    return TICK_MS;
  }

  /** Begins nothing more. Calls under way go on. */
  stop(): void {
    this.stopped = true;
    this.handBackAll();
  }

  private async perform(lane: Lane, held: Held, delivery: Delivery, beganAt: number): Promise<void> {
    const { attempt, claim, place } = held;
    this.capacity.countCall(lane, 1);
    this.metrics.began(beganAt - attempt.dueAt);
    const permitted = (): boolean => this.lease.holds(claim);
    const outcome = await this.performer.perform(attempt, delivery, permitted);
    // A call that was cut off with its lease has no outcome. Recovery repeats it.
    if (outcome.kind !== 'error' || permitted()) {
      this.recorder.record({
        attempt,
        claim,
        place,
        hasSlot: true,
        beganAt,
        endedAt: this.database.nowAtMost(),
        outcome,
      });
    }
    this.capacity.countCall(lane, -1);
    this.capacity.weigh(lane, -held.weight);
    lane.noteEnd(performance.now());
    for (const starved of this.starved) {
      this.starved.delete(starved);
      this.pump(starved);
      break;
    }
    // The lane goes to the back of the turns. If the next has no call under way, the free place is kept for it.
    const { wanting } = lane.endpoint;
    if (wanting.delete(lane)) wanting.add(lane);
    const [next] = wanting;
    if (next) this.pump(next);
    if (next !== lane && next?.running !== 0) this.pump(lane);
  }

  private feed(lane: Lane): void {
    if (this.hungry.has(lane)) return;
    this.hungry.add(lane);
    this.signals.emit('hungry');
  }

  private noteBacklog(endpoints: Iterable<string>): void {
    for (const endpoint of endpoints) {
      if (this.lanes.size >= MOST_LANES && !this.lanes.has(endpoint)) continue;
      const lane = this.laneOf(endpoint);
      lane.backlog += 1;
      this.pump(lane);
    }
  }

  private handBackAll(): void {
    for (const lane of this.lanes.values()) if (lane.queue.length > 0) this.handBack(lane, 0);
  }

  private handBack(lane: Lane, keep: number): void {
    const surplus = lane.queue.cut(keep);
    for (const held of surplus) this.capacity.weigh(lane, -held.weight);
    lane.backlog += 1;
    this.recorder.handBack(surplus);
  }

  private laneOf(name: string): Lane {
    const known = this.lanes.get(name);
    if (known) return known;
    const [workspace = '', target = ''] = name.split(/\/(.*)/s);
    const concurrency = this.performer.concurrencyOf(target);
    const endpoint = this.endpoints.get(target) ?? { name: target, concurrency, running: 0, wanting: new Set() };
    const lane = new Lane(name, workspace, endpoint);
    this.endpoints.set(target, endpoint);
    this.lanes.set(name, lane);
    return lane;
  }
}
