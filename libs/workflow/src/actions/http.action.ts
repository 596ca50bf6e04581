import { durationSchema } from '@morrow/time';
import { z } from 'zod';
import { quote, StepFailure } from '../document/failure.js';
import { jsonSchema, text } from '../document/fields.js';
import { short, urlText } from '../document/words.js';
import { fixedMs } from '../expressions/duration.js';
import type { Render } from '../expressions/expression.js';
import type { Location } from '../expressions/location.js';
import type { OutboundAction } from './action.js';
import { bodyValue } from './body-value.js';
import { compileHeaders } from './headers.js';
import { compileBody, compileForm, FORM_TYPE, type Content } from './http.body.js';
import { compileSecret, secretSchema, textOrSecret, type SecretReference } from './secret.js';
import { allowHostsSchema, compileUrl, percentEncoded } from './url.js';

const status = z.int().min(100).max(599);

const schema = z
  .strictObject({
    url: textOrSecret.describe('An http or https URL. What tokens give is percent-encoded'),
    method: text
      .optional()
      .meta({ description: 'POST unless given', examples: ['GET', 'POST', 'PUT', 'PATCH', 'DELETE'] }),
    headers: z.record(text, textOrSecret).optional(),
    body: jsonSchema
      .optional()
      .describe('Sent as JSON. A value that is exactly one token keeps its type, and { secret: NAME } is filled in'),
    form: z
      .record(text, z.union([text, secretSchema, z.array(textOrSecret)]))
      .optional()
      .describe('Sent as application/x-www-form-urlencoded, in place of a body'),
    timeout: durationSchema.optional().describe('For each attempt: 30 seconds unless given, 5 minutes at most'),
    accept: z
      .union([status, z.array(status).max(100)])
      .optional()
      .describe('Statuses that succeed besides 2xx'),
    allowHosts: allowHostsSchema.optional(),
    auth: secretSchema.optional().describe('A basic or oauth2 secret, which gives the Authorization header'),
  })
  .describe('Calls a URL, signed by the Standard Webhooks scheme');

type HttpDocument = z.infer<typeof schema>;

export interface HttpRequest extends Content {
  kind: 'http';
  url: string | SecretReference;
  method: string;
  /** Lower-case names, `content-type` included when there is a body. */
  headers: Record<string, string | SecretReference>;
  /** The login that gives the Authorization header. */
  auth?: SecretReference;
  timeoutMs: number;
  /** Statuses that succeed besides 2xx. */
  accept: number[];
}

const METHODS = ['GET', 'HEAD', 'POST', 'PUT', 'PATCH', 'DELETE', 'OPTIONS'];
const DEFAULT_TIMEOUT_MS = 30_000;
const LONGEST_TIMEOUT_MS = 300_000;
const HEADER_RULES = {
  reserved:
    /^(host|content-length|transfer-encoding|connection|keep-alive|upgrade|expect|webhook-(id|timestamp|signature))$/,
  name: (written: string) => written.toLowerCase(),
};

function compileHeaderValue(location: Location, template: string | SecretReference): Render<string | SecretReference> {
  if (typeof template !== 'string') return compileSecret(location, template);
  const render = location.compile.text(location, template.trim());
  const name = String(location.path.at(-1));
  return (scope) => {
    const value = render(scope);
    if (/^[\t -~]*$/.test(value)) return value;
    if (/[^\P{Cc}\t]/u.test(value)) {
      throw new StepFailure('bad_header', `The header ${quote(name)} would hold a line break or a control character.`);
    }
    return value.replace(/[^\t -~]+/g, percentEncoded);
  };
}

function compileAuth(location: Location, { auth, headers = {} }: HttpDocument): Render<SecretReference> | undefined {
  if (!auth) return undefined;
  const own = Object.keys(headers).find((name) => name.toLowerCase() === 'authorization');
  if (own) location.at('headers', own).report('conflict', 'A request has "auth" or an Authorization header, not both.');
  return location.at('auth').part((part) => compileSecret(part, auth, 'login'));
}

