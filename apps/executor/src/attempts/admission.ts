import type { Attempt } from '@morrow/contracts';
import { Database, type Tx } from '@morrow/database';
import { Bus } from '@morrow/messaging';
import { Injectable } from '@nestjs/common';
import { Dispatcher } from '../dispatch/dispatcher.js';
import { type Held, weightOf } from '../dispatch/lane.js';
import { Lease } from '../dispatch/lease.js';
import { Performer } from '../send/performer.js';
import { type Claim, type Ending, keyOf, type Placed, withheld } from './attempt.js';
import { type Arrival, type Encoded, insertAttempts, insertClaimed, readResults } from './attempts.store.js';
import { type CatalogView, objection } from './gate.js';
import { Settlement } from './settlement.js';

interface Plan {
  /** Holds `direct`. */
  claim?: Claim;
  direct: Arrival[];
  queued: Arrival[];
}

/**
 * Turns messages into rows. An attempt for which its endpoint has room is inserted already claimed, and goes on from
 * memory after the commit; the others are inserted into a queue.
 */
@Injectable()
export class Admission {
  constructor(
    private readonly database: Database,
    private readonly bus: Bus,
    private readonly lease: Lease,
    private readonly dispatcher: Dispatcher,
    private readonly performer: Performer,
    private readonly settlement: Settlement,
  ) {}

  async admit(tx: Tx, messages: readonly Attempt[], view: CatalogView): Promise<void> {
    const attempts = [...new Map(messages.map((attempt) => [keyOf(attempt), attempt])).values()];
    const oldestFirst = attempts.sort((a, b) => a.dueAt - b.dueAt);
    const { claim, direct, queued } = this.plan(
      oldestFirst.map((attempt) => ({ attempt, body: JSON.stringify(attempt) })),
      view,
    );
    if (claim) this.dispatch(tx, await this.insert(tx, view, direct, claim), claim, view);
    await this.enqueue(tx, queued, view);
  }

  /** For attempts whose passes `tx` has taken, oldest first. None can have a row yet, or have been withdrawn. */
  async admitRehearsed(tx: Tx, attempts: readonly Encoded[], view: CatalogView): Promise<void> {
    const { claim, direct, queued } = this.plan(attempts, view);
    if (claim) {
      tx.beforeCommit(() => insertClaimed(tx, direct, claim));
      this.dispatch(tx, direct, claim, view);
    }
    await this.enqueue(tx, queued, view);
  }

  private plan(attempts: readonly Encoded[], view: CatalogView): Plan {
    const fits = this.dispatcher.planRoom();
    const [direct, queued]: [Arrival[], Arrival[]] = [[], []];
    for (const { attempt, body } of attempts) {
      const endpoint = this.performer.endpointOf(attempt.request, view.deliveries.get(attempt.workspace));
      (!attempt.throttle && fits(endpoint, weightOf(body)) ? direct : queued).push({ attempt, endpoint, body });
    }
    const claim = direct.length > 0 ? this.lease.openClaim() : undefined;
    return claim ? { claim, direct, queued } : { direct: [], queued: [...direct, ...queued] };
  }

  private dispatch(tx: Tx, arrivals: readonly Arrival[], claim: Claim, view: CatalogView): void {
    const held = arrivals.map(({ attempt, endpoint, body }): Held => {
      return { attempt, endpoint, claim, weight: weightOf(body), claimedAt: 0, clearance: undefined };
    });
    tx.afterCommit(() => {
      if (this.lease.confirm(claim)) this.dispatcher.accept(held, view);
    });
  }

  private async enqueue(tx: Tx, arrivals: Arrival[], view: CatalogView): Promise<void> {
    await this.insert(tx, view, arrivals);
    // Duplicates count too: the resolver's repeat of an unanswered attempt gives its queue a push.
    await this.settlement.announce(tx, arrivals);
  }

  /** Answers those that are finished or may not begin, and returns the new ones that may. */
  private async insert(tx: Tx, view: CatalogView, arrivals: Arrival[], claim?: Claim): Promise<Arrival[]> {
    if (arrivals.length === 0) return [];
    const { known, withdrawn } = await insertAttempts(tx, arrivals, claim);
    const now = this.database.now();
    const admitted: Arrival[] = [];
    const duplicates: Placed[] = [];
    const refused: Ending[] = [];
    for (const [index, arrival] of arrivals.entries()) {
      const code = objection(view, arrival.attempt, withdrawn.has(index), now);
      if (known.has(index)) duplicates.push(arrival);
      else if (code) refused.push(withheld({ attempt: arrival.attempt, claim, hasSlot: false }, code, now));
      else admitted.push(arrival);
    }
    await this.settlement.settle(tx, { endings: refused });
    if (duplicates.length > 0) this.bus.send(tx, 'results', await readResults(tx, duplicates));
    return admitted;
  }
}
