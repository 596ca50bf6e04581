import { Injectable } from '@nestjs/common';
import type { AttemptResult } from '@morrow/contracts';
import { Database, type Tx } from '@morrow/database';
import { endSlots, returnSlots, type SlotUse } from '@morrow/engine';
import { Bus } from '@morrow/messaging';
import { ExecutorMetrics } from '../executor.metrics.js';
import type { Claimed, Ending, Routed } from './attempt.js';
import { insertResults } from './batches.store.js';
import { release } from './claims.store.js';
import { enqueue } from './queue.store.js';
import { Signals } from './signals.js';
import { lockThrottles, saveThrottles, throttleKeyOf } from './throttles.store.js';

export interface Changes {
  endings?: readonly Ending[];
  /** Claimed attempts that go back to their queue without having begun. */
  unbegun?: readonly Claimed[];
  /** Attempts of a claim that has been removed. They go back to their queue, and may have begun. */
  abandoned?: readonly Routed[];
}

/** What became of a throttle's slot; no `use` when its attempt never began. */
interface SlotEnd {
  key: string;
  use?: SlotUse;
}

function resultOf({ attempt, beganAt, endedAt, outcome }: Ending): AttemptResult {
  const { workspace, run, step, number, awaited } = attempt;
  return { workspace, run, step, number, beganAt, endedAt, outcome, awaited };
}

function slotEnd({ workspace, throttle }: Ending['attempt'], use?: Omit<SlotUse, 'perMs'>): SlotEnd[] {
  if (!throttle) return [];
  // The clock is read in whole milliseconds, rounded down.
  const rounded = use && { endedAt: use.endedAt + 1, perMs: throttle.perMs, outcome: use.outcome };
  return [{ key: throttleKeyOf(workspace, throttle.key), use: rounded }];
}

/** Every way in which an attempt stops being claimed or queued. It, its result and its slot change in one transaction. */
@Injectable()
export class Settlement {
  constructor(
    private readonly database: Database,
    private readonly bus: Bus,
    private readonly signals: Signals,
    private readonly metrics: ExecutorMetrics,
  ) {}

  /** Of claimed attempts it changes only those that their claims still hold, so doing it twice is harmless. */
  async settle(tx: Tx, { endings = [], unbegun = [], abandoned = [] }: Changes): Promise<void> {
    const now = this.database.now();
    const released = await release<Ending | Claimed>(tx, [...endings, ...unbegun]);
    const finished = endings.filter((ending) => !ending.claim || released.has(ending));
    const returned = unbegun.filter((claimed) => released.has(claimed));
    this.finish(tx, finished);
    await enqueue(tx, [...returned, ...abandoned]);
    await this.endSlots(tx, [
      ...finished
        .filter(({ hasSlot }) => hasSlot)
        .flatMap((ending) => slotEnd(ending.attempt, ending.outcome.kind === 'withheld' ? undefined : ending)),
      ...returned.flatMap(({ attempt }) => slotEnd(attempt)),
      // Nothing is sent under a lease that has ended, so the receiver has seen whatever it is going to see.
      ...abandoned.flatMap(({ attempt }) => slotEnd(attempt, { endedAt: now })),
    ]);
    this.announceQueues(tx, [...returned, ...abandoned]);
  }

  /** Makes sure that the queues of these attempts are looked at. */
  async announce(tx: Tx, queued: readonly Routed[]): Promise<void> {
    this.announceQueues(tx, queued);
    const keys = queued.flatMap(({ attempt: { workspace, throttle } }) =>
      throttle ? [throttleKeyOf(workspace, throttle.key)] : [],
    );
    if (keys.length === 0) return;
    await lockThrottles(tx, keys, this.database.now());
    tx.afterCommit(() => void this.signals.emit('throttle'));
  }

  private announceQueues(tx: Tx, queued: readonly Routed[]): void {
    const queueNames = new Set(queued.filter(({ attempt }) => !attempt.throttle).map(({ queueName }) => queueName));
    if (queueNames.size > 0) tx.afterCommit(() => void this.signals.emit('queued', queueNames));
  }

  private finish(tx: Tx, endings: readonly Ending[]): void {
    if (endings.length === 0) return;
    const byBatch = new Map<string, AttemptResult[]>();
    const results = endings.map((ending) => {
      const result = resultOf(ending);
      if (!byBatch.get(ending.attempt.batch)?.push(result)) byBatch.set(ending.attempt.batch, [result]);
      return result;
    });
    tx.beforeCommit(() => insertResults(tx, byBatch));
    this.bus.send(tx, 'results', results);
    tx.afterCommit(() => this.metrics.recorded(endings.map(({ outcome }) => outcome)));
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
