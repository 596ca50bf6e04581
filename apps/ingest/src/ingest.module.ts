import { Module } from '@nestjs/common';
import { CallerController } from './access/caller.controller.js';
import { KeysController } from './access/keys.controller.js';
import { SecretsController } from './access/secrets.controller.js';
import { SigningSecretController } from './access/signing-secret.controller.js';
import { AcceptanceClock } from './events/acceptance.clock.js';
import { EventTopicsService } from './events/event-topics.service.js';
import { EventsController } from './events/events.controller.js';
import { IntakeService } from './events/intake.service.js';
import { RecordsConsumer } from './events/records.consumer.js';
import { UnroutedEvents } from './events/unrouted.service.js';
import { LifecycleService } from './workflows/lifecycle.service.js';
import { TrialsController } from './workflows/trials.controller.js';
import { WorkflowViews } from './workflows/workflow.views.js';
import { WorkflowsController } from './workflows/workflows.controller.js';
import { SettingsController } from './workspaces/settings.controller.js';
import { WorkspacesController } from './workspaces/workspaces.controller.js';

@Module({
  controllers: [
    EventsController,
    RecordsConsumer,
    WorkflowsController,
    TrialsController,
    SettingsController,
    WorkspacesController,
    CallerController,
    KeysController,
    SecretsController,
    SigningSecretController,
  ],
  providers: [AcceptanceClock, IntakeService, UnroutedEvents, EventTopicsService, LifecycleService, WorkflowViews],
})
export class IngestModule {}
