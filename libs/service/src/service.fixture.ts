import type { Type } from '@nestjs/common';
import { stringifyJson } from '@morrow/json';
import { describeApi, loadSettings, startService } from './index.js';

export const TEST_KEY = 'test-root-key-0123456789';

/**
 * Boots modules as `morrow serve` does, with no port, on an in-memory database and the in-process bus.
 * Calls carry the root key unless they give their own `authorization`; text and bytes are sent as they are.
 */
export async function startTestService(modules: Type[], env: Record<string, string | undefined> = {}) {
  const settings = loadSettings({
    MORROW_API_KEY: TEST_KEY,
    MORROW_ENCRYPTION_KEY: 'test-encryption-key-0123456789abcdef',
    MORROW_EGRESS_ALLOW: '127.0.0.1',
    MORROW_LOG_LEVEL: 'error',
    MORROW_PORT: '0',
    ...env,
  });
  const service = await startService({
    settings,
    modules,
    describeApi: () => describeApi(modules, '0'),
    inMemory: true,
  });

  async function call(method: string, url: string, body?: unknown, headers: Record<string, string> = {}) {
    const verbatim = body === undefined || typeof body === 'string' || Buffer.isBuffer(body);
    const answer = await service.app.inject({
      method: method as 'GET',
      url,
      payload: verbatim ? body : stringifyJson(body),
      headers: {
        authorization: `Bearer ${settings.apiKey}`,
        ...(body !== undefined && { 'content-type': 'application/json' }),
        ...headers,
      },
    });
    const text = answer.body;
    const isJson = text && String(answer.headers['content-type']).includes('json');
    return { status: answer.statusCode, headers: answer.headers, text, body: isJson ? JSON.parse(text) : text };
  }

  return { ...service, call, get: <T>(token: abstract new (...args: never[]) => T): T => service.app.get(token) };
}

export type TestService = Awaited<ReturnType<typeof startTestService>>;
