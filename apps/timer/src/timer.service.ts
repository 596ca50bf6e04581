import type { Timer, TimerOrder } from '@morrow/contracts';
import { Database } from '@morrow/database';
import { Bus } from '@morrow/messaging';
import { Logger, type Loop, Loops, Metrics } from '@morrow/service';
import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { Gauge, Histogram } from 'prom-client';
import { Timekeeper } from './timekeeper.js';

/** Runs a timekeeper for the shards that this process owns. */
@Injectable()
export class TimerService implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly timekeeper: Timekeeper;
  private firing?: Loop;
  private tending?: Loop;
  private warning?: Loop;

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
      send: async ({ firesAt, due, snoozed }) => {
        // A refusal from a full `results` would hold up every timer.
        const snoozedTo = bus.isBackedUp('results') ? 'due' : 'results';
        await Promise.all([bus.publish('due', due), bus.publish(snoozedTo, snoozed)]);
        lateness.observe((database.now() - firesAt) / 1000);
      },
      isBackedUp: () => bus.isBackedUp('due'),
      warn: (timers) => bus.publish('soon', timers),
      wakeWarning: () => this.warning?.wake(),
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
    this.warning = this.loops.start('timer-warning', () => this.timekeeper.warn());
    this.bus.onShards('timers', (shards) => this.timekeeper.own([...shards]));
  }

  async onModuleDestroy(): Promise<void> {
    await this.timekeeper
      .settle()
      .catch((err: unknown) => this.logger.warn({ err }, 'Some timers that have fired will be announced again'));
  }

  stored(armed: readonly TimerOrder[], disarmed: readonly Timer[], snoozed: readonly Timer[]): void {
    this.timekeeper.stored(armed, disarmed, snoozed);
  }
}
