import { Injectable } from '@nestjs/common';
import { Catalog } from '@morrow/catalog';
import type { Attempt } from '@morrow/contracts';
import { Database, type Tx } from '@morrow/database';
import { Bus } from '@morrow/messaging';
import { weightOf, whyWithheld, withheld, type Claim, type Ending, type Routed } from '../attempts/attempt.js';
import { noteAdmitted, readResults } from '../attempts/batches.store.js';
import { insertClaim } from '../attempts/claims.store.js';
import { enqueue, findWithdrawn } from '../attempts/queue.store.js';
import { Settlement } from '../attempts/settlement.js';
import { Dispatcher, type Reading } from '../dispatch/dispatcher.js';
import type { Loaded } from '../dispatch/endpoint.queue.js';
import { Lease } from '../dispatch/lease.js';
import { Performer } from '../send/performer.js';

/** `body` is the attempt as JSON text. */
type Arrival = Routed & { body: string };

/**
 * Takes attempts in, each once. Those for which their endpoints have room are claimed together, and go on from memory
 * after the commit. The others get rows in a queue.
 */
@Injectable()
export class Admission {
  constructor(
    private readonly database: Database,
    private readonly catalog: Catalog,
    private readonly bus: Bus,
    private readonly lease: Lease,
    private readonly dispatcher: Dispatcher,
    private readonly performer: Performer,
    private readonly settlement: Settlement,
  ) {}

  async admit(tx: Tx, messages: readonly Attempt[]): Promise<void> {
    const attempts = messages.toSorted((a, b) => a.dueAt - b.dueAt);
    const at = performance.now();
    const [repeats, withdrawn, view] = await Promise.all([
      noteAdmitted(tx, attempts, this.database.now()),
      findWithdrawn(tx, attempts),
      this.catalog.read(tx),
    ]);
    const now = this.database.now();
    const fits = this.dispatcher.planRoom();
    const [direct, queued, repeated, refused]: [Arrival[], Routed[], Routed[], Ending[]] = [[], [], [], []];
    for (const [index, attempt] of attempts.entries()) {
      const queueName = this.performer.queueOf(attempt, view.deliveries.get(attempt.workspace));
      const why = whyWithheld(view, { attempt, queueName }, withdrawn.has(index), now);
      if (repeats.has(index)) repeated.push({ attempt, queueName });
      else if (why) refused.push(withheld({ attempt, hasSlot: false }, why, now));
      else {
        const body = attempt.throttle ? undefined : JSON.stringify(attempt);
        if (body && fits(attempt.workspace, queueName, weightOf(body))) direct.push({ attempt, queueName, body });
        else queued.push({ attempt, queueName });
      }
    }
    const claim = direct.length > 0 ? this.lease.openClaim() : undefined;
    if (claim) this.dispatch(tx, direct, claim, { view, at });
    else queued.push(...direct);
    await enqueue(tx, queued);
    await this.settlement.settle(tx, { endings: refused });
    // The resolver's repeat of an unanswered attempt gives its queue a push.
    await this.settlement.announce(tx, [...queued, ...repeated]);
    if (repeated.length > 0) this.bus.send(tx, 'results', await readResults(tx, repeated));
  }

  private dispatch(tx: Tx, arrivals: readonly Arrival[], claim: Claim, reading: Reading): void {
    const loaded = arrivals.map(({ attempt, queueName, body }, position): Loaded => {
      return { attempt, queueName, claim, position, weight: weightOf(body), claimedAt: 0, clearance: undefined };
    });
    const bodies = arrivals.map(({ body }) => body);
    tx.beforeCommit(() => insertClaim(tx, claim, bodies));
    tx.afterCommit(() => {
      if (this.lease.confirm(claim)) this.dispatcher.accept(loaded, reading);
    });
  }
}
