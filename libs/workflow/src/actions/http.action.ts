import type { HttpRequest, SecretReference } from '@morrow/contracts';
import type { HttpDocument } from '../action.schema.js';
import { fixedMs } from '../duration.js';
import { quote, StepFailure } from '../failure.js';
import { compileText } from '../liquid/template.js';
import type { Location, Render } from '../location.js';
import { compileHeaders } from './headers.js';
import { compileBody, compileForm, FORM_TYPE, type Content } from './http.body.js';
import { compileSecret } from './secret.js';
import { compileUrl, percentEncoded } from './url.js';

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
  const text = compileText(location, template.trim());
  const name = String(location.path.at(-1));
  return (scope) => {
    const value = text(scope);
    if (/^[\t -~]*$/.test(value)) return value;
    if (/[^\P{Cc}\t]/u.test(value)) {
      throw new StepFailure('bad_header', `The header ${quote(name)} would hold a line break or a control character.`);
    }
    return value.replace(/[^\t -~]+/g, percentEncoded);
  };
}

export function compileHttp(location: Location, http: HttpDocument, stepHosts?: string[]): Render<HttpRequest> {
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
  const contentType = Object.entries(http.headers ?? {}).find(([name]) => name.toLowerCase() === 'content-type')?.[1];
  let content: Render<Content> | undefined;
  if (form) content = location.at('form').part((part) => compileForm(part, form));
  else if (hasBody) content = location.at('body').part((part) => compileBody(part, body, contentType));
  const accept = [http.accept ?? []].flat();
  return (scope) => {
    const request: HttpRequest = { kind: 'http', url: url(scope), method, headers: headers(scope), timeoutMs, accept };
    if (content) {
      if (contentType === undefined) request.headers['content-type'] = form ? FORM_TYPE : 'application/json';
      Object.assign(request, content(scope));
    }
    return request;
  };
}
