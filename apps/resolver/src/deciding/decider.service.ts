import { setImmediate as breathe } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { Catalog } from '@morrow/catalog';
import { newId, type Timer } from '@morrow/contracts';
import { Database, type Tx } from '@morrow/database';
import {
  addressOf,
  ChangeSet,
  CLEARINGS,
  decide,
  Effort,
  type Answer,
  type Environment,
  type Input,
  type InputKind,
} from '@morrow/engine';
import { Bus, SharedWork, Splitter, TooMuchWork, type Parts } from '@morrow/messaging';
import { Settings } from '@morrow/service';
import type { Instant } from '@morrow/time';
import { storeChanges } from './changes.store.js';
import { markHeld } from './held.store.js';
import { RunStartCache } from './run-start.cache.js';
import { Snapshot } from './snapshot.js';
import { timerHomes } from './timer-homes.js';

/** Each pass learns at least one more thing to fetch; a workflow of 200 steps that each read the last needs the most. */
const MOST_PASSES = 500;
/** A due call in the same process waits this long for a batch, at each step of its way. */
const LONGEST_BUSY_MS = 2;
/** Raised events sort after the accepted events of the same millisecond, which may have caused them. */
const FIRST_SEQUENCE = 2 ** 52;

/**
 * What one transaction may spend on templates and conditions, and how large its change set may grow, besides its costliest
 * input. The time is a backstop, well inside what Postgres lets a transaction stand idle.
 */
const MOST_WORK = { units: 2_000_000, size: 4 * 1024 * 1024, ms: 5000 };
const MOST_INPUTS = 500;
const MOST_FORESEEN = 2000;

export interface Applied<K extends InputKind> {
  answers: Answer<K>[];
  /** The last input is an event with more to do. */
  isUnfinished: boolean;
  /** The workspaces in which an event has yet to reach some of its runs. */
  behind: ReadonlySet<string>;
}

type Share = Pick<Applied<InputKind>, 'behind'> & { answers: unknown[] };

/** Writes what must commit with some inputs or not at all, such as their audit entry. It is given their answers. */
export type Alongside<K extends InputKind> = (tx: Tx, answers: Answer<K>[]) => Promise<void>;

interface Turn {
  inputs: readonly Input[];
  alongside?: (tx: Tx, answers: never) => Promise<void>;
}

/** The run that an input names, which can be locked before anything is decided. */
function runOf(input: Input): string | undefined {
  if (input.kind === 'due') return addressOf(input.timer.id).owner;
  if (input.kind === 'operate') return addressOf(input.wait).owner;
  if (input.kind === 'result') return input.result.run;
  return 'run' in input ? input.run : undefined;
}

/** Asks for what the inputs are sure or likely to need, so that most batches are decided in one pass. */
async function foresee(snapshot: Snapshot, inputs: readonly Input[]): Promise<void> {
  for (const input of inputs) {
    const run = runOf(input);
    if (run !== undefined) snapshot.run(input.workspace, run);
  }
  await snapshot.fetch();
  let starts = 0;
  for (const input of inputs) {
    const { workspace } = input;
    const row = snapshot.rowOf(runOf(input) ?? '');
    if (row) {
      const answered = input.kind === 'result' ? input.result.step : undefined;
      snapshot.foresee(workspace, row.workflow, row.subject, answered);
      snapshot.foreseeItems(row, input.kind === 'due' ? addressOf(input.timer.id).step : answered);
      if (input.kind === 'due') snapshot.foreseeEvent(row);
    }
    if (input.kind !== 'trigger') continue;
    // A batch whose events start more than this will be split anyway.
    for (const { workflow } of (starts += input.trigger.starts.length) > MOST_FORESEEN ? [] : input.trigger.starts) {
      snapshot.entry(workspace, CLEARINGS, workflow);
      snapshot.foresee(workspace, workflow, input.trigger.event.subject);
    }
  }
}

/** The shell around `decide`: it fetches what a batch needs, decides, stores the change set and sends its messages. */
@Injectable()
export class Decider {
  private readonly runStarts = new RunStartCache();
  private readonly splitter = new Splitter(MOST_INPUTS);
  private readonly turns = new SharedWork<Turn, Share>((turns) =>
    this.database.transaction((tx) => this.takeTurns(tx, turns), { keyed: true }),
  );
  private sequence = FIRST_SEQUENCE;

  constructor(
    private readonly database: Database,
    private readonly catalog: Catalog,
    private readonly bus: Bus,
    private readonly settings: Settings,
  ) {}

  /**
   * For the inputs of one caller. They share a transaction with those of other callers, or take several if they are costly.
   * With `onFault`, one that fails holds up no other.
   */
  async commit<K extends InputKind>(
    inputs: readonly Input<K>[],
    { alongside, ...parts }: Partial<Parts<Input<K>>> & { alongside?: Alongside<K> } = {},
  ): Promise<Answer<K>[]> {
    const answers: unknown[] = [];
    await this.splitter.run(inputs[0]?.workspace ?? '', inputs, {
      work: async (part, load) => answers.push(...(await this.share(part, load, alongside)).answers),
      ...parts,
    });
    return answers as Answer<K>[];
  }

  async commitOne<K extends InputKind>(input: Input<K>, alongside?: Alongside<K>): Promise<Answer<K>> {
    return (await this.commit([input], { alongside }))[0];
  }

