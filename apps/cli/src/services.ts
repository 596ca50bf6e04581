import type { Type } from '@nestjs/common';

/** The one place that knows all the services. Each is loaded only by a process that needs it. */
const LOADERS = {
  ingest: async () => (await import('@morrow/ingest')).IngestModule,
  resolver: async () => (await import('@morrow/resolver')).ResolverModule,
  timer: async () => (await import('@morrow/timer')).TimerModule,
  executor: async () => (await import('@morrow/executor')).ExecutorModule,
  log: async () => (await import('@morrow/log')).LogModule,
} satisfies Record<string, () => Promise<Type>>;

export type ServiceName = keyof typeof LOADERS;

export const SERVICES = Object.keys(LOADERS) as ServiceName[];

export const loadServices = (names: readonly ServiceName[] = SERVICES): Promise<Type[]> =>
  Promise.all(names.map((name) => LOADERS[name]()));
