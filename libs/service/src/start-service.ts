import type { Type } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import { Catalog } from '@morrow/catalog';
import { logFinding } from '@morrow/contracts';
import type { Database } from '@morrow/database';
import { BatchTransport, openBus } from '@morrow/messaging';
import { checkZoneRules } from '@morrow/time';
import { collectDefaultMetrics } from 'prom-client';
import { createAdapter } from './http/adapter.js';
import { ProblemFilter } from './http/problem.filter.js';
import { ValidationPipe } from './http/validation.js';
import type { ApiDescription } from './openapi/openapi.controller.js';
import { createLogger, nestLogger, type Logger } from './runtime/logger.js';
import { Loops } from './runtime/loops.js';
import { Metrics, watchBus } from './runtime/metrics.js';
import { openDatabase } from './runtime/open-database.js';
import { ServiceModule, type Resources } from './service.module.js';
import type { Settings } from './settings/settings.js';
import { SettingsError } from './settings/variable.js';
import { openTracing } from './tracing/open-tracing.js';

const BACKLOG = 4096;

export interface ServiceOptions {
  settings: Settings;
  modules: readonly Type[];
  describeApi: ApiDescription['describe'];
  /** For tests: an embedded database that ends with the service. */
  inMemory?: boolean;
}

export interface RunningService {
  app: NestFastifyApplication;
  logger: Logger;
  /** Resolves with the address. Until then the service consumes and runs its loops, but has no port. */
  listen(): Promise<string>;
  /** Lets requests, batches and attempts that are under way end first. */
  close(): Promise<void>;
}

export async function startService(options: ServiceOptions): Promise<RunningService> {
  const { settings, modules } = options;
  const logger = createLogger(settings.logLevel);
  // Run from last to first: whatever makes work stops before what carries it.
  const closers: (() => Promise<unknown>)[] = [];
  const close = async (): Promise<void> => {
    for (const closeOne of closers.splice(0).reverse()) await closeOne();
  };
  try {
    const tracing = await openTracing(settings.tracesUrl, logger);
    closers.push(async () => tracing.tracer?.close());
    const database = await claimDatabase(options, logger);
    closers.push(() => database.close());
    const catalog = await Catalog.open(database, {
      rootKey: settings.apiKey,
      encryptionKey: settings.encryptionKey,
      services: { email: Boolean(settings.smtpUrl), kafka: Boolean(settings.kafka) },
      hasRegistry: Boolean(settings.registryUrl),
      topicPrefix: settings.topicPrefix,
    });
    const bus = await openBus({ database, kafka: settings.kafka, logger });
    closers.push(() => bus.close());
    const zoneRules = checkZoneRules(database.now());
    if (zoneRules.status !== 'ok') logger.warn({ check: 'Zone rules' }, zoneRules.detail);
    const faults = await bus.prepare();
    if (faults.length > 0) throw new SettingsError(faults.join('\n'));
    const describe: ApiDescription['describe'] = () =>
      options.describeApi().finally(() => app.useLogger(nestLogger(logger)));
    const app: NestFastifyApplication = await createApp(modules, {
      settings,
      logger,
      tracing,
      database,
      catalog,
      bus,
      description: { describe },
    });
    closers.push(
      () => app.close(),
      () => Promise.all([bus.stopConsuming(), app.get(Loops).stop()]),
      async () => void (await app.getHttpAdapter().close()),
    );
    await app.init();
    await app.startAllMicroservices();
    const listen = (): Promise<string> =>
      listenOn(app, settings).catch(async (error: unknown) => {
        await close();
        throw error;
      });
    return { app, logger, listen, close };
  } catch (error) {
    await close();
    throw error;
  }
}

function claimDatabase({ settings, inMemory }: ServiceOptions, logger: Logger): Promise<Database> {
  return openDatabase(settings, {
    memory: inMemory,
    claim: settings.kafka ? 'shared' : 'sole',
    onError: (err) => logger.warn({ err }, 'Background work on the database failed'),
    onFinding: (finding) => logFinding(logger, finding),
    onProgress: (progress) => logger.info(progress),
    onClaimLost(err) {
      logger.error({ err }, 'Another process has taken the database');
      process.exit(1);
    },
  });
}

async function createApp(modules: readonly Type[], resources: Resources): Promise<NestFastifyApplication> {
  const { logger, catalog, bus } = resources;
  const filter = new ProblemFilter(logger);
  const app = await NestFactory.create<NestFastifyApplication>(
    ServiceModule.around(modules, resources),
    createAdapter(catalog, filter),
    { logger: nestLogger(logger), bodyParser: false, abortOnError: false },
  );
  app.useGlobalFilters(filter).useGlobalPipes(new ValidationPipe());
  app.connectMicroservice({ strategy: new BatchTransport(bus) });
  watchBus(app.get(Metrics), bus);
  return app;
}

async function listenOn(app: NestFastifyApplication, { host, port }: Settings): Promise<string> {
  collectDefaultMetrics({ register: app.get(Metrics), eventLoopMonitoringPrecision: 100 });
  try {
    return await app.getHttpAdapter().getInstance().listen({ host, port, backlog: BACKLOG });
  } catch (cause) {
    const { code, message } = cause as NodeJS.ErrnoException;
    const reason =
      code === 'EADDRINUSE' ? `MORROW_PORT: ${host}:${port} is already in use` : `MORROW_HOST, MORROW_PORT: ${message}`;
    throw new SettingsError(reason, { cause });
  }
}