  /** One part of `commit`. */
  share<K extends InputKind>(inputs: readonly Input<K>[], load: number, alongside?: Alongside<K>): Promise<Share> {
    return this.turns.run({ inputs: inputs as readonly unknown[] as readonly Input[], alongside }, load);
  }

  /** At most once in a transaction, unless it throws `TooMuchWork`: the writes travel with its commit. */
  async apply<K extends InputKind>(tx: Tx, given: readonly Input<K>[]): Promise<Applied<K>> {
    if (given.length === 0) return { answers: [], isUnfinished: false, behind: new Set() };
    const inputs = (await markHeld(tx, given as readonly unknown[] as readonly Input[])) as unknown[] as Input<K>[];
    const snapshot = new Snapshot(tx, this.catalog, this.runStarts, inputs.length);
    try {
      return await this.decideUntilSure(tx, snapshot, inputs);
    } catch (error) {
      if (error instanceof TooMuchWork) await snapshot.abandon();
      throw error;
    }
  }

  private async takeTurns(tx: Tx, turns: readonly Turn[]): Promise<Share[]> {
    const { answers, behind } = await this.apply(
      tx,
      turns.flatMap(({ inputs }) => inputs),
    );
    const shares: Share[] = [];
    for (const { inputs, alongside } of turns) {
      const own = answers.splice(0, inputs.length);
      await alongside?.(tx, own as never);
      shares.push({ answers: own, behind });
    }
    return shares;
  }

  private async decideUntilSure<K extends InputKind>(
    tx: Tx,
    snapshot: Snapshot,
    inputs: readonly Input<K>[],
  ): Promise<Applied<K>> {
    await foresee(snapshot, inputs as readonly unknown[] as readonly Input[]);
    if (snapshot.guessed) await snapshot.fetch();
    for (let pass = 0; pass < MOST_PASSES; pass++) {
      const changeSet = new ChangeSet(snapshot);
      const now = this.database.now();
      const environment = this.environment(snapshot, now);
      const answers = await this.decideAll(snapshot, changeSet, inputs, now, environment);
      const isWhole = answers.length === inputs.length;
      if (snapshot.guessed && !((await snapshot.fetch()) && isWhole)) continue;
      tx.beforeCommit(() =>
        storeChanges(
          tx,
          changeSet,
          timerHomes(changeSet, (run) => snapshot.rowOf(run)),
          now,
        ),
      );
      this.send(tx, changeSet, now);
      return { answers, isUnfinished: changeSet.isUnfinished, behind: changeSet.behind };
    }
    if (inputs.length > 1) throw new TooMuchWork(inputs.length / 2);
    throw new Error(`The state that this needs was not found in ${MOST_PASSES} passes.`);
  }

  private async decideAll<K extends InputKind>(
    snapshot: Snapshot,
    changeSet: ChangeSet,
    inputs: readonly Input<K>[],
    now: Instant,
    environment: Environment,
  ): Promise<Answer<K>[]> {
    const answers: Answer<K>[] = [];
    let breatheAt = performance.now() + LONGEST_BUSY_MS;
    const work = { share: 0, costliest: 0, ms: 0 };
    for (const [index, input] of inputs.entries()) {
      if (changeSet.isUnfinished || work.share - work.costliest > 1 || work.ms > MOST_WORK.ms)
        throw new TooMuchWork(index);
      const workspace = snapshot.workspaces.get(input.workspace);
      if (!workspace) throw new Error(`There is no workspace "${input.workspace}".`);
      // The timer read the same clock, and this process's reading of it may lag by a moment.
      const at = Math.max(now, (input as Partial<Input<'due'>>).timer?.dueAt ?? 0);
      const [effort, beganAt] = [new Effort(changeSet), performance.now()];
      try {
        answers.push(decide(changeSet, workspace, input, at, environment));
      } catch (error) {
        if (!snapshot.guessed) throw error;
      }
      const endedAt = performance.now();
      const share = Math.max(effort.units / MOST_WORK.units, effort.size / MOST_WORK.size);
      work.share += share;
      work.costliest = Math.max(work.costliest, share);
      work.ms += endedAt - beganAt;
      if (endedAt < breatheAt) continue;
      await breathe();
      breatheAt = performance.now() + LONGEST_BUSY_MS;
    }
    return answers;
  }

  /** Every pass gets the same ids in the same order, or a key made from one would never be found fetched. */
  private environment({ newIds }: Snapshot, now: Instant): Environment {
    const earlier = [...newIds].values();
    const fresh = (): string => {
      const id = newId(now);
      newIds.add(id);
      return id;
    };
    return {
      newId: () => earlier.next().value ?? fresh(),
      sequence: () => ++this.sequence,
      retentionMs: this.settings.retentionMs,
      batch: newId(now),
      nowAtMost: this.database.nowAtMost(),
    };
  }

  private send(tx: Tx, changeSet: ChangeSet, now: Instant): void {
    const [later, due]: [Timer[], Timer[]] = [[], [...changeSet.putOff]];
    for (const { workspace, id, generation, dueAt, listens, key, silent } of changeSet.armed.values()) {
      if (!silent) (dueAt > now ? later : due).push({ workspace, id, generation, dueAt, listens, key });
    }
    this.bus.send(tx, 'actions', changeSet.attempts);
    this.bus.send(tx, 'due', due);
    this.bus.send(tx, 'timers', later);
    this.bus.send(tx, 'triggers', changeSet.triggers);
  }
}