function compile(location: Location, http: HttpDocument, stepHosts?: string[]): Render<HttpRequest> {
  const { url: target, body, form } = http;
  const method = http.method?.trim().toUpperCase() ?? 'POST';
  const hasBody = body !== undefined && body !== null;
  if (!METHODS.includes(method)) location.at('method').report('invalid_value', `Expected ${METHODS.join(', ')}.`);
  if (hasBody && form) location.at('form').report('conflict', 'A request has a body or a form, not both.');
  if ((hasBody || form) && (method === 'GET' || method === 'HEAD')) {
    location
      .at(form ? 'form' : 'body')
      .report('conflict', `A ${method} request has no body. Put the values in the URL.`);
  }
  const timeoutMs = fixedMs(location.at('timeout'), http.timeout) ?? DEFAULT_TIMEOUT_MS;
  if (timeoutMs > LONGEST_TIMEOUT_MS) location.at('timeout').report('too_large', 'A timeout may be 5 minutes at most.');
  const hosts = (http.allowHosts ?? stepHosts) && [...(http.allowHosts ?? []), ...(stepHosts ?? [])];
  const url = location
    .at('url')
    .part<string | SecretReference>((part) =>
      typeof target === 'string' ? compileUrl(part, target, hosts) : compileSecret(part, target),
    );
  const headers = compileHeaders(location, http.headers, HEADER_RULES, compileHeaderValue);
  const auth = compileAuth(location, http);
  const contentType = Object.entries(http.headers ?? {}).find(([name]) => name.toLowerCase() === 'content-type')?.[1];
  let content: Render<Content> | undefined;
  if (form) content = location.at('form').part((part) => compileForm(part, form));
  else if (hasBody) content = location.at('body').part((part) => compileBody(part, body, contentType));
  const accept = [http.accept ?? []].flat();
  return (scope) => {
    const request: HttpRequest = { kind: 'http', url: url(scope), method, headers: headers(scope), timeoutMs, accept };
    if (auth) request.auth = auth(scope);
    if (content) {
      if (contentType === undefined) request.headers['content-type'] = form ? FORM_TYPE : 'application/json';
      Object.assign(request, content(scope));
    }
    return request;
  };
}

const loggedSecret = z.object({ secret: z.string() });
const loggedText = z.union([z.string(), loggedSecret]);

export const http: OutboundAction<HttpDocument, HttpRequest> = {
  title: 'HTTP request',
  hint: 'Call a URL, signed and retried',
  blank: { url: '' },
  schema,
  takesHosts: true,
  compile,
  sentence({ method = 'POST', url }) {
    const target = typeof url === 'string' ? urlText(url) : `the URL in the secret ${short(url.secret)}`;
    return `send a ${short(method).toUpperCase()} request to ${target}`;
  },
  simulated({ url, method, headers, auth, body }) {
    const type = Object.entries(headers).find(([name]) => name.toLowerCase() === 'content-type')?.[1];
    const isJson = body !== undefined && typeof type === 'string' && /json/i.test(type);
    return { url, method, headers, ...(auth && { auth }), body: isJson ? bodyValue(body) : body };
  },
  logged: {
    url: loggedText,
    method: z.string(),
    headers: z.record(z.string(), loggedText),
    auth: loggedSecret.optional(),
    body: z
      .unknown()
      .describe('The JSON value, digit for digit, when the text is JSON; otherwise the text.')
      .optional(),
  },
  view: ({ url, method, headers, auth, body }, payloadOf) => ({
    url,
    method,
    headers,
    auth,
    body: body && payloadOf(body),
  }),
  callsOut: true,
  alone: 'Call a webhook',
  accepts: ({ accept }, answer) => accept.includes(answer),
  secrets: ({ url, headers, auth, bodySecrets = [] }) =>
    [url, ...Object.values(headers), ...bodySecrets, ...(auth ? [auth] : [])]
      .filter((part) => typeof part !== 'string')
      .map(({ secret }) => secret),
};

/** A call in `/v1/later` has no tokens, and so no hosts for them to choose. */
export const literalHttpSchema = schema.omit({ allowHosts: true });
