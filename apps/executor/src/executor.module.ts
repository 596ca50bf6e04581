import { Module } from '@nestjs/common';
import { ActionsController } from './admission/actions.controller.js';
import { Admission } from './admission/admission.js';
import { Settlement } from './attempts/settlement.js';
import { Signals } from './attempts/signals.js';
import { Dispatcher } from './dispatch/dispatcher.js';
import { Lease } from './dispatch/lease.js';
import { Prefetcher } from './dispatch/prefetcher.js';
import { Recorder } from './dispatch/recorder.js';
import { ThrottleRelease } from './dispatch/throttle.release.js';
import { ExecutorLifecycle } from './executor.lifecycle.js';
import { ExecutorMetrics } from './executor.metrics.js';
import { Keyring } from './send/keyring.js';
import { Performer } from './send/performer.js';
import { SENDERS } from './send/senders.js';
import { QueueSweep } from './upkeep/queue.sweep.js';
import { Recovery } from './upkeep/recovery.js';
import { Retention } from './upkeep/retention.js';

/** Answers every attempt on `actions` with one result on `results`. Whether to retry is the resolver's decision. */
@Module({
  controllers: [ActionsController],
  providers: [
    ...[Admission, Settlement, Signals, ThrottleRelease],
    ...[Dispatcher, Prefetcher, Lease, Recorder],
    ...[Performer, Keyring, ...Object.values(SENDERS)],
    ...[QueueSweep, Recovery, Retention],
    ...[ExecutorLifecycle, ExecutorMetrics],
  ],
})
export class ExecutorModule {}
