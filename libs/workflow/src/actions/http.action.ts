import type { HttpRequest, SecretReference } from '@morrow/contracts';
import type { HttpDocument } from '../action.schema.js';
import { fixedMs } from '../duration.js';
import { quote, StepFailure } from '../failure.js';
import { compileJson } from '../liquid/json.template.js';
import { compileEscaped, compileMarkup, compileText } from '../liquid/template.js';
import { suggestion } from '../nearest.js';
import type { Render, Site } from '../site.js';
import { compileHeaders } from './headers.js';
import { compileUrl, percentEncoded, URL_FILTERS } from './url.js';

const METHODS = ['GET', 'HEAD', 'POST', 'PUT', 'PATCH', 'DELETE', 'OPTIONS'];
const DEFAULT_TIMEOUT_MS = 30_000;
const LONGEST_TIMEOUT_MS = 300_000;
const FORM_TYPE = 'application/x-www-form-urlencoded';
const HEADER_RULES = {
  reserved:
    /^(host|content-length|transfer-encoding|connection|keep-alive|upgrade|expect|webhook-(id|timestamp|signature))$/,
  name: (written: string) => written.toLowerCase(),
};

function compileSecret(site: Site, reference: SecretReference): Render<SecretReference> {
  const known = site.compilation.options?.secrets;
  if (site.hasTokens(reference.secret)) throw new StepFailure('unknown_secret', "A secret's name cannot hold tokens.");
  if (known && !known.includes(reference.secret)) {
    const advice = suggestion(reference.secret, known) || ' Store it first.';
    throw new StepFailure('unknown_secret', `There is no secret ${quote(reference.secret)}.${advice}`);
  }
  return () => reference;
}

function compileHeaderValue(site: Site, template: string | SecretReference): Render<string | SecretReference> {
  if (typeof template !== 'string') return compileSecret(site, template);
  const text = compileText(site, template.trim());
  const name = String(site.path.at(-1));
  return (scope) => {
    const value = text(scope);
    if (/^[\t -~]*$/.test(value)) return value;
    if (/[^\P{Cc}\t]/u.test(value)) {
      throw new StepFailure('bad_header', `The header ${quote(name)} would hold a line break or a control character.`);
    }
    return value.replace(/[^\t -~]+/g, percentEncoded);
  };
}

function compileForm(site: Site, form: NonNullable<HttpDocument['form']>): Render<string> {
  const fields = Object.entries(form).flatMap(([name, values]) => {
    if (site.hasTokens(name)) site.at(name).report('bad_template', 'Only values can hold tokens, not keys.');
    return [values].flat().map((value) => [name, site.at(name).part((part) => compileText(part, value))] as const);
  });
  return (scope) =>
    new URLSearchParams(fields.map(([name, value]): [string, string] => [name, value(scope)])).toString();
}

/** Text under a content type of the author's choice is sent as written, with data escaped as that type needs. */
function compileBody(site: Site, body: NonNullable<HttpDocument['body']>, contentType: unknown): Render<string> {
  if (typeof body !== 'string') return compileJson(site, body);
  const type = typeof contentType === 'string' ? contentType.toLowerCase() : undefined;
  if (type?.startsWith(FORM_TYPE)) return compileEscaped(site, body, percentEncoded, URL_FILTERS);
  if (type && /\b(xml|html)\b/.test(type)) return compileMarkup(site, body);
  if (type && !type.includes('json')) return compileText(site, body);
  if (!/^\s*(\{\s*["}]|\[\s*["{[\d\]])/.test(body)) return compileJson(site, body);
  if (type && !site.hasTokens(body)) return () => body;
  throw new StepFailure(
    'bad_body',
    'This is JSON inside text. Write the body as a mapping or a list, and Morrow makes the JSON.',
  );
}

export function compileHttp(site: Site, http: HttpDocument, stepHosts?: string[]): Render<HttpRequest> {
  const { url: target, body, form } = http;
  const method = http.method?.trim().toUpperCase() ?? 'POST';
  const hasBody = body !== undefined && body !== null;
  if (!METHODS.includes(method)) site.at('method').report('invalid_value', `Expected ${METHODS.join(', ')}.`);
  if (hasBody && form) site.at('form').report('conflict', 'A request has a body or a form, not both.');
  if ((hasBody || form) && (method === 'GET' || method === 'HEAD')) {
    site.at(form ? 'form' : 'body').report('conflict', `A ${method} request has no body. Put the values in the URL.`);
  }
  const timeoutMs = fixedMs(site.at('timeout'), http.timeout) ?? DEFAULT_TIMEOUT_MS;
  if (timeoutMs > LONGEST_TIMEOUT_MS) site.at('timeout').report('too_large', 'A timeout may be 5 minutes at most.');
  const hosts = (http.allowHosts ?? stepHosts) && [...(http.allowHosts ?? []), ...(stepHosts ?? [])];
  const url = site
    .at('url')
    .part<string | SecretReference>((part) =>
      typeof target === 'string' ? compileUrl(part, target, hosts) : compileSecret(part, target),
    );
  const headers = compileHeaders(site, http.headers, HEADER_RULES, compileHeaderValue);
  const contentType = Object.entries(http.headers ?? {}).find(([name]) => name.toLowerCase() === 'content-type')?.[1];
  let content: Render<string> | undefined;
  if (form) content = site.at('form').part((part) => compileForm(part, form));
  else if (hasBody) content = site.at('body').part((part) => compileBody(part, body, contentType));
  const accept = [http.accept ?? []].flat();
  return (scope) => {
    const request: HttpRequest = { kind: 'http', url: url(scope), method, headers: headers(scope), timeoutMs, accept };
    if (content) {
      if (contentType === undefined) request.headers['content-type'] = form ? FORM_TYPE : 'application/json';
      request.body = content(scope);
    }
    return request;
  };
}
