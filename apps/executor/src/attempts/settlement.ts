import type { AttemptResult } from '@morrow/contracts';
import { Database, type Tx } from '@morrow/database';
import { endSlots, returnSlots, type SlotUse } from '@morrow/engine';
import { Bus } from '@morrow/messaging';
import { Injectable } from '@nestjs/common';
import { ExecutorMetrics } from '../executor.metrics.js';
import { lockThrottles, saveThrottles, throttleKeyOf } from '../throttles/throttles.store.js';
import type { Claimed, Ending, Placed } from './attempt.js';
import { finishAttempts, requeueAttempts } from './attempts.store.js';
import { Signals } from './signals.js';

export interface Changes {
  endings?: readonly Ending[];
  /** Claimed attempts that go back to their queue without having begun. */
  unbegun?: readonly Claimed[];
  /** Claimed attempts that go back to their queue and may have begun. */
  abandoned?: readonly Claimed[];
}

/** What became of a throttle's slot; no `use` when its attempt never began. */
interface SlotEnd {
  key: string;
  use?: SlotUse;
}

function resultOf({ attempt, beganAt, endedAt, outcome }: Ending): AttemptResult {
  const { workspace, run, step, number } = attempt;
  return { workspace, run, step, number, beganAt, endedAt, outcome };
}

function slotEnd({ workspace, throttle }: Ending['attempt'], use?: Omit<SlotUse, 'perMs'>): SlotEnd[] {
  if (!throttle) return [];
  // The clock is read in whole milliseconds, rounded down.
  const rounded = use && { endedAt: use.endedAt + 1, perMs: throttle.perMs, outcome: use.outcome };
  return [{ key: throttleKeyOf(workspace, throttle.key), use: rounded }];
}

/** Every way in which a row stops being claimed or queued. A row, its result and its slot change in one transaction. */
@Injectable()
export class Settlement {
  constructor(
    private readonly database: Database,
    private readonly bus: Bus,
    private readonly signals: Signals,
    private readonly metrics: ExecutorMetrics,
  ) {}

  /** Changes only the rows that the given claims still hold, so doing it twice is harmless. */
  async settle(tx: Tx, { endings = [], unbegun = [], abandoned = [] }: Changes): Promise<void> {
    const now = this.database.now();
    const finished = await this.finish(tx, endings);
    const returned = await requeueAttempts(tx, unbegun);
    const recovered = await requeueAttempts(tx, abandoned);
    await this.endSlots(tx, [
      ...finished
        .filter(({ hasSlot }) => hasSlot)
        .flatMap((ending) => slotEnd(ending.attempt, ending.outcome.kind === 'withheld' ? undefined : ending)),
      ...returned.flatMap(({ attempt }) => slotEnd(attempt)),
      // Nothing is sent under a lease that has ended, so the receiver has seen whatever it is going to see.
      ...recovered.flatMap(({ attempt }) => slotEnd(attempt, { endedAt: now })),
    ]);
    this.announceEndpoints(tx, [...returned, ...recovered]);
  }

  /** Makes sure that the queues of these attempts are looked at. */
  async announce(tx: Tx, queued: readonly Placed[]): Promise<void> {
    this.announceEndpoints(tx, queued);
    const keys = queued.flatMap(({ attempt: { workspace, throttle } }) =>
      throttle ? [throttleKeyOf(workspace, throttle.key)] : [],
    );
    if (keys.length === 0) return;
    await lockThrottles(tx, keys, this.database.now());
    tx.afterCommit(() => void this.signals.emit('throttle'));
  }

  private announceEndpoints(tx: Tx, queued: readonly Placed[]): void {
    const endpoints = new Set(queued.filter(({ attempt }) => !attempt.throttle).map(({ endpoint }) => endpoint));
    if (endpoints.size > 0) tx.afterCommit(() => void this.signals.emit('queued', endpoints));
  }

  private async finish(tx: Tx, endings: readonly Ending[]): Promise<readonly Ending[]> {
    if (endings.length === 0) return [];
    const results = endings.map(resultOf);
    const finished = await finishAttempts(tx, endings, results, this.database.now());
    this.bus.send(tx, 'results', finished.length === endings.length ? results : finished.map(resultOf));
    tx.afterCommit(() => this.metrics.recorded(finished.map(({ outcome }) => outcome)));
    return finished;
  }

  private async endSlots(tx: Tx, ends: readonly SlotEnd[]): Promise<void> {
    if (ends.length === 0) return;
    const now = this.database.now();
    const byKey = new Map<string, SlotEnd[]>(ends.map(({ key }) => [key, []]));
    for (const end of ends) byKey.get(end.key)?.push(end);
    const changed = (await lockThrottles(tx, [...byKey.keys()], now)).map(({ key, state }) => {
      const own = byKey.get(key) ?? [];
      const uses = own.flatMap(({ use }) => use ?? []);
      return { key, state: endSlots(returnSlots(state, own.length - uses.length), uses), dueAt: now };
    });
    await saveThrottles(tx, changed);
    tx.afterCommit(() => void this.signals.emit('throttle'));
  }
}
