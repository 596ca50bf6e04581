import { Injectable } from '@nestjs/common';
import { Catalog } from '@morrow/catalog';
import type { Attempt, Outcome } from '@morrow/contracts';
import { Database } from '@morrow/database';
import { CLEARANCE_MS, type WithheldCode } from '@morrow/engine';
import { OVERHEAD_BYTES, weightOf, whyWithheld, withheld } from '../attempts/attempt.js';
import { claimQueued, findWithdrawn, type Order } from '../attempts/queue.store.js';
import { readThrottles, throttleKeyOf } from '../attempts/throttles.store.js';
import { Dispatcher } from './dispatcher.js';
import type { EndpointQueue, Loaded } from './endpoint.queue.js';
import { Lease } from './lease.js';
import { Recorder } from './recorder.js';

const QUEUES_AT_ONCE = 32;
const MOST_FOR_A_QUEUE = 2000;
const WEIGHT_AT_ONCE = 16 * 1024 * 1024;
/** A claim fetches about half a second's work. */
const PACES_AHEAD = 5;
const UNTIL_WOKEN_MS = 60_000;

const throttleOf = ({ workspace, throttle }: Attempt): string | undefined =>
  throttle && throttleKeyOf(workspace, throttle.key);

/** Serves the queues that ask: claims their next attempts from the database, and checks those that are about to begin. */
@Injectable()
export class Prefetcher {
  private wasStale = false;

  constructor(
    private readonly database: Database,
    private readonly catalog: Catalog,
    private readonly lease: Lease,
    private readonly dispatcher: Dispatcher,
    private readonly recorder: Recorder,
  ) {}

  async runOnce(): Promise<number> {
    const { toPrefetch } = this.dispatcher;
    const queues: EndpointQueue[] = [];
    for (const queue of toPrefetch) if (queues.push(queue) === QUEUES_AT_ONCE) break;
    await this.claim(
      queues.filter((queue) => queue.waiting.length <= queue.reserve(performance.now()) && queue.backlog > 0),
    );
    await this.check(queues.filter((queue) => queue.waiting.length > 0));
    for (const queue of queues) {
      toPrefetch.delete(queue);
      // A queue with no memory to claim into waits for a call to end, or for the dispatcher's tick.
      if (queue.waiting.length > 0 || this.dispatcher.capacity.freeWeight(queue.workspace, queue.weight) > 0)
        this.dispatcher.pump(queue);
    }
    return toPrefetch.size > 0 ? 0 : UNTIL_WOKEN_MS;
  }

  private async claim(queues: readonly EndpointQueue[]): Promise<void> {
    const { capacity } = this.dispatcher;
    const orders = queues
      .map((queue): Order & { queue: EndpointQueue; backlog: number } => ({
        queue,
        backlog: queue.backlog,
        queueName: queue.name,
        count: Math.min(capacity.freeCalls(queue) + PACES_AHEAD * queue.pace(performance.now()), MOST_FOR_A_QUEUE),
        weight: Math.min(
          capacity.freeWeight(queue.workspace, queue.weight),
          Math.floor(WEIGHT_AT_ONCE / queues.length),
        ),
      }))
      .filter(({ count, weight }) => count > 0 && weight > 0);
    const claim = orders.length > 0 ? this.lease.openClaim() : undefined;
    if (!claim) return;
    const rows = await claimQueued(this.database, orders, claim);
    if (!this.lease.confirm(claim)) return;

    const claimed = rows.map(({ queueName, body }, position): Loaded => {
      const attempt = JSON.parse(body) as Attempt;
      return { attempt, queueName, claim, position, weight: weightOf(body), claimedAt: 0, clearance: undefined };
    });
    for (const { queue, backlog, count, weight } of orders) {
      const own = rows.filter(({ queueName }) => queueName === queue.name);
      const emptied =
        own.length < count && own.reduce((sum, { body }) => sum + Buffer.byteLength(body) + OVERHEAD_BYTES, 0) < weight;
      // Rows announced while the claim was under way may have been too new for it.
      if (emptied && queue.backlog === backlog) queue.backlog = 0;
    }
    this.dispatcher.accept(claimed);
  }

  /** A reading that is stale when it comes is made again. If that one is too, it must do: a slow database may not stop all calls. */
  private dateOf(askedAt: number): number {
    const now = performance.now();
    const isStale = now - askedAt > CLEARANCE_MS;
    const mustDo = isStale && this.wasStale;
    this.wasStale = isStale && !mustDo;
    return mustDo ? now : askedAt;
  }

  private async check(queues: readonly EndpointQueue[]): Promise<void> {
    const next = queues.flatMap((queue) =>
      queue.waiting.first(Math.min(this.dispatcher.reach(queue), MOST_FOR_A_QUEUE)),
    );
    if (next.length === 0) return;
    const attempts = next.map(({ attempt }) => attempt);
    const throttles = attempts.map(throttleOf);
    const askedAt = performance.now();
    const [view, withdrawn, stored] = await Promise.all([
      this.catalog.read(this.database),
      findWithdrawn(this.database, attempts),
      readThrottles(this.database, [...new Set(throttles.filter((key) => key !== undefined))]),
    ]);

    const now = this.database.now();
    const at = this.dateOf(askedAt);
    const onHold = new Set<unknown>(stored.filter(({ state }) => state.heldUntil > now).map(({ key }) => key));
    const stopped = new Map<Loaded, WithheldCode | Outcome | 'on_hold'>();
    for (const [index, loaded] of next.entries()) {
      const why = whyWithheld(view, loaded, withdrawn.has(index), now);
      const delivery = view.deliveries.get(loaded.attempt.workspace);
      if (why || !delivery) stopped.set(loaded, why ?? 'not_live');
      else if (onHold.has(throttles[index])) stopped.set(loaded, 'on_hold');
      else loaded.clearance = { at, delivery };
    }
    if (stopped.size === 0) return;
    const leaving = new Set(stopped.keys());
    for (const loaded of queues.flatMap((queue) => this.dispatcher.remove(queue, leaving))) {
      const why = stopped.get(loaded);
      if (!why || why === 'on_hold') this.recorder.handBack([loaded]);
      else this.recorder.record(withheld({ ...loaded, hasSlot: true }, why, now));
    }
  }
}
