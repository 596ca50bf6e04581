import { Module } from '@nestjs/common';
import { ActionsController } from './actions/actions.controller.js';
import { ReplayService } from './actions/replay.service.js';
import { BacktestsController } from './backtests/backtests.controller.js';
import { ConsoleController } from './console/console.controller.js';
import { DeadLettersController } from './dead-letters/dead-letters.controller.js';
import { SourceReplay } from './dead-letters/source-replay.service.js';
import { ErasureService } from './erasure/erasure.service.js';
import { DeliveriesController } from './events/deliveries.controller.js';
import { EventLogController } from './events/event-log.controller.js';
import { EventViews } from './events/event.views.js';
import { FilingService } from './events/filing.service.js';
import { HistoryReader } from './history/history.reader.js';
import { CredentialsService } from './masking/credentials.service.js';
import { RetentionService } from './retention/retention.service.js';
import { DeletionService } from './runs/deletion.service.js';
import { ResumesController } from './runs/resumes.controller.js';
import { RunsController } from './runs/runs.controller.js';
import { StatsController } from './stats/stats.controller.js';

@Module({
  controllers: [
    EventLogController,
    DeliveriesController,
    RunsController,
    ResumesController,
    ActionsController,
    DeadLettersController,
    StatsController,
    BacktestsController,
    ConsoleController,
  ],
  providers: [
    EventViews,
    FilingService,
    HistoryReader,
    CredentialsService,
    DeletionService,
    ErasureService,
    ReplayService,
    RetentionService,
    SourceReplay,
  ],
})
export class LogModule {}
