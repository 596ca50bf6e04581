import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { Logger, Loops } from '@morrow/service';
import { Signals } from './attempts/signals.js';
import { Dispatcher } from './dispatch/dispatcher.js';
import { Lease } from './dispatch/lease.js';
import { Prefetcher } from './dispatch/prefetcher.js';
import { Recorder } from './dispatch/recorder.js';
import { ThrottleRelease } from './dispatch/throttle.release.js';
import { Performer } from './send/performer.js';
import { QueueSweep } from './upkeep/queue.sweep.js';
import { Recovery } from './upkeep/recovery.js';
import { Retention } from './upkeep/retention.js';

const DRAIN_MS = 10_000;
const DRAIN_PAUSE_MS = 25;

/** Starts the executor's loops, and winds its work down. */
@Injectable()
export class ExecutorLifecycle implements OnApplicationBootstrap, OnModuleDestroy {
  constructor(
    private readonly loops: Loops,
    private readonly logger: Logger,
    private readonly signals: Signals,
    private readonly lease: Lease,
    private readonly dispatcher: Dispatcher,
    private readonly prefetcher: Prefetcher,
    private readonly recorder: Recorder,
    private readonly throttleRelease: ThrottleRelease,
    private readonly sweep: QueueSweep,
    private readonly recovery: Recovery,
    private readonly retention: Retention,
    private readonly performer: Performer,
  ) {}

  async onApplicationBootstrap(): Promise<void> {
    const { loops, signals } = this;
    await this.lease.runOnce();
    loops.start('executor.lease', () => this.lease.runOnce());
    loops.start('executor.lanes', () => Promise.resolve(this.dispatcher.runOnce()));
    loops.start('executor.sweep', () => this.sweep.runOnce());
    loops.start('executor.recovery', () => this.recovery.runOnce());
    loops.start('executor.retention', () => this.retention.runOnce());
    const prefetcher = loops.start('executor.prefetch', () => this.prefetcher.runOnce());
    const recorder = loops.start('executor.recorder', () => this.recorder.runOnce());
    const throttleRelease = loops.start('executor.throttles', () => this.throttleRelease.runOnce());
    signals.on('prefetch', () => prefetcher.wake());
    signals.on('unrecorded', () => recorder.wake());
    signals.on('throttle', () => throttleRelease.wake());
  }

  /** A call that outlasts the drain keeps its claim until the lease ends, so that its repeat does not follow at once. */
  async onModuleDestroy(): Promise<void> {
    this.dispatcher.stop();
    const deadline = performance.now() + DRAIN_MS;
    try {
      while (this.dispatcher.running > 0 || !this.recorder.isEmpty) {
        if (performance.now() > deadline) throw new Error(`Calls were still under way after ${DRAIN_MS} ms.`);
        await this.lease.runOnce();
        await this.recorder.runOnce();
        await sleep(DRAIN_PAUSE_MS);
      }
      await this.lease.release();
    } catch (err) {
      this.logger.warn({ err }, 'The executor stops with attempts unrecorded; they will be repeated');
    } finally {
      this.lease.lapse();
      this.performer.close();
    }
  }
}
