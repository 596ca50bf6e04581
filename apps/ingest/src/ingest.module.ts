import { Module } from '@nestjs/common';
import { CallerController } from './access/caller.controller.js';
import { KeysController } from './access/keys.controller.js';
import { SecretsController } from './access/secrets.controller.js';
import { SigningSecretController } from './access/signing-secret.controller.js';
import { AuditController } from './audit/audit.controller.js';
import { AuditRetention } from './audit/retention.service.js';
import { AcceptanceClock } from './events/acceptance.clock.js';
import { EventTopicsService } from './events/event-topics.service.js';
import { EventsController } from './events/events.controller.js';
import { IntakeService } from './events/intake.service.js';
import { RecordsConsumer } from './events/records.consumer.js';
import { UnroutedEvents } from './events/unrouted.service.js';
import { Deliveries } from './deliveries/deliveries.service.js';
import { HooksController } from './sources/hooks.controller.js';
import { SamplesController } from './sources/samples.controller.js';
import { SourceTopicsService } from './sources/source-topics.service.js';
import { SourcesController } from './sources/sources.controller.js';
import { LifecycleService } from './workflows/lifecycle.service.js';
import { MovesController } from './workflows/moves.controller.js';
import { TrialsController } from './workflows/trials.controller.js';
import { WorkflowViews } from './workflows/workflow.views.js';
import { WorkflowsController } from './workflows/workflows.controller.js';
import { RotationController } from './workspaces/rotation.controller.js';
import { SettingsController } from './workspaces/settings.controller.js';
import { WorkspacesController } from './workspaces/workspaces.controller.js';

@Module({
  controllers: [
    EventsController,
    RecordsConsumer,
    WorkflowsController,
    TrialsController,
    MovesController,
    SourcesController,
    SamplesController,
    HooksController,
    SettingsController,
    WorkspacesController,
    CallerController,
    KeysController,
    SecretsController,
    SigningSecretController,
    RotationController,
    AuditController,
  ],
  providers: [
    AcceptanceClock,
    IntakeService,
    UnroutedEvents,
    EventTopicsService,
    SourceTopicsService,
    Deliveries,
    LifecycleService,
    WorkflowViews,
    AuditRetention,
  ],
})
export class IngestModule {}
