import { Database } from '@morrow/database';
import { Bus } from '@morrow/messaging';
import { Logger, type Loop, Loops, Metrics } from '@morrow/service';
import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { Gauge, Histogram } from 'prom-client';
import { Timekeeper } from './timekeeper.js';
import type { StoredPage } from './timer.store.js';

/** Runs a timekeeper for the shards that this process owns. */
@Injectable()
export class TimerService implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly timekeeper: Timekeeper;
  private firing?: Loop;
  private tending?: Loop;

  constructor(
    database: Database,
    private readonly bus: Bus,
    private readonly loops: Loops,
    private readonly logger: Logger,
    metrics: Metrics,
  ) {
    const lateness = new Histogram({
      name: 'morrow_timer_lateness_seconds',
      help: 'From when the oldest timer in a page was to fire until its due message was safe.',
      buckets: [0.002, 0.005, 0.01, 0.025, 0.1, 0.5, 2, 10, 60],
      registers: [metrics],
    });
    const timekeeper = new Timekeeper(database, {
      send: async (due) => {
        await bus.publish('due', due);
        lateness.observe((database.now() - (due[0]?.dueAt ?? 0)) / 1000);
      },
      isBackedUp: (workspace) => bus.isBackedUp('due', workspace),
      wakeFiring: () => this.firing?.wake(),
      wakeTending: () => this.tending?.wake(),
    });
    new Gauge({
      name: 'morrow_timer_wheel_timers',
      help: 'Timers loaded into memory.',
      registers: [metrics],
      collect(): void {
        this.set(timekeeper.loaded);
      },
    });
    this.timekeeper = timekeeper;
  }

  onApplicationBootstrap(): void {
    this.firing = this.loops.start('timer-firing', () => this.timekeeper.fire());
    this.tending = this.loops.start('timer-tending', () => this.timekeeper.tend());
    this.loops.start('timer-splitting', () => this.timekeeper.split());
    this.bus.onShards('timers', (shards) => this.timekeeper.own([...shards]));
  }

  async onModuleDestroy(): Promise<void> {
    await this.timekeeper
      .settle()
      .catch((err: unknown) => this.logger.warn({ err }, 'Some timers that have fired will be announced again'));
  }

  stored(pages: readonly StoredPage[]): void {
    this.timekeeper.stored(pages);
  }
}
