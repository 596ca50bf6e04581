import { Injectable } from '@nestjs/common';
import type { CatalogView, Delivery } from '@morrow/catalog';
import { Database } from '@morrow/database';
import { CLEARANCE_MS, isExpired } from '@morrow/engine';
import { Settings } from '@morrow/service';
import { withheld } from '../attempts/attempt.js';
import { Signals } from '../attempts/signals.js';
import { ExecutorMetrics } from '../executor.metrics.js';
import { Performer } from '../send/performer.js';
import { Capacity } from './capacity.js';
import { EndpointQueue, type Clearance, type Endpoint, type Loaded } from './endpoint.queue.js';
import { Lease } from './lease.js';
import { Recorder } from './recorder.js';

const TICK_MS = 1000;
/** A queue keeps in memory what it would get through in this many ticks. */
const TICKS_AHEAD = 3;
/** Endpoints beyond this stay in the database until a sweep finds them again. */
const MOST_QUEUES = 50_000;

const isCleared = (loaded: Loaded | undefined, at: number): loaded is Loaded & { clearance: Clearance } =>
  loaded?.clearance !== undefined && at - loaded.clearance.at <= CLEARANCE_MS;

/** The catalog, and when it was asked for. */
export interface Reading {
  view: CatalogView;
  at: number;
}

