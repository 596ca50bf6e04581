import { MorrowError } from './errors.js';

export class WebhookError extends MorrowError {
  override readonly name = 'WebhookError';
}

export interface Webhook {
  /** The workspace's `whsec_` signing secret. */
  secret: string;
  headers: Headers | Record<string, string | string[] | undefined>;
  /** Exactly as it arrived, before any parsing. */
  body: string | Uint8Array;
  /** How far its time may lie from now. By default five minutes. */
  toleranceMs?: number;
}

function bytesOf(base64: string): Uint8Array<ArrayBuffer> {
  try {
    return Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  } catch {
    return new Uint8Array();
  }
}

function headerOf(headers: Webhook['headers'], name: string): string {
  const entries = Symbol.iterator in headers ? [...headers] : Object.entries(headers);
  const value = entries.find(([key]) => key.toLowerCase() === name)?.[1];
  if (!value) throw new WebhookError(`The header ${name} is missing.`);
  return [value].flat().join(' ');
}

/**
 * Checks a Standard Webhooks signature. The `id` is the same for every attempt of one action: keep it to drop repeats.
 * @throws WebhookError
 */
export async function verifyWebhook(webhook: Webhook): Promise<{ id: string; sentAt: Date }> {
  const { secret, headers, body, toleranceMs = 300_000 } = webhook;
  const secretBytes = bytesOf(secret.trim().replace(/^whsec_/, ''));
  if (secretBytes.length === 0) throw new WebhookError('The secret is not a whsec_ signing secret.');
  if (typeof body !== 'string' && !ArrayBuffer.isView(body)) {
    throw new WebhookError('The body must be the text or the bytes that arrived, not parsed JSON.');
  }
  const id = headerOf(headers, 'webhook-id');
  const timestamp = headerOf(headers, 'webhook-timestamp');
  const sentAt = Number(timestamp) * 1000;
  if (!(Math.abs(Date.now() - sentAt) <= toleranceMs)) throw new WebhookError('The timestamp is too far from now.');

  const signed = await new Blob([
    `${id}.${timestamp}.`,
    typeof body === 'string' ? body : new Uint8Array(body),
  ]).arrayBuffer();
  const key = await crypto.subtle.importKey('raw', secretBytes, { name: 'HMAC', hash: 'SHA-256' }, false, ['verify']);
  for (const [, signature = ''] of headerOf(headers, 'webhook-signature').matchAll(/\bv1,([^\s,]+)/g)) {
    if (await crypto.subtle.verify('HMAC', key, bytesOf(signature), signed)) return { id, sentAt: new Date(sentAt) };
  }
  throw new WebhookError('No signature matches.');
}
