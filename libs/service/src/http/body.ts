import type { Readable } from 'node:stream';
import { LIMITS } from '@morrow/contracts';
import { depthOf, parseJson, type Json } from '@morrow/json';
import { Quota } from '@morrow/messaging';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { Problem } from './problem.js';

const MIB = 1024 * 1024;
const MOST_BYTES_IN_FLIGHT = 64 * MIB;
/** Many clients read no answer until they have sent everything, so a refused body is read to its end up to here. */
const MOST_BYTES_DISCARDED = 64 * MIB;
/** Room for the deepest event inside a scenario, and far below what would overflow a recursive reader. */
const DEEPEST_BODY = 128;

const utf8 = new TextDecoder('utf-8', { fatal: true });

export function textOf(body: Buffer): string {
  try {
    return utf8.decode(body);
  } catch {
    throw new Problem(400, 'bad_encoding', 'The body is not valid UTF-8.');
  }
}

/** An empty body gives undefined. */
export function jsonOf(body: Buffer): Json | undefined {
  const text = textOf(body);
  if (!text.trim()) return undefined;
  if (depthOf(text) > DEEPEST_BODY) {
    throw new Problem(422, 'too_deep', `A body may be nested ${DEEPEST_BODY} levels deep at most.`);
  }
  try {
    return parseJson(text);
  } catch (error) {
    throw new Problem(400, 'bad_json', `The body is not valid JSON: ${(error as Error).message}`);
  }
}

const tooLarge = (): Problem =>
  new Problem(
    413,
    'too_large',
    `A request may be ${LIMITS.requestBytes / MIB} MiB (${LIMITS.requestBytes} bytes) at most.`,
  );

/**
 * Reads every body as JSON, whatever its content type, since curl calls JSON a form by default. That is safe from
 * other sites' forms because a key comes only in a header, never in a cookie.
 */
export function readBodies(fastify: FastifyInstance): void {
  const budget = new ByteBudget();
  fastify.decorateRequest('heldBytes', 0);
  // Unread, a filter in the body of a GET would be ignored rather than refused.
  fastify.addHttpMethod('GET', { hasBody: true, overrideExisting: true });
  fastify.removeAllContentTypeParsers();
  fastify.addContentTypeParser('*', async (request: FastifyRequest, stream: Readable) => {
    const { access, rawBody } = request.routeOptions.config;
    if (access?.includes('public') && !rawBody) return undefined;
    const body = await collect(stream, request, budget);
    return rawBody ? body : jsonOf(body);
  });
  // Every request comes by here once its work is done, even one whose client has gone.
  fastify.addHook('onSend', (request, _reply, _payload, done) => {
    budget.release(request);
    done();
  });
}

/** One who has shown no key takes nothing from the share of those who have. */
const senderOf = ({ caller, params }: FastifyRequest): string =>
  caller?.workspace ?? `/${(params as { workspace?: string }).workspace}`;

/** Bytes count as they arrive, not as they are announced, so a slow client holds only what it has sent. */
class ByteBudget {
  private readonly quota = new Quota(MOST_BYTES_IN_FLIGHT);

  take(request: FastifyRequest, bytes: number): boolean {
    const sender = senderOf(request);
    if (!this.quota.allows(sender, bytes)) return false;
    this.quota.add(sender, bytes);
    request.heldBytes += bytes;
    return true;
  }

  release(request: FastifyRequest): void {
    if (!request.heldBytes) return;
    this.quota.add(senderOf(request), -request.heldBytes);
    request.heldBytes = 0;
  }
}

function encodingProblem({ headers }: FastifyRequest): Problem | undefined {
  const encoding = headers['content-encoding'] ?? 'identity';
  return encoding === 'identity'
    ? undefined
    : new Problem(415, 'bad_encoding', `Send the body without ${encoding} encoding.`);
}

function collect(stream: Readable, request: FastifyRequest, budget: ByteBudget): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const gone = (): void => reject(new Problem(400, 'aborted', 'The connection ended before the body did.'));
    if (stream.destroyed) return gone();
    const chunks: Buffer[] = [];
    let readBytes = 0;
    let refusal = encodingProblem(request);
    stream.on('data', (chunk: Buffer) => {
      readBytes += chunk.length;
      if (readBytes > LIMITS.requestBytes && refusal?.status !== 413) refusal = tooLarge();
      if (!refusal && budget.take(request, chunk.length)) return void chunks.push(chunk);
      refusal ??= new Problem(429, 'overloaded', 'Too many request bytes are in flight. Try again shortly.');
      chunks.length = 0;
      budget.release(request);
      if (readBytes > MOST_BYTES_DISCARDED) reject(refusal);
    });
    stream.on('end', () => (refusal ? reject(refusal) : resolve(Buffer.concat(chunks.splice(0)))));
    stream.on('error', gone);
  });
}
