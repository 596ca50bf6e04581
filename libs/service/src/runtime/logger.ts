import type { LoggerService } from '@nestjs/common';
import { type LogFn, pino } from 'pino';

/** A pino logger, and its injection token. */
export abstract class Logger {
  abstract debug: LogFn;
  abstract info: LogFn;
  abstract warn: LogFn;
  abstract error: LogFn;
  abstract child(bindings: Record<string, unknown>): Logger;
}

interface LoggedError {
  type: string;
  message: string;
  code?: unknown;
  stack?: string;
  cause?: LoggedError;
}

/** Only these fields: a driver's error also carries its query's parameters, which hold users' data. */
function describe(error: unknown): LoggedError {
  if (!(error instanceof Error)) return { type: typeof error, message: String(error) };
  const { name: type, message, code, stack, cause } = error as NodeJS.ErrnoException;
  return { type, message, code, stack, cause: cause === undefined ? undefined : describe(cause) };
}

export const createLogger = (level: string): Logger =>
  pino({
    level,
    base: undefined,
    timestamp: pino.stdTimeFunctions.isoTime,
    formatters: { level: (label) => ({ level: label }) },
    serializers: { err: describe, error: describe },
  });

/** Nest announces every module and route; those lines are debugging detail here. */
export const nestLogger = (logger: Logger): LoggerService => ({
  log: (message: unknown) => logger.debug(String(message)),
  warn: (message: unknown) => logger.warn(String(message)),
  error: (message: unknown, stack?: unknown) => logger.error({ stack }, String(message)),
});
