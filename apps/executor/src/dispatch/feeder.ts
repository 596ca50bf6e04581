import { Catalog } from '@morrow/catalog';
import type { Attempt } from '@morrow/contracts';
import { Database } from '@morrow/database';
import { Injectable } from '@nestjs/common';
import { withheld, type WithheldCode } from '../attempts/attempt.js';
import { objection } from '../attempts/gate.js';
import { readThrottles, throttleKeyOf } from '../throttles/throttles.store.js';
import { Dispatcher } from './dispatcher.js';
import { type Held, type Lane, OVERHEAD_BYTES, weightOf } from './lane.js';
import { Lease } from './lease.js';
import { claimQueued, findWithdrawn, type Order } from './queue.store.js';
import { Recorder } from './recorder.js';

const LANES_AT_ONCE = 32;
const MOST_FOR_A_LANE = 2000;
const WEIGHT_AT_ONCE = 16 * 1024 * 1024;
/** A claim fetches about half a second's work. */
const PACES_AHEAD = 5;
const UNTIL_WOKEN_MS = 60_000;

const throttleOf = ({ workspace, throttle }: Attempt): string | undefined =>
  throttle && throttleKeyOf(workspace, throttle.key);

/** Serves hungry lanes: claims their next attempts from the database, and checks those that are about to begin. */
@Injectable()
export class Feeder {
  constructor(
    private readonly database: Database,
    private readonly catalog: Catalog,
    private readonly lease: Lease,
    private readonly dispatcher: Dispatcher,
    private readonly recorder: Recorder,
  ) {}

  async runOnce(): Promise<number> {
    const { hungry } = this.dispatcher;
    const lanes: Lane[] = [];
    for (const lane of hungry) if (lanes.push(lane) === LANES_AT_ONCE) break;
    await this.claim(lanes.filter((lane) => lane.queue.length <= lane.reserve(performance.now()) && lane.backlog > 0));
    await this.check(lanes.filter((lane) => lane.queue.length > 0));
    for (const lane of lanes) {
      hungry.delete(lane);
      // A lane with no memory to claim into waits for a call to end, or for the dispatcher's tick.
      if (lane.queue.length > 0 || this.dispatcher.capacity.freeWeight(lane.workspace, lane.weight) > 0)
        this.dispatcher.pump(lane);
    }
    return hungry.size > 0 ? 0 : UNTIL_WOKEN_MS;
  }

  private async claim(lanes: readonly Lane[]): Promise<void> {
    const { capacity } = this.dispatcher;
    const orders = lanes
      .map((lane): Order & { lane: Lane; backlog: number } => ({
        lane,
        backlog: lane.backlog,
        endpoint: lane.name,
        count: Math.min(capacity.freeCalls(lane) + PACES_AHEAD * lane.pace(performance.now()), MOST_FOR_A_LANE),
        weight: Math.min(capacity.freeWeight(lane.workspace, lane.weight), Math.floor(WEIGHT_AT_ONCE / lanes.length)),
      }))
      .filter(({ count, weight }) => count > 0 && weight > 0);
    const claim = orders.length > 0 ? this.lease.openClaim() : undefined;
    if (!claim) return;
    const rows = await claimQueued(this.database, orders, claim);
    if (!this.lease.confirm(claim)) return;

    const claimed = rows.map(({ endpoint, body }, place): Held => {
      const attempt = JSON.parse(body) as Attempt;
      return { attempt, endpoint, claim, place, weight: weightOf(body), claimedAt: 0, clearance: undefined };
    });
    for (const { lane, backlog, count, weight } of orders) {
      const own = rows.filter(({ endpoint }) => endpoint === lane.name);
      const emptied =
        own.length < count && own.reduce((sum, { body }) => sum + Buffer.byteLength(body) + OVERHEAD_BYTES, 0) < weight;
      // Rows announced while the claim was under way may have been too new for it.
      if (emptied && lane.backlog === backlog) lane.backlog = 0;
    }
    this.dispatcher.accept(claimed);
  }

  private async check(lanes: readonly Lane[]): Promise<void> {
    const next = lanes.flatMap((lane) => lane.queue.first(Math.min(this.dispatcher.reach(lane), MOST_FOR_A_LANE)));
    if (next.length === 0) return;
    const attempts = next.map(({ attempt }) => attempt);
    const throttles = attempts.map(throttleOf);
    const [view, withdrawn, stored] = await Promise.all([
      this.catalog.read(this.database),
      findWithdrawn(this.database, attempts),
      readThrottles(this.database, [...new Set(throttles.filter((key) => key !== undefined))]),
    ]);

    const now = this.database.now();
    const at = performance.now();
    const onHold = new Set<unknown>(stored.filter(({ state }) => state.heldUntil > now).map(({ key }) => key));
    const stopped = new Map<Held, WithheldCode | 'on_hold'>();
    for (const [index, held] of next.entries()) {
      const code = objection(view, held.attempt, withdrawn.has(index), now);
      const delivery = view.deliveries.get(held.attempt.workspace);
      if (code || !delivery) stopped.set(held, code ?? 'not_live');
      else if (onHold.has(throttles[index])) stopped.set(held, 'on_hold');
      else held.clearance = { at, delivery };
    }
    if (stopped.size === 0) return;
    const leaving = new Set(stopped.keys());
    for (const held of lanes.flatMap((lane) => this.dispatcher.remove(lane, leaving))) {
      const code = stopped.get(held);
      if (!code || code === 'on_hold') this.recorder.handBack([held]);
      else this.recorder.record(withheld({ ...held, hasSlot: true }, code, now));
    }
  }
}
