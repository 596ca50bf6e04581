import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { newId, UNROUTED, type Topic } from '@morrow/contracts';
import { Database } from '@morrow/database';
import { Bus } from '@morrow/messaging';
import { Loops } from '@morrow/service';
import { eraseDeliveries } from '../events/deliveries.store.js';
import { finishErasure, keepTaken, takeErasures, type Erasure } from './erasures.store.js';
import { EventsErasure } from './events.erasure.js';
import { eraseLetters, eraseParked } from './letters.erasure.js';
import { claimsLeft, forgetSettledResults } from './results.erasure.js';
import { eraseRuns, workLeftOf } from './runs.erasure.js';

const LOOK_EVERY_MS = 1000;
const LOOK_AGAIN_MS = 200;
const TAKEN_FOR_MS = 15_000;

/** A step of the work answers how long to wait before the next, if at all. */
type Steps = AsyncGenerator<number | void>;

interface Work {
  erasures: Erasure[];
  steps: Steps;
  nextAt: number;
  takenUntil: number;
}

/** The audit trail keeps what was done, and no longer to whom. */
const ERASE_AUDITED = `
  update catalog.audit set filter = replace(filter, $2, '"subject":"(erased)"'), details = replace(details, $2, '"subject":"(erased)"')
  where workspace = $1 and strpos(concat(filter, details), $2) > 0`;

/** Towards an `all` trigger. Deleting a subject knows only of the workflows that have one now. */
const ERASE_PROGRESS = `
  delete from resolver.entries where workspace = $1 and collection > 'progress/' and collection < 'progress0' and key = any($2::text[])`;

/** Erases subjects from all that is stored, a page at a time. Every step can be done again, so none is noted. */
@Injectable()
export class ErasureService implements OnApplicationBootstrap {
  private readonly works = new Set<Work>();
  private lookAt = 0;

  constructor(
    private readonly database: Database,
    private readonly bus: Bus,
    private readonly loops: Loops,
  ) {}

  onApplicationBootstrap(): void {
    this.loops.start('erasure', () => this.runOnce());
  }

  /** One step of each that is under way, so that one which waits holds up no other. */
  private async runOnce(): Promise<number> {
    const { database, works } = this;
    const takenUntil = database.now() + TAKEN_FOR_MS;
    if (performance.now() >= this.lookAt) {
      const erasures = await takeErasures(database, database.now(), takenUntil);
      if (erasures.length > 0) works.add({ erasures, steps: this.erase(erasures), nextAt: 0, takenUntil });
      this.lookAt = performance.now() + LOOK_EVERY_MS;
    }
    for (const work of [...works].filter(({ nextAt }) => nextAt <= performance.now())) {
      // One that fails is given up, and taken again when its time is over.
      works.delete(work);
      if (takenUntil - work.takenUntil > TAKEN_FOR_MS / 3)
        await keepTaken(database, work.erasures, (work.takenUntil = takenUntil));
      const step = await work.steps.next();
      if (!step.done) works.add({ ...work, nextAt: performance.now() + (step.value ?? 0) });
    }
    return Math.min(this.lookAt, ...[...works].map(({ nextAt }) => nextAt)) - performance.now();
  }

  private async *erase(erasures: Erasure[]): Steps {
    const { database } = this;
    const workspace = erasures[0]?.workspace ?? '';
    yield* this.drained(workspace, 'triggers');
    const writtenAt = performance.now() + UNROUTED.writtenWithinMs;
    for (const erasure of erasures) yield* this.endRuns(erasure);
    yield* this.drained(workspace, 'actions', 'results', 'commands', 'dead-letters');
    let claims = await claimsLeft(database);
    yield* eraseLetters(database, erasures);
    await eraseParked(database, erasures);
    yield writtenAt - performance.now();

    await eraseDeliveries(database, workspace, Math.max(...erasures.map(({ through }) => through)));
    yield* new EventsErasure(database, erasures).steps();
    for (const erasure of erasures) while (await database.transaction((tx) => eraseRuns(tx, erasure))) yield;
    await database.query(ERASE_PROGRESS, [workspace, erasures.map(({ subject }) => subject)]);
    yield* forgetSettledResults(database, newId(database.nowAtMost() + 1));
    while ((claims = await claimsLeft(database, claims)).length > 0) yield LOOK_AGAIN_MS;
    for (const erasure of erasures) {
      yield await database.transaction(async (tx) => {
        await tx.query(ERASE_AUDITED, [workspace, `"subject":${JSON.stringify(erasure.subject)}`]);
        await finishErasure(tx, erasure, database.now());
      });
    }
  }

  private async *drained(workspace: string, ...topics: Topic[]): Steps {
    for (const topic of topics) {
      // It is asked once, since asking afresh would never end under a steady backlog.
      const drained = this.bus.drained(topic, undefined, workspace).then(() => true);
      while (!(await Promise.race([drained, sleep(LOOK_AGAIN_MS, false)]))) yield LOOK_AGAIN_MS;
    }
  }

  /** The request has cancelled them. One may have begun since, from an event that had been accepted. */
  private async *endRuns(erasure: Erasure): Steps {
    const { workspace, subject, through: at } = erasure;
    for (let work, sendAt = 0; (work = await workLeftOf(this.database, erasure)); yield LOOK_AGAIN_MS) {
      if (work !== 'uncancelled' || performance.now() < sendAt) continue;
      await this.bus.publish('commands', [{ kind: 'cancel-runs', workspace, at, of: { subject }, close: true }]);
      sendAt = performance.now() + TAKEN_FOR_MS;
    }
  }
}
