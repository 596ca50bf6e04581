import { Module, type DynamicModule, type Type } from '@nestjs/common';
import { Catalog } from '@morrow/catalog';
import { Database } from '@morrow/database';
import { Bus } from '@morrow/messaging';
import { Registry } from '@morrow/sources';
import { HealthController } from './health/health.controller.js';
import { Health } from './health/health.js';
import { Limits } from './http/limits.js';
import { ApiDescription, OpenApiController } from './openapi/openapi.controller.js';
import { Logger } from './runtime/logger.js';
import { Loops } from './runtime/loops.js';
import { Metrics } from './runtime/metrics.js';
import { ZoneRulesGauge } from './runtime/zone-rules.gauge.js';
import { Settings } from './settings/settings.js';
import { Tracing } from './tracing/tracing.js';

/** What is opened before Nest starts and closed after it has stopped. */
export interface Resources {
  settings: Settings;
  logger: Logger;
  tracing: Tracing;
  database: Database;
  catalog: Catalog;
  bus: Bus;
  description: ApiDescription;
}

/** The root of a process: it gives the services what they share, and serves the routes that every process has. */
@Module({})
export class ServiceModule {
  /** Without resources the result can be described but not run. */
  static around(modules: readonly Type[], resources?: Resources): DynamicModule {
    const shared = [
      { provide: Settings, useFactory: () => resources?.settings },
      { provide: Logger, useFactory: () => resources?.logger },
      { provide: Tracing, useFactory: () => resources?.tracing },
      { provide: Database, useFactory: () => resources?.database },
      { provide: Catalog, useFactory: () => resources?.catalog },
      { provide: Bus, useFactory: () => resources?.bus },
      { provide: Registry, useFactory: () => new Registry(resources?.settings.registryUrl) },
      Limits,
      Loops,
      Metrics,
    ];
    return {
      module: ServiceModule,
      global: true,
      imports: [...modules],
      controllers: [HealthController, OpenApiController],
      providers: [
        ...shared,
        Health,
        ZoneRulesGauge,
        { provide: ApiDescription, useFactory: () => resources?.description },
      ],
      exports: shared,
    };
  }
}
