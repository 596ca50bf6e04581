import { STATUS_CODES } from 'node:http';
import type { Duplex } from 'node:stream';
import { type ArgumentsHost, Catch, type ExceptionFilter, HttpException } from '@nestjs/common';
import { isTransient, outageIn } from '@morrow/database';
import { Overloaded, Unavailable } from '@morrow/messaging';
import type { FastifyReply } from 'fastify';
import type { Logger } from '../runtime/logger.js';
import { Problem, PROBLEM_TYPE } from './problem.js';
import { SECURITY_HEADERS } from './security-headers.js';

const codeOf = (status: number): string => (STATUS_CODES[status] ?? 'error').toLowerCase().replace(/\W+/g, '_');

/** Undefined for a fault of our own, whose message is not for callers. */
function problemOf(error: unknown): Problem | undefined {
  if (error instanceof Problem) return error;
  if (error instanceof Overloaded) return new Problem(429, 'overloaded', 'Too much work is queued. Try again shortly.');
  if (error instanceof Unavailable || isTransient(error)) {
    return new Problem(
      503,
      'unavailable',
      `${outageIn(error) ?? 'The database or the broker does not answer'}. Try again shortly.`,
    );
  }
  const status =
    error instanceof HttpException ? error.getStatus() : (error as { statusCode?: number } | null)?.statusCode;
  return status && status >= 400 && status < 500
    ? new Problem(status, codeOf(status), (error as Error).message)
    : undefined;
}

/** Answers every failure, Nest's and Fastify's alike, as a problem. */
@Catch()
export class ProblemFilter implements ExceptionFilter {
  constructor(private readonly logger: Logger) {}

  catch(error: unknown, host: ArgumentsHost): void {
    if (host.getType() !== 'http') throw error;
    this.answer(error, host.switchToHttp().getResponse<FastifyReply>());
  }

  answer(error: unknown, reply: FastifyReply): void {
    const known = problemOf(error);
    const problem = known ?? new Problem(500, 'internal', "Something went wrong. The server's log has the details.");
    // The route's pattern, since a real path holds users' ids.
    const context = { err: error, method: reply.request.method, route: reply.request.routeOptions.url };
    if (!known) this.logger.error(context, 'A request failed');
    else if (known.status >= 500) this.logger.debug(context, 'A request was turned away');
    if (problem.status === 401) reply.header('www-authenticate', 'Bearer');
    if (problem.status === 429 || problem.status === 503) reply.header('retry-after', problem.retryAfterSeconds);
    reply.headers(SECURITY_HEADERS).status(problem.status).type(PROBLEM_TYPE).send(JSON.stringify(problem.body));
  }
}

/** For what Node cannot read as HTTP at all, where there is only a socket. */
export function answerClientError(error: NodeJS.ErrnoException, socket: Duplex): void {
  if (!socket.writable) return void socket.destroy();
  const { body } = clientProblem(error.code);
  const text = JSON.stringify(body);
  const head = `HTTP/1.1 ${body.status} ${body.title}\r\ncontent-type: ${PROBLEM_TYPE}\r\nconnection: close`;
  socket.end(`${head}\r\ncontent-length: ${Buffer.byteLength(text)}\r\n\r\n${text}`, () => socket.destroy());
}

function clientProblem(code?: string): Problem {
  if (code === 'HPE_HEADER_OVERFLOW')
    return new Problem(431, 'too_large', 'The URL and headers may be 16 KiB at most.');
  if (code === 'ERR_HTTP_REQUEST_TIMEOUT') return new Problem(408, 'timeout', 'The request took too long to arrive.');
  return new Problem(400, 'bad_request', 'The request is not valid HTTP. Spaces in a URL must be written %20.');
}
