import { hash } from 'node:crypto';
import { formOf } from '../formats/text.js';
import { decoded, hmac, type HookRequest, type Scheme } from './scheme.js';

/** A form must be parsed and sorted before anything is known of its sender. Twilio's have a few kilobytes. */
const LONGEST_FORM = 64 * 1024;

const first = (list = ''): string => list.replace(/,.*/, '').trim();

/** The addresses that Twilio may have called. It signs some with their port and some without, and TLS ends at a proxy. */
function addressesOf({ url, headers }: HookRequest, given: string | undefined): string[] {
  if (given) return [given.replace(/\?.*/, '') + url.replace(/^[^?]*/, '')];
  const host = first(headers['x-forwarded-host'] ?? headers.host);
  const bare = host.replace(/:\d+$/, '');
  const origins = [`https://${host}`, `https://${bare}`, `https://${bare}:443`, `http://${host}`, `http://${bare}`];
  return [...new Set(origins)].map((origin) => origin + url);
}

/** What is signed after the address. A body that is no form is signed by way of its digest in the query. */
function signedText({ url, body }: HookRequest): string | undefined {
  const digest = /[?&]bodySHA256=([^&]*)/.exec(url)?.[1];
  if (digest !== undefined) return digest === hash('sha256', body) ? '' : undefined;
  if (body.length > LONGEST_FORM) return undefined;
  const form = formOf(body.toString());
  return Object.keys(form)
    .sort()
    .flatMap((name) => [...new Set([form[name]].flat())].sort().map((value) => `${name}${value}`))
    .join('');
}

export const twilio = (address?: string): Scheme => ({
  proofIn: ['x-twilio-signature'],
  proofOf(request) {
    const text = signedText(request);
    return {
      offered: decoded('base64', [request.headers['x-twilio-signature'] ?? '']),
      expected: (secret) =>
        text === undefined ? [] : addressesOf(request, address).map((url) => hmac('sha1', secret, url, text)),
    };
  },
  // One call makes many requests under one id.
  usual: ({ MessageSid, MessageStatus, SmsStatus, CallSid, CallStatus }, { body, query }) => ({
    id: hash('sha256', `${JSON.stringify(query ?? {})}${body?.toString()}`).slice(0, 32),
    type: ['twilio', ...(MessageSid ? ['message', MessageStatus ?? SmsStatus] : CallSid ? ['call', CallStatus] : [])],
  }),
  // It takes the answer for instructions.
  reply: { contentType: 'text/xml', body: '<Response/>' },
});