/** Begins claimed attempts as their endpoints have room. It never waits for the database. */
@Injectable()
export class Dispatcher {
  readonly capacity: Capacity;
  /** The queues that have room for a call, and attempts that must be checked or fetched first. */
  readonly toPrefetch = new Set<EndpointQueue>();
  private readonly queues = new Map<string, EndpointQueue>();
  private readonly endpoints = new Map<string, Endpoint>();
  /** The queues that have work and no call under way whose end would bring their turn. */
  private readonly starved = new Set<EndpointQueue>();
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
      const queue = this.queues.get(endpoint);
      const queueWeight = planned.get(endpoint) ?? queue?.weight ?? 0;
      if (this.stopped || queue?.backlog || this.capacity.freeWeight(workspace, queueWeight, total) <= 0) return false;
      planned.set(endpoint, queueWeight + weight);
      total += weight;
      return true;
    };
  }

  /** Takes attempts whose claim is committed. `checked`: the catalog against which that same claim checked them. */
  accept(attempts: readonly Loaded[], checked?: Reading): void {
    if (this.stopped) return this.recorder.handBack(attempts);
    const now = performance.now();
    const byQueue = new Map<EndpointQueue, Loaded[]>();
    for (const loaded of attempts) {
      const queue = this.queueOf(loaded.queueName);
      loaded.claimedAt = now;
      this.capacity.weigh(queue, loaded.weight);
      if (!byQueue.get(queue)?.push(loaded)) byQueue.set(queue, [loaded]);
    }
    for (const [queue, arrivals] of byQueue) {
      for (const loaded of arrivals.slice(0, Math.max(0, this.reach(queue) - queue.waiting.length))) {
        const delivery = checked?.view.deliveries.get(loaded.attempt.workspace);
        loaded.clearance = checked && delivery && { at: checked.at, delivery };
      }
      queue.waiting.add(arrivals);
      this.pump(queue);
    }
  }

  /** How many of a queue's attempts can be expected to begin while a clearance lasts. */
  reach(queue: EndpointQueue): number {
    return this.capacity.freeCalls(queue) + queue.pace(performance.now());
  }

  /** Takes attempts out of a queue's queue, and answers with those that were still in it. */
  remove(queue: EndpointQueue, attempts: ReadonlySet<Loaded>): Loaded[] {
    const removed = queue.waiting.remove(attempts);
    for (const loaded of removed) this.capacity.weigh(queue, -loaded.weight);
    return removed;
  }

  pump(queue: EndpointQueue): void {
    if (this.stopped || !this.lease.mayBegin || this.recorder.isFull) return;
    const { wanting } = queue.endpoint;
    while (queue.waiting.length > 0 || queue.backlog > 0) {
      wanting.add(queue);
      if (this.capacity.freeCalls(queue) === 0) {
        if (queue.endpoint.running === 0) this.starved.add(queue);
        return;
      }
      const at = performance.now();
      const [loaded, later] = [queue.waiting.at(0), queue.waiting.at(queue.reserve(at))];
      if (!isCleared(loaded, at)) return this.askForPrefetch(queue);
      if (later ? !isCleared(later, at) : queue.backlog > 0) this.askForPrefetch(queue);
      queue.waiting.drop(1);
      const now = this.database.now();
      if (isExpired(loaded.attempt, now)) {
        this.capacity.weigh(queue, -loaded.weight);
        this.recorder.record(withheld({ ...loaded, hasSlot: true }, 'expired', now));
      } else {
        void this.perform(queue, loaded, loaded.clearance.delivery, now);
      }
    }
    // The others' shares have grown.
    const next = wanting.delete(queue) && this.nextAt(queue.endpoint);
    if (next) this.pump(next);
  }

  /** Returns to the database what a slow endpoint will not reach soon, where other executors and the sweep see it. */
  runOnce(): number {
    const claimedBefore = performance.now() - TICK_MS;
    for (const queue of this.queues.values()) {
      const keep = TICKS_AHEAD * queue.ended + this.capacity.freeCalls(queue);
      if ((queue.waiting.at(keep)?.claimedAt ?? Infinity) < claimedBefore) this.handBack(queue, keep);
      if (queue.weight + queue.backlog + queue.ended === 0) this.queues.delete(queue.name);
      queue.ended = 0;
      this.pump(queue);
    }
    const inUse = new Set([...this.queues.values()].map(({ endpoint }) => endpoint));
    for (const [name, endpoint] of this.endpoints) if (!inUse.has(endpoint)) this.endpoints.delete(name);
    return TICK_MS;
  }

  /** Begins nothing more. Calls under way go on. */
  stop(): void {
    this.stopped = true;
    this.handBackAll();
  }

  private async perform(queue: EndpointQueue, loaded: Loaded, delivery: Delivery, beganAt: number): Promise<void> {
    const { attempt, claim, position } = loaded;
    this.capacity.countCall(queue, 1);
    this.metrics.began(beganAt - attempt.dueAt);
    const permitted = (): boolean => this.lease.holds(claim);
    const outcome = await this.performer.perform(attempt, delivery, permitted);
    // A call that was cut off with its lease has no outcome. Recovery repeats it.
    if (outcome.kind !== 'error' || permitted()) {
      this.recorder.record({
        attempt,
        claim,
        position,
        hasSlot: true,
        beganAt,
        endedAt: this.database.nowAtMost(),
        outcome,
      });
    }
    this.capacity.countCall(queue, -1);
    this.capacity.weigh(queue, -loaded.weight);
    queue.noteEnd(performance.now());
    for (const starved of this.starved) {
      this.starved.delete(starved);
      this.pump(starved);
      break;
    }
    // The queue goes to the back of the turns. If the next has no call under way, the free place is kept for it.
    const { wanting } = queue.endpoint;
    if (wanting.delete(queue)) wanting.add(queue);
    const next = this.nextAt(queue.endpoint);
    if (next) this.pump(next);
    if (next !== queue && next?.running !== 0) this.pump(queue);
  }

  /** The first in the endpoint's turns that could use a place. */
  private nextAt({ wanting }: EndpointQueue['endpoint']): EndpointQueue | undefined {
    for (const queue of wanting) {
      const canLoad = queue.waiting.length > 0 || this.capacity.freeWeight(queue.workspace, queue.weight) > 0;
      if (canLoad && this.capacity.freeCalls(queue) > 0) return queue;
    }
    return undefined;
  }

  private askForPrefetch(queue: EndpointQueue): void {
    if (this.toPrefetch.has(queue)) return;
    this.toPrefetch.add(queue);
    this.signals.emit('prefetch');
  }

  private noteBacklog(endpoints: Iterable<string>): void {
    for (const endpoint of endpoints) {
      if (this.queues.size >= MOST_QUEUES && !this.queues.has(endpoint)) continue;
      const queue = this.queueOf(endpoint);
      queue.backlog += 1;
      this.pump(queue);
    }
  }

  private handBackAll(): void {
    for (const queue of this.queues.values()) if (queue.waiting.length > 0) this.handBack(queue, 0);
  }

  private handBack(queue: EndpointQueue, keep: number): void {
    const surplus = queue.waiting.cut(keep);
    for (const loaded of surplus) this.capacity.weigh(queue, -loaded.weight);
    queue.backlog += 1;
    this.recorder.handBack(surplus);
  }

  private queueOf(name: string): EndpointQueue {
    const known = this.queues.get(name);
    if (known) return known;
    const [workspace = '', target = ''] = name.split(/\/(.*)/s);
    const concurrency = this.performer.concurrencyOf(target);
    const endpoint = this.endpoints.get(target) ?? { name: target, concurrency, running: 0, wanting: new Set() };
    const queue = new EndpointQueue(name, workspace, endpoint);
    this.endpoints.set(target, endpoint);
    this.queues.set(name, queue);
    return queue;
  }
}
