import { isJsonObject } from '@morrow/json';
import type { HmacDocument, WebhookDocument } from '@morrow/workflow';
import { formOf } from '../formats/text.js';
import { after, decoded, hmac, type Scheme } from './scheme.js';
import { twilio } from './twilio.js';

const signedBody = ({ header, algorithm = 'sha256', encoding = 'hex', prefix = '' }: HmacDocument): Scheme => ({
  proofIn: [header],
  proofOf: ({ headers, body }) => ({
    offered: decoded(encoding, after(prefix, [headers[header]])),
    expected: (secret) => [hmac(algorithm, secret, body)],
  }),
});

/** Senders that can set no header put it in the address: as its password, or in the query. */
function tokensIn(url: string, authorization = ''): string[] {
  const [, kind = '', token = ''] = /^(?:(\S+) +)?(.*)$/.exec(authorization) ?? [];
  const login = kind.toLowerCase() === 'basic' ? Buffer.from(token, 'base64').toString() : '';
  const query = /[?&]token=([^&]*)/.exec(url)?.[1] ?? '';
  // A token that is pasted into an address keeps its plus signs.
  const inQuery = [query, query.replaceAll('+', '%2B')].map((text) => String(formOf(`token=${text}`).token));
  return [authorization, token, login, login.slice(login.indexOf(':') + 1), ...inQuery];
}

const token = (header?: string): Scheme => ({
  proofIn: header ? [header] : [],
  proofOf: ({ url, headers }) => ({
    offered: decoded('utf8', header ? [headers[header] ?? ''] : tokensIn(url, headers.authorization)),
    expected: (secret) => [Buffer.from(secret)],
  }),
});

const stripe: Scheme = {
  proofIn: ['stripe-signature'],
  proofOf({ headers, body }) {
    const parts = (headers['stripe-signature'] ?? '').split(',').map((part) => part.trim());
    const [sentAt = ''] = after('t=', parts);
    const offered = decoded('hex', after('v1=', parts));
    return { offered, sentAt, expected: (secret) => [hmac('sha256', secret, `${sentAt}.`, body)] };
  },
  usual: ({ id, type }) => ({ id, type: ['stripe', type] }),
};

const github: Scheme = {
  ...signedBody({ header: 'x-hub-signature-256', prefix: 'sha256=' }),
  proofIn: ['x-hub-signature-256', 'x-hub-signature'],
  hasPayload: true,
  usual: ({ action }, { headers }) => ({
    id: headers['x-github-delivery'],
    type: ['github', headers['x-github-event'], action],
  }),
};

const shopify: Scheme = {
  ...signedBody({ header: 'x-shopify-hmac-sha256', encoding: 'base64' }),
  // The id of its event is shared by the webhooks of several topics.
  usual: (_body, { headers }) => ({
    id: headers['x-shopify-webhook-id'],
    type: ['shopify', ...(headers['x-shopify-topic']?.split('/') ?? [])],
  }),
};

const slack: Scheme = {
  proofIn: ['x-slack-signature'],
  proofOf({ headers, body }) {
    const sentAt = headers['x-slack-request-timestamp'] ?? '';
    const offered = decoded('hex', after('v0=', [headers['x-slack-signature']]));
    return { offered, sentAt, expected: (secret) => [hmac('sha256', secret, `v0:${sentAt}:`, body)] };
  },
  hasPayload: true,
  usual: ({ event_id: id, trigger_id: trigger, event, type, command }) => ({
    id: id ?? trigger,
    type: ['slack', isJsonObject(event) ? event.type : command ? 'command' : type],
  }),
  challenge: ({ type, challenge }) =>
    type === 'url_verification' && typeof challenge === 'string'
      ? { contentType: 'application/json', body: JSON.stringify({ challenge }) }
      : undefined,
  // Whatever a command is answered, its user is shown.
  reply: { contentType: 'text/plain', body: '' },
};

/** The standard's secrets are base64. Some senders hand out other text, and sign with its bytes. */
function standardKeys(secret: string): Buffer[] {
  const encoded = /^(?:whsec_)?([\w+/-]{8,}=*)$/.exec(secret)?.[1];
  return [Buffer.from(secret), ...decoded('base64', encoded ? [encoded] : [])];
}

const standardHeader = (headers: Record<string, string>, name: string): string | undefined =>
  headers[`webhook-${name}`] ?? headers[`svix-${name}`];

const standard: Scheme = {
  proofIn: ['webhook-signature', 'svix-signature'],
  proofOf({ headers, body }) {
    const [id = '', sentAt = '', signatures = ''] = ['id', 'timestamp', 'signature'].map((name) =>
      standardHeader(headers, name),
    );
    return {
      offered: decoded('base64', after('v1,', signatures.split(' '))),
      sentAt,
      expected: (secret) => standardKeys(secret).map((key) => hmac('sha256', key, `${id}.${sentAt}.`, body)),
    };
  },
  usual: ({ type }, { headers }) => ({ id: standardHeader(headers, 'id'), type: [type] }),
};

export function schemeOf({ verify, url }: WebhookDocument): Scheme {
  if (typeof verify !== 'string') return 'hmac' in verify ? signedBody(verify.hmac) : token(verify.token.header);
  return { stripe, github, shopify, slack, standard, twilio: twilio(url), token: token() }[verify];
}
