import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { UNROUTED, type Acceptance } from '@morrow/contracts';
import { Database } from '@morrow/database';
import { whyUnrouted, type Workspace } from '@morrow/engine';
import { Logger, Loops, type Loop } from '@morrow/service';
import { storeUnrouted, type Unrouted } from './unrouted.store.js';

/** The pause after a write, which grows to the longest as the write comes near all the events that are kept. */
const PAUSE_MS = { shortest: 250, longest: 2000 };
const IDLE_MS = 3_600_000;
/** Data up to `free` is always kept. Larger data draws on an allowance, so that a firehose of it writes little too. */
const DATA = { free: 1024, allowance: 16 * 1024 * 1024, refillPerMs: 32 };

interface Pending extends Omit<Unrouted, 'lines'> {
  /** Each with the workspace that routed it. Up to twice as many as are kept, so that dropping is cheap. */
  events: [Acceptance, Workspace][];
}

/** Counts the events that `route` drops, and keeps the newest. They wait in memory for a moment, and a crash loses those. */
@Injectable()
export class UnroutedEvents implements OnApplicationBootstrap, OnModuleDestroy {
  private pending = new Map<string, Pending>();
  /** By workspace, the instant at which its allowance will be whole again. */
  private readonly refilledAt = new Map<string, number>();
  private loop?: Loop;
  private isIdle = false;

  constructor(
    private readonly database: Database,
    private readonly loops: Loops,
    private readonly logger: Logger,
  ) {}

  onApplicationBootstrap(): void {
    this.loop = this.loops.start('unrouted-events', async () => {
      const written = await this.write();
      this.isIdle = written === 0;
      return this.isIdle ? IDLE_MS : Math.max(PAUSE_MS.shortest, (PAUSE_MS.longest * written) / UNROUTED.events);
    });
  }

  async onModuleDestroy(): Promise<void> {
    await this.write();
  }

  /** To be called once the events have been accepted: after the commit, if there is one. */
  note(workspace: Workspace, dropped: readonly Acceptance[]): void {
    if (dropped.length === 0) return;
    const pending: Pending = this.pending.get(workspace.name) ?? { events: [], counts: new Map(), lostThrough: 0 };
    this.pending.set(workspace.name, pending);
    const { events, counts } = pending;
    for (const acceptance of dropped) {
      const { event, acceptedAt } = acceptance;
      const type = counts.size < UNROUTED.types || counts.has(event.type) ? event.type : '';
      counts.set(type, { count: (counts.get(type)?.count ?? 0) + 1, lastAt: acceptedAt });
      events.push([
        { ...acceptance, event: this.affords(workspace, event.data) ? event : { ...event, data: '' } },
        workspace,
      ]);
    }
    if (events.length > 2 * UNROUTED.events) dropOldest(pending);
    if (this.isIdle) this.loop?.wake();
  }

  private affords({ name }: Workspace, { length }: string): boolean {
    if (length <= DATA.free) return true;
    const now = performance.now();
    const refilledAt = Math.max(now, this.refilledAt.get(name) ?? 0) + length / DATA.refillPerMs;
    if (refilledAt - now > DATA.allowance / DATA.refillPerMs) return false;
    this.refilledAt.set(name, refilledAt);
    return true;
  }

  /** Answers the most that it wrote for one workspace. What cannot be written is given up. */
  private async write(): Promise<number> {
    const taken = this.pending;
    [this.pending, this.isIdle] = [new Map<string, Pending>(), taken.size === 0];
    let most = 0;
    for (const [name, pending] of taken) {
      dropOldest(pending);
      const lines = pending.events.map(([acceptance, workspace]) => ({
        ...acceptance,
        effects: whyUnrouted(workspace, acceptance.event.type),
      }));
      const lostThrough = Math.max(
        pending.lostThrough,
        ...lines.map((line) => (line.event.data ? 0 : line.acceptedAt)),
      );
      most = Math.max(most, lines.length);
      await this.database
        .transaction(
          (tx) => storeUnrouted(tx, name, { lines, counts: pending.counts, lostThrough }, this.database.now()),
          { keyed: true },
        )
        .catch((err: unknown) =>
          this.logger.warn({ err, workspace: name }, 'Events that no workflow cares for were not recorded'),
        );
    }
    return most;
  }
}

function dropOldest(pending: Pending): void {
  for (const [{ acceptedAt }] of pending.events.splice(0, pending.events.length - UNROUTED.events))
    pending.lostThrough = Math.max(pending.lostThrough, acceptedAt);
}
