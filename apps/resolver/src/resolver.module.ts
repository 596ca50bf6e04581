import { Module } from '@nestjs/common';
import { CallsController } from './calls/calls.controller.js';
import { Decider } from './deciding/decider.service.js';
import { PausesController } from './pauses/pauses.controller.js';
import { PauseGauges } from './pauses/pauses.gauges.js';
import { PausesService } from './pauses/pauses.service.js';
import { Reach } from './pauses/reach.service.js';
import { QueuesController } from './queues/queues.controller.js';
import { ResolverConsumer } from './resolver.consumer.js';
import { SchedulesController } from './schedules/schedules.controller.js';
import { SimulationsController } from './simulations/simulations.controller.js';
import { SubjectDeletion } from './subjects/deletion.service.js';
import { SubjectsController } from './subjects/subjects.controller.js';
import { TimeController } from './time/time.controller.js';
import { IntakeWatch } from './upkeep/intake.watch.js';
import { ListeningTimers } from './upkeep/listening-timers.service.js';
import { OverdueGauge } from './upkeep/overdue.gauge.js';
import { Retention } from './upkeep/retention.service.js';
import { Sweep } from './upkeep/sweep.service.js';
import { TimerRunner } from './upkeep/timer.runner.js';
import { ZoneRules } from './upkeep/zone-rules.service.js';
import { BulkService } from './waits/bulk.service.js';
import { WaitsController } from './waits/waits.controller.js';
import { WaitsService } from './waits/waits.service.js';

@Module({
  controllers: [
    ResolverConsumer,
    WaitsController,
    PausesController,
    SubjectsController,
    CallsController,
    SchedulesController,
    QueuesController,
    SimulationsController,
    TimeController,
  ],
  providers: [
    Decider,
    BulkService,
    WaitsService,
    SubjectDeletion,
    PausesService,
    Reach,
    PauseGauges,
    IntakeWatch,
    TimerRunner,
    ListeningTimers,
    Sweep,
    Retention,
    OverdueGauge,
    ZoneRules,
  ],
})
export class ResolverModule {}
