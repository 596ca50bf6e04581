import type { Logger } from '../runtime/logger.js';
import type { Tracing } from './tracing.js';

export async function openTracing(url: string | undefined, logger: Logger): Promise<Tracing> {
  if (!url) return {};
  const { OtlpTracer } = await import('./otlp.tracer.js');
  return { tracer: new OtlpTracer(url, logger) };
}
