import { NoToken, SharedToken, TokenIssuer, type ClientCredentials as Client, type Token } from '@morrow/contracts';
import type { OauthbearerProviderResponse } from 'kafkajs';

export interface ClientCredentials extends Client {
  mechanism: 'oauthbearer';
  /** SASL extensions, such as Confluent Cloud's `logicalCluster`. */
  extensions?: Record<string, string>;
}

export interface MskIam {
  mechanism: 'aws-msk-iam';
  region: string;
}

const ANSWER_MS = 5000;

function tokensBy(credentials: ClientCredentials): () => Promise<Token> {
  const issuer = new TokenIssuer(credentials, async (headers, body) => {
    const signal = AbortSignal.timeout(ANSWER_MS);
    const answer = await fetch(credentials.tokenUrl, { method: 'POST', headers, body, redirect: 'manual', signal });
    return { status: answer.status, body: await answer.text() };
  });
  return () =>
    issuer.request().catch((cause: Error) => {
      const what = cause instanceof NoToken ? 'gave no token' : 'does not answer';
      throw new Error(`KAFKA_OAUTH_TOKEN_URL ${what}: ${((cause.cause ?? cause) as Error).message}`, { cause });
    });
}

/** Signs with whatever credentials the AWS SDK finds. */
async function signToken({ region }: MskIam): Promise<Token> {
  const { generateAuthToken } = await import('aws-msk-iam-sasl-signer-js');
  const { token, expiryTime } = await generateAuthToken({ region });
  return { value: token, lifeMs: expiryTime - Date.now() };
}

/** Connections share a token for half its life, so that one which logs in again as its session ends gets a new one. */
export function tokenProvider(sasl: ClientCredentials | MskIam): () => Promise<OauthbearerProviderResponse> {
  const token = new SharedToken(sasl.mechanism === 'oauthbearer' ? tokensBy(sasl) : () => signToken(sasl), {
    keepMs: ({ lifeMs }) => lifeMs / 2,
  });
  return async () => ({
    value: (await token.get()).value,
    ...('extensions' in sasl && { extensions: sasl.extensions }),
  });
}
