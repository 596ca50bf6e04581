import { LIMITS, type Trigger } from '@morrow/contracts';
import type { Instant } from '@morrow/time';
import { decide, type Input } from '../decide.js';
import type { Environment } from '../decision.js';
import { UnacceptableInput } from '../start/triggers.js';
import { ChangeSet } from '../state/change-set.js';
import { sortable } from '../state/collections.js';
import { MemoryStore } from '../state/memory.store.js';
import { Agenda } from './agenda.js';
import { History } from './history.js';
import type { VirtualCatalog } from './virtual-catalog.js';
import type { VirtualExecutor } from './virtual-executor.js';

const RETENTION_MS = 30 * 24 * 3_600_000;
const MAX_REQUEST_CHARACTERS = 32 * 1024 * 1024;
/** A step takes a few decisions. This also stops what takes no step at all, such as dropped ticks. */
const MAX_DECISIONS = 5 * LIMITS.simulationSteps;

/** Morrow on a virtual clock: the real `decide`, with everything around it in memory. Its generators yield after each decision. */
export class World {
  readonly store = new MemoryStore((name, version) => this.catalog.version(name, version));
  readonly agenda = new Agenda();
  readonly history = new History();
  readonly environment: Environment;
  private readonly raised: Trigger[] = [];
  private readonly seenAt = new Map<string, Instant>();
  private decisions = 0;

  constructor(
    public now: Instant,
    readonly catalog: VirtualCatalog,
    readonly executor: VirtualExecutor,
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

  /** Applies an input and all that follows from it at once, short of firing timers. */
  *apply(input: Input): Generator<void> {
    this.decide(input);
    yield* this.settle();
  }

  /** Fires every timer up to and including an instant, and moves the clock there. */
  *advanceTo(instant: Instant): Generator<void> {
    for (;;) {
      const opensAt = this.executor.opensAt(this.now);
      const timer = this.agenda.next(Math.min(instant, opensAt));
      if (!timer && opensAt > instant) break;
      this.now = Math.max(this.now, timer?.dueAt ?? opensAt);
      if (timer) this.decide({ kind: 'due', workspace: timer.workspace, timer, caughtUpTo: this.now });
      yield* this.settle();
    }
    this.now = instant;
  }

  /** One decision, with its messages left for `settle`. */
  decide(input: Input): void {
    if (input.kind === 'trigger' && !input.isRepeat && this.isRepeat(input.trigger)) return;
    const changeSet = new ChangeSet(this.store);
    decide(changeSet, this.catalog.workspace, input, this.now, this.environment);
    this.store.commit(changeSet);
    for (const timer of changeSet.disarmed.values()) this.agenda.disarm(timer);
    for (const timer of changeSet.armed.values()) this.agenda.arm(timer);
    for (const withdrawal of changeSet.withdrawals) this.executor.withdraw(withdrawal);
    for (const attempt of changeSet.attempts) this.executor.add(attempt);
    for (const entry of changeSet.log) this.history.add(entry);
    this.raised.push(...changeSet.triggers);
    if (++this.decisions > MAX_DECISIONS || this.history.steps > LIMITS.simulationSteps) {
      throw new UnacceptableInput(`A simulation may have ${LIMITS.simulationSteps} steps at most. Try an earlier end.`);
    }
    if (this.history.characters > MAX_REQUEST_CHARACTERS) {
      throw new UnacceptableInput(
        `A simulation's requests may come to ${MAX_REQUEST_CHARACTERS / 2 ** 20} MiB at most.`,
      );
    }
    if (input.kind === 'trigger' && changeSet.isUnfinished) this.decide({ ...input, isRepeat: true });
  }

  private *settle(): Generator<void> {
    const { name: workspace } = this.catalog.workspace;
    for (;;) {
      yield;
      const result = this.executor.perform(this.catalog.workspace, this.now);
      const trigger = result ? undefined : this.raised.shift();
      if (result) this.decide({ kind: 'result', workspace, result });
      else if (trigger) this.decide({ kind: 'trigger', workspace, trigger });
      else return;
    }
  }

  private isRepeat({ event, acceptedAt }: Trigger): boolean {
    const key = JSON.stringify([event.source, event.id]);
    if (acceptedAt - (this.seenAt.get(key) ?? -Infinity) <= RETENTION_MS) return true;
    this.seenAt.set(key, acceptedAt);
    return false;
  }
}
