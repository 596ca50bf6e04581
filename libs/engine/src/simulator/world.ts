import type { LogEntry, Trigger } from '@morrow/contracts';
import type { Instant } from '@morrow/time';
import { decide, type Input } from '../decide.js';
import type { Environment } from '../decision.js';
import { ChangeSet } from '../state/change-set.js';
import { sortable } from '../state/collections.js';
import { MemoryStore } from '../state/memory.store.js';
import { Agenda } from './agenda.js';
import { Heap } from './heap.js';
import type { Repairs } from './repairs.js';
import type { VirtualCatalog } from './virtual-catalog.js';
import type { VirtualExecutor } from './virtual-executor.js';

const RETENTION_MS = 30 * 24 * 3_600_000;

/** Morrow on a virtual clock: the real `decide`, with everything around it in memory. Its generators yield after each decision. */
export class World {
  readonly agenda = new Agenda();
  readonly environment: Environment;
  private readonly raised = new Heap<Trigger>();

  constructor(
    public now: Instant,
    readonly catalog: VirtualCatalog,
    readonly executor: VirtualExecutor,
    readonly log: { write(entries: readonly LogEntry[]): void; repairs?: Repairs },
    readonly store = new MemoryStore((name, version) => catalog.version(name, version)),
  ) {
    let [ids, sequence] = [0, 0];
    this.environment = {
      newId: () => `00000000-0000-7000-8000-${sortable(++ids, 12)}`,
      sequence: () => ++sequence,
      retentionMs: RETENTION_MS,
      batch: '',
      tellsAll: true,
    };
  }

  /** When a timer is next due, or a throttle opens. */
  get nextAt(): Instant {
    return Math.min(this.agenda.next?.dueAt ?? Infinity, this.executor.opensAt);
  }

  /** Applies an input and all that follows from it at once, short of firing timers. */
  *apply(input: Input): Generator<void> {
    yield* this.decide(input);
    yield* this.settle();
  }

  /** Fires every timer up to and including an instant, and moves the clock there. */
  *advanceTo(instant: Instant): Generator<void> {
    for (let at = this.nextAt; at <= instant; at = this.nextAt) {
      const timer = this.agenda.next;
      this.now = Math.max(this.now, at);
      if (timer?.dueAt === at)
        yield* this.decide({ kind: 'due', workspace: timer.workspace, timer, caughtUpTo: this.now });
      yield* this.settle();
    }
    this.now = instant;
  }

  /** What an input changes. Nothing of that has happened until it is committed. */
  protected workOut(input: Input, environment = this.environment): ChangeSet | undefined {
    const changeSet = new ChangeSet(this.store);
    decide(changeSet, this.catalog.workspace, input, this.now, environment);
    return changeSet;
  }

  /** One decision, with its messages left for `settle`. If `workOut` has no answer, it is asked again after a pause. */
  private *decide(input: Input): Generator<void> {
    let changeSet;
    while (!(changeSet = this.workOut(input))) yield;
    this.store.commit(changeSet);
    for (const timer of changeSet.disarmed.values()) this.agenda.disarm(timer);
    for (const timer of changeSet.armed.values()) this.agenda.arm(timer);
    for (const attempt of changeSet.attempts) this.executor.add(attempt);
    for (const withdrawal of changeSet.withdrawals) this.executor.withdraw(withdrawal);
    for (const trigger of changeSet.triggers) this.raised.add(trigger);
    this.log.write(changeSet.log);
    yield;
    if (input.kind === 'trigger' && changeSet.isUnfinished) yield* this.decide({ ...input, isRepeat: true });
  }

  private *settle(): Generator<void> {
    const { name: workspace } = this.catalog.workspace;
    for (;;) {
      const result = this.executor.perform(this.catalog.workspace, this.now);
      const trigger = result ? undefined : this.raised.take();
      if (result) yield* this.decide({ kind: 'result', workspace, result });
      else if (trigger) yield* this.decide({ kind: 'trigger', workspace, trigger });
      else return;
    }
  }
}
