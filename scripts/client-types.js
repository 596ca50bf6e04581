// Writes the client's types from the OpenAPI document of the built server. With --check it only tells if they are stale.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';

const FILE = 'libs/client/src/api.generated.ts';
const HEAD = '// Written by `npm run client:types` from the OpenAPI document. Do not edit.';

const nameOf = (reference) => reference.split('/').at(-1);
const literal = (value) => JSON.stringify(value).replaceAll('"', "'");
const union = (types) => (types.includes('unknown') ? 'unknown' : [...new Set(types)].join(' | '));
const grouped = (type) => (/ [|&] /.test(type) ? `(${type})` : type);
const member = (name, required, type) => `${/^\w+$/.test(name) ? name : literal(name)}${required ? '' : '?'}: ${type}`;
const braces = (members) => `{ ${members.join('; ')} }`;

function objectType({ properties = {}, required = [], additionalProperties: rest }) {
  const members = Object.entries(properties).map(([name, of]) => member(name, required.includes(name), typeOf(of)));
  if (members.length === 0) return `{ [key: string]: ${rest === false ? 'never' : typeOf(rest ?? {})} }`;
  return braces(rest ? [...members, '[key: string]: unknown'] : members);
}

function typeOf(schema) {
  if (schema.nullable) return union([typeOf({ ...schema, nullable: false }), 'null']);
  if (schema.$ref) return nameOf(schema.$ref);
  if (schema.enum) return union(schema.enum.map(literal));
  if (schema.allOf) return schema.allOf.map(typeOf).map(grouped).join(' & ');
  if (schema.anyOf ?? schema.oneOf) return union((schema.anyOf ?? schema.oneOf).map(typeOf));
  if (schema.type === 'array') return `${grouped(typeOf(schema.items ?? {}))}[]`;
  if (schema.type === 'object') return objectType(schema);
  return { string: 'string', number: 'number', integer: 'number', boolean: 'boolean' }[schema.type] ?? 'unknown';
}

function parametersIn(place, name, parameters) {
  const here = parameters.filter((parameter) => parameter.in === place);
  const type = braces(here.map(({ name, required, schema }) => member(name, required, typeOf(schema))));
  return here.length === 0
    ? []
    : [
        member(
          name,
          here.some(({ required }) => required),
          type,
        ),
      ];
}

function routeType({ parameters = [], requestBody, responses }) {
  const bodies = Object.entries(requestBody?.content ?? {}).map(([media, { schema }]) =>
    media.includes('json') ? typeOf(schema) : 'string',
  );
  const answers = Object.entries(responses)
    .filter(([status]) => status.startsWith('2'))
    .map(([, { content }]) => (content?.['application/json'] ? typeOf(content['application/json'].schema) : 'void'));
  return braces([
    ...parametersIn('path', 'params', parameters),
    ...parametersIn('query', 'query', parameters),
    ...(requestBody ? [member('body', requestBody.required, union(bodies))] : []),
    `answer: ${union(answers)}`,
  ]);
}

const { paths, components } = JSON.parse(
  execFileSync(process.execPath, ['bin/morrow.js', 'openapi'], { encoding: 'utf8', maxBuffer: 2 ** 26 }),
);
const schemas = Object.entries(components.schemas).map(([name, schema]) => `export type ${name} = ${typeOf(schema)};`);
const routes = Object.entries(paths)
  .filter(([path]) => path.startsWith('/v1/'))
  .flatMap(([path, operations]) =>
    Object.entries(operations).map(([method, of]) => `  '${method.toUpperCase()} ${path}': ${routeType(of)};`),
  );
const text = [HEAD, ...schemas.sort(), '', 'export interface Routes {', ...routes.sort(), '}', ''].join('\n');

if (!process.argv.includes('--check')) {
  writeFileSync(FILE, text);
} else if (readFileSync(FILE, 'utf8') !== text) {
  console.error(`${FILE} is stale. Run: npm run client:types`);
  process.exit(1);
}
