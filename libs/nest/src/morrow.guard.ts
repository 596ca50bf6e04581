import { MorrowError, verifyWebhook, WebhookError } from '@morrow/client';

export interface MorrowGuardOptions {
  /** The workspace's `whsec_` secret, from `GET /v1/workspace/signing-secret`. Only the guard needs it. */
  signingSecret?: string;
  /** How far a call's time may lie from now. By default five minutes. */
  toleranceMs?: number;
}

/** What Express and Fastify have in common. */
interface Request {
  headers: Record<string, string | string[] | undefined>;
  body?: unknown;
  rawBody?: string | Uint8Array;
}

interface Response {
  header(name: string, value: string): unknown;
}

interface Context {
  getType(): string;
  switchToHttp(): { getRequest(): unknown; getResponse(): unknown };
}

function rawBodyOf({ headers, body, rawBody }: Request): string | Uint8Array {
  if (rawBody !== undefined) return rawBody;
  // HTTP/2 need not announce a body, and Express 4 parses none as {}.
  const isAnnounced = Number(headers['content-length']) > 0 || headers['transfer-encoding'] !== undefined;
  const isParsed = body !== undefined && JSON.stringify(body) !== '{}';
  if (!isAnnounced && !isParsed) return '';
  throw new MorrowError(
    'MorrowGuard needs the bytes that were signed, and the application has not kept them. Create it with ' +
      'NestFactory.create(AppModule, { rawBody: true }). A body that is neither JSON nor a form needs app.useBodyParser too.',
  );
}

/**
 * Lets in only the calls that Morrow has signed. Nest answers any other with 403, and the header `morrow-refused`
 * says why. An application that cannot verify answers 500, so that Morrow tries again once it is mended.
 */
export class MorrowGuard {
  readonly #secret: string;
  readonly #toleranceMs?: number;

  constructor(options: MorrowGuardOptions) {
    const secret = options?.signingSecret?.trim();
    if (!secret?.startsWith('whsec_')) {
      throw new MorrowError(
        'MorrowGuard needs the signingSecret of MorrowModule.forRoot or forRootAsync: the whsec_ secret from GET /v1/workspace/signing-secret.',
      );
    }
    this.#secret = secret;
    this.#toleranceMs = options.toleranceMs;
  }

  async canActivate(context: Context): Promise<boolean> {
    if (context.getType() !== 'http') return false;
    const http = context.switchToHttp();
    const request = http.getRequest() as Request;
    const { headers } = request;
    try {
      // A call with no signature is refused for that, whatever its body.
      const body = headers['webhook-signature'] ? rawBodyOf(request) : '';
      await verifyWebhook({ secret: this.#secret, toleranceMs: this.#toleranceMs, headers, body });
      return true;
    } catch (error) {
      if (!(error instanceof WebhookError)) throw error;
      (http.getResponse() as Response).header('morrow-refused', error.message);
      return false;
    }
  }
}
