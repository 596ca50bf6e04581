import type { BodySecret, HttpRequest } from '@morrow/contracts';
import { isJsonObject, type Json } from '@morrow/json';
import type { HttpDocument } from '../action.schema.js';
import { StepFailure } from '../failure.js';
import { compileMarkedJson } from '../liquid/json.template.js';
import { compileEscaped, compileMarkup, compileText } from '../liquid/template.js';
import type { Location, Render } from '../location.js';
import { compileSecret } from './secret.js';
import { percentEncoded, URL_FILTERS } from './url.js';

export const FORM_TYPE = 'application/x-www-form-urlencoded';

export type Content = Pick<HttpRequest, 'body' | 'bodySecrets'>;

const contentOf = (body: string, bodySecrets: BodySecret[]): Content =>
  bodySecrets.length > 0 ? { body, bodySecrets } : { body };

/** Only what the author wrote names a secret. With a token in it, `{ secret: … }` is a field like any other. */
function secretIn(location: Location, value: Json): string | undefined {
  if (!isJsonObject(value) || Object.keys(value).length !== 1) return undefined;
  const { secret } = value;
  if (typeof secret !== 'string' || location.hasTokens(secret)) return undefined;
  location.part((part) => compileSecret(part, { secret }));
  return secret;
}

export function compileForm(location: Location, form: NonNullable<HttpDocument['form']>): Render<Content> {
  const fields = Object.entries(form).flatMap(([name, values]) => {
    if (location.hasTokens(name)) location.at(name).report('bad_template', 'Only values can hold tokens, not keys.');
    return [values].flat().map((value) => ({
      name,
      value: location
        .at(name)
        .part<typeof value>((part) =>
          typeof value === 'string' ? compileText(part, value) : compileSecret(part, value),
        ),
    }));
  });
  return (scope) => {
    const secrets: BodySecret[] = [];
    let body = '';
    for (const field of fields) {
      const value = field.value(scope);
      body += (body && '&') + new URLSearchParams([[field.name, typeof value === 'string' ? value : '']]).toString();
      if (typeof value === 'string') continue;
      const start = body.length;
      body += `{secret:${value.secret}}`;
      secrets.push({ ...value, start, end: body.length, as: 'form' });
    }
    return contentOf(body, secrets);
  };
}

function compileJsonBody(location: Location, body: Json, as: BodySecret['as']): Render<Content> {
  const render = compileMarkedJson(location, body, secretIn);
  return (scope) => {
    const { text, marks } = render(scope);
    return contentOf(
      text,
      marks.map(({ mark, start, end }) => ({ secret: mark, start, end, as })),
    );
  };
}

/** Text under a content type of the author's choice is sent as written, with data escaped as that type needs. */
function compileTextBody(location: Location, body: string, type: string | undefined): Render<string> | undefined {
  if (type?.startsWith(FORM_TYPE)) return compileEscaped(location, body, percentEncoded, URL_FILTERS);
  if (type && /\b(xml|html)\b/.test(type)) return compileMarkup(location, body);
  if (type && !type.includes('json')) return compileText(location, body);
  if (!/^\s*(\{\s*["}]|\[\s*["{[\d\]])/.test(body)) return undefined;
  if (type && !location.hasTokens(body)) return () => body;
  throw new StepFailure(
    'bad_body',
    'This is JSON inside text. Write the body as a mapping or a list, and Morrow makes the JSON.',
  );
}

export function compileBody(
  location: Location,
  body: NonNullable<HttpDocument['body']>,
  contentType: unknown,
): Render<Content> {
  const type = typeof contentType === 'string' ? contentType.toLowerCase() : undefined;
  const text = typeof body === 'string' && compileTextBody(location, body, type);
  if (text) return (scope) => ({ body: text(scope) });
  const isWholeText = type && !type.includes('json') && isJsonObject(body) && typeof body.secret === 'string';
  return compileJsonBody(location, body, isWholeText ? 'text' : 'json');
}
