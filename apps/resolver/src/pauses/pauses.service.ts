import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { Catalog, readPauses, type Audit } from '@morrow/catalog';
import { newId } from '@morrow/contracts';
import { CLEARANCE_MS, endedAt, hasSameScope, isInForce, type Pause } from '@morrow/engine';
import { Problem } from '@morrow/service';
import { Decider } from '../deciding/decider.service.js';
import { scopeView } from './pause.view.js';
import { deletePauses, putPause, type CountedPause } from './pauses.store.js';

/** Each action of a workspace is compared with each of its pauses. */
const MOST_PAUSES = 100;

export const noSuchPause = (): Problem =>
  new Problem(404, 'not_found', 'There is no pause with this id. It may have ended.');

@Injectable()
export class PausesService {
  constructor(
    private readonly catalog: Catalog,
    private readonly decider: Decider,
  ) {}

  /** A repeat of the request finds the pause that it made. */
  async begin(name: string, given: Omit<Pause, 'id' | 'createdAt'>, audit: Audit): Promise<Pause> {
    const pause = await this.catalog.change(async (change) => {
      const { tx, now } = change;
      const pauses = await readPauses(tx, name);
      const same = pauses.find(
        (each) => isInForce(each, now) && hasSameScope(each, given) && each.reason === given.reason,
      );
      if (!same && pauses.length >= MOST_PAUSES)
        throw new Problem(422, 'too_many', `A workspace may have ${MOST_PAUSES} pauses at most.`);
      const made = { id: newId(now), createdAt: now, ...same, ...given };
      await putPause(change, name, made);
      const details = { reason: made.reason, perSecond: made.perSecond };
      await audit.record(tx, { target: made.id, filter: scopeView(made), details });
      return made;
    });
    // What an executor cleared just before may still begin.
    await Promise.all([this.tend(name, [pause]), sleep(CLEARANCE_MS)]);
    return pause;
  }

  async end(
    workspace: string,
    pause: CountedPause,
    perSecond: number | undefined,
    audit: Audit,
  ): Promise<CountedPause> {
    const ended = await this.catalog.change(async (change) => {
      const stored = (await readPauses(change.tx, workspace)).find(({ id }) => id === pause.id);
      if (!stored) throw noSuchPause();
      const changed = { ...pause, ...endedAt(stored, change.now, perSecond) };
      await putPause(change, workspace, changed);
      await audit.record(change.tx, {
        filter: scopeView(changed),
        details: { perSecond },
        count: pause.held || undefined,
      });
      return changed;
    });
    await this.tend(workspace, [ended]);
    return ended;
  }

  /** Sets the timers of releases, and removes the pauses that are over. The sweep does it again, in case of a crash. */
  async tend(workspace: string, pauses: readonly Pause[]): Promise<void> {
    const ending = pauses.flatMap(({ id, endsAt }) => (endsAt === undefined ? [] : id));
    if (ending.length === 0) return;
    const areOver = await this.decider.commit(ending.map((pause) => ({ kind: 'syncPause', workspace, pause })));
    const over = ending.filter((_, index) => areOver[index]);
    if (over.length > 0) await this.catalog.change((change) => deletePauses(change, workspace, over));
  }
}
