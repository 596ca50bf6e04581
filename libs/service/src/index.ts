import 'reflect-metadata';

export type { Principal } from '@morrow/catalog';
export { jsonOf, textOf } from './http/body.js';
export * from './http/paging.js';
export * from './http/problem.js';
export * from './http/route.decorators.js';
export { PAGE_POLICY } from './http/security-headers.js';
export { keyText, validate } from './http/validation.js';
export { describeApi } from './openapi/describe-api.js';
export { Logger } from './runtime/logger.js';
export * from './runtime/loops.js';
export { Metrics } from './runtime/metrics.js';
export { openDatabase } from './runtime/open-database.js';
export { keyFile } from './settings/key-files.js';
export * from './settings/settings.js';
export * from './settings/settings.schema.js';
export * from './start-service.js';
export { type Span, type Tracer, Tracing } from './tracing/tracing.js';
