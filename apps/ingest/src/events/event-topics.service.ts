import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Catalog } from '@morrow/catalog';
import { Bus } from '@morrow/messaging';
import { Loops } from '@morrow/service';

const INTERVAL_MS = 1000;
const OFFER_MS = 5000;

/** Keeps this replica reading the public topic of every workspace, whichever replica made the workspace. */
@Injectable()
export class EventTopicsService implements OnApplicationBootstrap {
  private readonly followed = new Map<string, Promise<void>>();

  constructor(
    private readonly catalog: Catalog,
    private readonly bus: Bus,
    private readonly loops: Loops,
  ) {}

  async onApplicationBootstrap(): Promise<void> {
    if (!this.bus.hasKafka) return;
    await this.runOnce();
    this.loops.start('event-topics', () => this.runOnce());
  }

  async runOnce(): Promise<number> {
    for (const workspace of (await this.catalog.latest()).keys()) await this.follow(workspace);
    return INTERVAL_MS;
  }

  /** Lets producers use a new workspace's topic at once. It never fails, because the loop makes up for a failure. */
  async offer(workspace: string): Promise<void> {
    if (!this.bus.hasKafka) return;
    await Promise.race([this.follow(workspace).catch(() => undefined), sleep(OFFER_MS, undefined, { ref: false })]);
  }

  private follow(workspace: string): Promise<void> {
    const following =
      this.followed.get(workspace) ??
      this.bus.addEventTopic(workspace).catch((error: unknown) => {
        this.followed.delete(workspace);
        throw error;
      });
    this.followed.set(workspace, following);
    return following;
  }
}
