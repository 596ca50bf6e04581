import type { Catalog } from '@morrow/catalog';
import type { Note } from '@morrow/contracts';
import type { Queryable } from '@morrow/database';
import {
  ChangeSet,
  decide,
  NO_ENVIRONMENT,
  type Entry,
  type Replay,
  type Source,
  type Workspace,
} from '@morrow/engine';
import type { Workflow } from '@morrow/workflow';
import { readCollection } from '../history/collections.store.js';

/**
 * Starts replays on change sets that are thrown away, so that the caller hears what holds one back and no run is made for it.
 * The resolver applies the same rules again to those that are sent, so nothing here takes a lock.
 */
export class ReplayTrial implements Source {
  private readonly known = new Map<string, unknown>();
  private readonly wanted = new Map<string, () => Promise<unknown>>();

  constructor(
    private readonly db: Queryable,
    private readonly catalog: Catalog,
    private readonly workspace: Workspace,
  ) {}

  async whatHolds(command: Replay): Promise<Note | undefined> {
    const input = { kind: 'replay', workspace: command.workspace, command } as const;
    for (;;) {
      const held = decide(new ChangeSet(this), this.workspace, input, command.at, NO_ENVIRONMENT);
      if (this.wanted.size === 0) return held;
      for (const [question, fetch] of this.wanted) this.known.set(question, await fetch());
      this.wanted.clear();
    }
  }

  readonly hold = (): undefined => undefined;
  readonly run = (): undefined => undefined;
  readonly runStart = (): undefined => undefined;
  readonly runsOf = (): [] => [];

  version(...id: [workspace: string, workflow: string, version: number]): Workflow | undefined {
    return this.ask(id, () => this.catalog.version(this.db, ...id));
  }

  entry(...place: [workspace: string, collection: string, key: string]): string | undefined {
    return this.ask(place, () => readCollection(this.db, ...place))?.[0]?.[1];
  }

  page(...place: [workspace: string, collection: string, after: string, limit: number]): readonly Entry[] {
    return this.ask(place, () => readCollection(this.db, ...place)) ?? [];
  }

  private ask<Answer>(parts: unknown[], fetch: () => Promise<Answer>): Answer | undefined {
    const question = JSON.stringify(parts);
    if (!this.known.has(question)) this.wanted.set(question, fetch);
    return this.known.get(question) as Answer | undefined;
  }
}
