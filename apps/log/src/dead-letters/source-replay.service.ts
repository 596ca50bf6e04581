import { Injectable } from '@nestjs/common';
import { Catalog } from '@morrow/catalog';
import { changesSubject, eventKeys, type MorrowEvent, type Origin, type Trigger } from '@morrow/contracts';
import { Database, type Tx } from '@morrow/database';
import { route, type Workspace } from '@morrow/engine';
import { Bus, Unreplayable } from '@morrow/messaging';
import { awaitBacklog } from '@morrow/service';
import { Registry } from '@morrow/sources';
import { findLines } from '../events/pages.store.js';
import { removeLetter, restateLetter, type StoredLetter } from './dead-letters.store.js';

const CATCH_UP_MS = 5000;

/** Maps what a source could not, by the source as it is now. */
@Injectable()
export class SourceReplay {
  constructor(
    private readonly database: Database,
    private readonly catalog: Catalog,
    private readonly bus: Bus,
    private readonly registry: Registry,
  ) {}

  /**
   * Throws `Unreplayable` if some of it still cannot be mapped. The letter then stays, for that part. `record` is called
   * if any of it goes on.
   */
  async replay(name: string, letter: StoredLetter, origin: Origin, record: (tx: Tx) => Promise<void>): Promise<void> {
    const { workspaces, sources } = await this.catalog.read();
    const [workspace, source] = [workspaces.get(name), sources.get(name)?.get(origin.source)?.source];
    if (!workspace || !source) throw new Unreplayable(`The source "${origin.source}" has been deleted.`);
    const key = origin.key === undefined ? undefined : Buffer.from(origin.key, 'base64');
    const input = { ...origin, key, body: letter.payload, headers: letter.headers ?? {} };
    const { events, failure } = await source.read(input, {
      workspace,
      registry: this.registry,
      now: origin.acceptedAt,
    });
    if (source.document.subject && events.length > 0) await awaitBacklog(this.bus, 'triggers', name, CATCH_UP_MS);
    const triggers: Trigger[] = [];
    for (const [index, event] of events.entries()) {
      const trigger = this.triggerOf(workspace, event, origin, index);
      if (!(await this.isSuperseded(trigger))) triggers.push(trigger);
    }
    this.bus.demandRoom('triggers', name);
    await this.database.transaction(async (tx) => {
      if (failure) {
        const { reason, items = origin.items } = failure;
        await restateLetter(tx, name, { ...letter, reason, origin: { ...origin, items } });
        if (events.length === 0) return;
      } else if (!(await removeLetter(tx, name, letter))) return;
      await record(tx);
      this.bus.send(tx, 'triggers', triggers);
    });
    if (failure) throw new Unreplayable(failure.reason);
  }

  /**
   * It starts the workflows of today, and keeps its place: waits count from when it came, and an event that came later
   * still cancels them. One that no workflow cares for goes the same way, to be logged.
   */
  private triggerOf(workspace: Workspace, event: MorrowEvent, origin: Origin, index: number): Trigger {
    const sequence = origin.sequence + (origin.items?.[index] ?? index);
    const routed = route(workspace, event, this.database.now(), sequence);
    return { workspace: workspace.name, event, sequence, starts: [], ...routed, acceptedAt: origin.acceptedAt };
  }

  /** An old change to a subject would undo a newer one. */
  private async isSuperseded({ workspace, event, acceptedAt, sequence }: Trigger): Promise<boolean> {
    if (!changesSubject(event.type)) return false;
    const { source, subject } = event;
    for await (const line of findLines(this.database, { workspace, from: acceptedAt, allOf: eventKeys({ subject }) })) {
      const isLater = (line.acceptedAt - acceptedAt || line.sequence - sequence) > 0;
      if (isLater && line.event.source === source && line.event.subject === subject && changesSubject(line.event.type))
        return true;
    }
    return false;
  }
}
