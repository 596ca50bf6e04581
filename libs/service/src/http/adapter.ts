import { FastifyAdapter } from '@nestjs/platform-fastify';
import type { Catalog } from '@morrow/catalog';
import { stringifyJson } from '@morrow/json';
import type { FastifyError, FastifyInstance, FastifyReply } from 'fastify';
import { guardRoutes } from './access.js';
import { readBodies } from './body.js';
import { answerClientError, type ProblemFilter } from './problem.filter.js';
import { Problem } from './problem.js';
import { SECURITY_HEADERS } from './security-headers.js';
import { refuseUnread } from './unread.js';

const LONGEST_PARAMETER = 1024;

const badUrl = (): Problem => new Problem(400, 'bad_url', 'The URL is not percent-encoded UTF-8. Write a % as %25.');

function routerProblem(error: FastifyError): Error {
  if (error.code === 'FST_ERR_BAD_URL') return badUrl();
  if (error.code !== 'FST_ERR_MAX_PARAM_LENGTH') return error;
  return new Problem(414, 'too_large', `A part of a path may be ${LONGEST_PARAMETER} characters at most.`);
}

/** Postgres refuses NUL in any text, and Fastify would take a query that it cannot decode as literal. */
function urlProblem(url: string): Problem | undefined {
  if (!url.includes('%')) return undefined;
  try {
    return decodeURIComponent(url).includes('\0')
      ? new Problem(400, 'bad_url', 'A URL must not hold a NUL character.')
      : undefined;
  } catch {
    return badUrl();
  }
}

/** Fastify, with everything that happens to a request before Nest sees it. */
export function createAdapter(catalog: Pick<Catalog, 'authenticate'>, filter: ProblemFilter): FastifyAdapter {
  const adapter = new FastifyAdapter({
    skipMiddie: true,
    requestTimeout: 120_000,
    // A request that arrives on an open connection during shutdown is served, and the connection then closed.
    return503OnClosing: false,
    routerOptions: { maxParamLength: LONGEST_PARAMETER, ignoreTrailingSlash: true },
    frameworkErrors: (error: FastifyError, _request: unknown, reply: unknown) =>
      filter.answer(routerProblem(error), reply as FastifyReply),
    clientErrorHandler: answerClientError,
  });
  const fastify = adapter.getInstance<FastifyInstance>();
  fastify.setReplySerializer((payload) => stringifyJson(payload));
  fastify.addHook('onRequest', (request, reply, done) => {
    reply.headers(SECURITY_HEADERS);
    done(urlProblem(request.url));
  });
  // Closing ends the connections that are idle then. One whose answer comes later would hold the process.
  fastify.addHook('onSend', (_request, reply, _payload, done) => {
    if (!fastify.server.listening) reply.header('connection', 'close');
    done();
  });
  guardRoutes(fastify, catalog);
  readBodies(fastify);
  refuseUnread(fastify);
  return adapter;
}
