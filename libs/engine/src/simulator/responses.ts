import type { Answered } from '@morrow/contracts';
import { stringifyJson } from '@morrow/json';
import { z } from 'zod';

const status = z.int().min(100).max(599);

/** What a receiver is taken to answer, in a scenario or a test. */
export const responseSchema = z.union([
  status.transform((code) => ({ status: code, headers: undefined, body: undefined })),
  z.strictObject({
    status: status.default(200),
    headers: z.record(z.string(), z.union([z.string(), z.number()])).optional(),
    body: z.unknown().optional(),
  }),
]);

export function answerOf({ status, headers = {}, body }: z.output<typeof responseSchema>): Answered {
  const given = Object.entries(headers).map(([name, value]) => [name.toLowerCase(), String(value)] as const);
  const isText = body === undefined || typeof body === 'string';
  return {
    kind: 'answered',
    status,
    headers: { ...(!isText && { 'content-type': 'application/json' }), ...Object.fromEntries(given) },
    body: isText ? (body ?? '') : stringifyJson(body),
  };
}
