import { hash } from 'node:crypto';
import { RUN_ERRORED, type KeptEvent, type MorrowEvent, type Trigger } from '@morrow/contracts';
import type { Instant } from '@morrow/time';
import type { Input } from '../../decide.js';
import { UnacceptableInput } from '../../start/triggers.js';
import { ChangeSet } from '../../state/change-set.js';
import { EVENTS } from '../../state/collections.js';
import type { ArmedTimer } from '../../state/timer.js';
import type { VirtualCatalog } from '../virtual-catalog.js';
import { VirtualExecutor } from '../virtual-executor.js';
import { World } from '../world.js';
import { looksRaised, raiserOf } from './cast.js';
import type { Comparison } from './comparison.js';
import { LeanStore } from './lean.store.js';
import type { PresentSubjects } from './present-subjects.js';
import type { Side } from './trace.js';

const TIMER_BYTES = 450;
const ATTEMPT_BYTES = 1000;

interface Start {
  workflow: string;
  subject?: string;
  event: KeptEvent;
  startedAt: Instant;
}

/** The same on both sides, and so is all that follows from it: jitter, `run.id`, and the ids of the events that the run raises. */
function idOf({ workflow, subject, event, startedAt }: Start): string {
  const at = looksRaised(event) ? 0 : startedAt;
  const time = at.toString(16).padStart(12, '0');
  const hex = hash('sha1', JSON.stringify([workflow, subject, event.source, event.id]));
  return `${time.slice(0, 8)}-${time.slice(8)}-7${hex.slice(0, 3)}-8${hex.slice(3, 6)}-${hex.slice(6, 18)}`;
}

function startsIn({ runs, log }: ChangeSet, ids: readonly string[]): (Start | undefined)[] {
  const starts = new Map<string, Start>();
  const add = ({ id, workflow, subject, startedAt }: Omit<Start, 'event'> & { id: string }, event?: KeptEvent): void =>
    void (event && starts.set(id, { workflow, subject, startedAt, event }));
  for (const { run, runStart } of runs.values()) add(run, runStart?.event);
  for (const { run, event } of log) add(run, event);
  return ids.map((id) => starts.get(id));
}

/** The world of one side of a backtest. */
export class SideWorld extends World {
  declare readonly store: LeanStore;
  /** Like a schedule, a repeat with no `times` is played only up to here. */
  roundsUntil = Infinity;

  constructor(
    private readonly side: Side,
    now: Instant,
    catalog: VirtualCatalog,
    private readonly subjects: PresentSubjects,
    private readonly comparison: Comparison,
  ) {
    const store = new LeanStore(catalog, subjects);
    super(now, catalog, new VirtualExecutor(), { write: (entries) => comparison.write(side, entries) }, store);
  }

  /** Roughly what it holds. */
  get bytes(): number {
    return this.store.bytes + this.agenda.size * TIMER_BYTES + this.executor.size * ATTEMPT_BYTES;
  }

  /** The engine asks for an id before it tells what for. So ids are guessed, and it decides again if a guess was wrong. */
  protected override workOut(input: Input): ChangeSet | undefined {
    if (input.kind === 'due' && input.timer.dueAt > this.roundsUntil && this.isEndless(input.timer)) {
      const changeSet = new ChangeSet(this.store);
      changeSet.disarm(input.timer);
      return changeSet;
    }
    for (let ids = input.kind === 'trigger' && !input.isRepeat ? guessedIds(input.trigger) : []; ;) {
      const given: string[] = [];
      const newId = (): string => (given[given.length] = ids[given.length] ?? this.environment.newId());
      const changeSet = this.attempt(input, newId);
      if (!changeSet || this.subjects.isMissing) return undefined;
      const starts = given.length > 0 ? startsIn(changeSet, given) : [];
      const due = starts.map((start) => start && idOf(start));
      if (due.every((id, index) => id === ids[index])) return this.announce(changeSet, given, starts);
      ids = due;
    }
  }

  private isEndless({ wait }: ArmedTimer): boolean {
    const workflow = wait?.kind === 'round' && this.catalog.workspace.workflows.get(wait.workflow)?.workflow;
    const body = workflow && workflow.stepsById.get(wait.step)?.body;
    return !!body && body.kind === 'repeat' && body.times === undefined;
  }

  private attempt(input: Input, newId: () => string): ChangeSet | undefined {
    try {
      return super.workOut(input, { ...this.environment, newId });
    } catch (error) {
      // It would have become a dead letter.
      if (error instanceof UnacceptableInput) return new ChangeSet(this.store);
      throw error;
    }
  }

  private announce(changeSet: ChangeSet, ids: readonly string[], starts: readonly (Start | undefined)[]): ChangeSet {
    for (const [index, id] of ids.entries()) {
      const start = starts[index];
      if (!start) continue;
      const { shared, ...event } = start.event;
      if (shared !== undefined) event.data = changeSet.entry(this.catalog.workspace.name, EVENTS, shared) ?? '{}';
      this.comparison.start(this.side, id, start.workflow, start.subject, event);
    }
    for (const trigger of changeSet.triggers) {
      const { event } = trigger;
      const run = event.type === RUN_ERRORED ? event.id : (event.id.split('_')[1] ?? '');
      if (event.type !== RUN_ERRORED) trigger.event = this.namedByStep(event);
      this.comparison.raise(run, trigger.event);
    }
    return changeSet;
  }

  /** An emitted event's id holds its step's place in the document, which a step that is added before it would change. */
  private namedByStep(event: MorrowEvent): MorrowEvent {
    const [prefix, run, ordinal, ...indexes] = event.id.split('_');
    const step = this.catalog.workspace.workflows.get(raiserOf(event) ?? '')?.workflow.allSteps[Number(ordinal)];
    return { ...event, id: `${prefix}_${run}_${[step?.id, ...indexes].join('.')}` };
  }
}

function guessedIds({ starts, event, acceptedAt: startedAt }: Trigger): (string | undefined)[] {
  return starts.map(({ workflow }) => idOf({ workflow, subject: event.subject, event, startedAt }));
}
