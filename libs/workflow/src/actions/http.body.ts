import { isJsonObject, type Json } from '@morrow/json';
import { StepFailure } from '../document/failure.js';
import type { Render } from '../expressions/expression.js';
import type { Location } from '../expressions/location.js';
import { compileSecret, type SecretReference } from './secret.js';
import { percentEncoded, URL_FILTERS } from './url.js';

export const FORM_TYPE = 'application/x-www-form-urlencoded';

/** A reference in a request's body, from `start` up to `end`. Text elsewhere that looks like one is data. */
export interface BodySecret extends SecretReference {
  start: number;
  end: number;
  /** How the value is written in its place: as a JSON string, as a form's value, or as it is. */
  as: 'json' | 'form' | 'text';
}

export interface Content {
  /** The exact text to send and sign, once `bodySecrets` are filled in. */
  body?: string;
  /** In the order of the body. */
  bodySecrets?: BodySecret[];
}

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

export function compileForm(
  location: Location,
  form: Record<string, string | SecretReference | (string | SecretReference)[]>,
): Render<Content> {
  const fields = Object.entries(form).flatMap(([name, values]) => {
    if (location.hasTokens(name)) location.at(name).report('bad_template', 'Only values can hold tokens, not keys.');
    return [values].flat().map((value) => ({
      name,
      value: location
        .at(name)
        .part<typeof value>((part) =>
          typeof value === 'string' ? part.compile.text(part, value) : compileSecret(part, value),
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
  const render = location.compile.markedJson(location, body, secretIn);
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
  if (type?.startsWith(FORM_TYPE)) return location.compile.escaped(location, body, percentEncoded, URL_FILTERS);
  if (type && /\b(xml|html)\b/.test(type)) return location.compile.markup(location, body);
  if (type && !type.includes('json')) return location.compile.text(location, body);
  if (!/^\s*(\{\s*["}]|\[\s*["{[\d\]])/.test(body)) return undefined;
  if (type && !location.hasTokens(body)) return () => body;
  throw new StepFailure(
    'bad_body',
    'This is JSON inside text. Write the body as a mapping or a list, and Morrow makes the JSON.',
  );
}

export function compileBody(location: Location, body: NonNullable<Json>, contentType: unknown): Render<Content> {
  const type = typeof contentType === 'string' ? contentType.toLowerCase() : undefined;
  const text = typeof body === 'string' && compileTextBody(location, body, type);
  if (text) return (scope) => ({ body: text(scope) });
  const isWholeText = type && !type.includes('json') && isJsonObject(body) && typeof body.secret === 'string';
  return compileJsonBody(location, body, isWholeText ? 'text' : 'json');
}
