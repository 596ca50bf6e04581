import { isJsonObject, narrowed, type Json } from '@morrow/json';
import {
  analyzeSync,
  Filter,
  LiquidError,
  Output,
  toValueSync,
  TypeGuards,
  Value,
  type StaticAnalysis,
  type Template,
} from 'liquidjs';
import { messageOf, quote, StepFailure } from '../../document/failure.js';
import { suggestion } from '../../document/nearest.js';
import type { Render, Scope } from '../expression.js';
import type { Location } from '../location.js';
import { COMPUTED_MEMBERS } from '../variable-use.js';
import { isVariable, VARIABLES } from '../variables.js';
import { engine, NoValue, renderPieces, ScopeContext, TokenValue, valueOf } from './engine.js';
import { joined, printed, type Piece } from './pieces.js';
import { fixedPath, varsUsedBy } from './vars.uses.js';

const PLAIN_TOKEN = /\{\{\s*([a-z_]+(?:\.[A-Za-z_][\w-]*)*)\s*\}\}/;
const MOST_TAGS = 2000;

interface PlainToken {
  read: Render<Json>;
  source: Piece['source'];
}

const missing = (token: string): StepFailure =>
  new StepFailure(
    'missing_value',
    `${token} has no value. Give it one with "| default: ...", or test for it with "if".`,
  );

function plainToken(location: Location, text: string): PlainToken {
  const [root = '', ...keys] = text.split('.');
  location.use([root, ...keys]);
  location.asks([root, ...keys], 'value');
  const variable: Render<Json | undefined> = VARIABLES[root as keyof typeof VARIABLES];
  const read = (scope: Scope): Json => {
    let value = variable(scope);
    for (const key of keys) value = isJsonObject(value) && Object.hasOwn(value, key) ? value[key] : undefined;
    if (value === undefined || value === null) throw missing(`{{ ${text} }}`);
    return value;
  };
  return { read, source: root === 'vars' ? 'vars' : 'data' };
}

/** Text whose tokens are all plain paths, as most are, needs no Liquid to render it. */
function plainParts(location: Location, text: string): (string | PlainToken)[] | undefined {
  if (!location.hasTokens(text)) return [text];
  const parts = text.split(PLAIN_TOKEN);
  const isPlain = (part: string, index: number): boolean => {
    if (index % 2 === 0) return !location.hasTokens(part) && !part.endsWith('{');
    const keys = part.split('.');
    return isVariable(keys[0] ?? '') && !keys.some((key) => COMPUTED_MEMBERS.includes(key));
  };
  if (!parts.every(isPlain)) return undefined;
  return parts
    .map((part, index) => (index % 2 === 0 ? part : plainToken(location, part)))
    .filter((part) => part !== '');
}

const analyze = (templates: Template[]): StaticAnalysis => analyzeSync(templates, { partials: false });

function* everyTemplate(templates: Template[]): Generator<Template> {
  for (const template of templates) {
    yield template;
    if (template.children) yield* everyTemplate(toValueSync(template.children(false, true)));
  }
}

/** Liquid reads every number as a double. */
function keepDigits(template: Template): void {
  const tokens = [...(template.arguments?.() ?? [])].flatMap((argument): unknown[] =>
    argument instanceof Value
      ? [...argument.initial.postfix, ...argument.filters.flatMap((filter) => filter.args.flat())]
      : [argument],
  );
  for (const token of tokens.filter(TypeGuards.isNumberToken)) {
    if (/^-?\d+$/.test(token.getText())) Object.assign(token, { content: narrowed(BigInt(token.getText())) });
  }
}

function syntaxFailure(error: unknown): StepFailure {
  const message = messageOf(error)
    .replace(/, line:\d+, col:\d+$/, '')
    .slice(0, 200);
  const filter = /^undefined filter: (\w+)/.exec(message)?.[1];
  const advice = filter ? suggestion(filter, Object.keys(engine.filters)) : '';
  return new StepFailure('bad_template', `This is not valid Liquid: ${message}.${advice}`);
}

function parse(location: Location, text: string, redundantFilters: readonly string[]): Template[] {
  if (text.split(/\{[{%]/).length > MOST_TAGS) {
    throw new StepFailure('too_large', `A text with tags or filters may hold ${MOST_TAGS} tokens and tags.`);
  }
  let templates: Template[];
  try {
    templates = engine.parse(text);
  } catch (error) {
    throw syntaxFailure(error);
  }
  location.varies();
  const all = [...everyTemplate(templates)];
  all.forEach(keepDigits);
  const { globals, locals } = analyze(templates);
  const ownNames = [...Object.keys(locals), ...all.flatMap((template) => [...(template.blockScope?.() ?? [])])];
  // An `assign` may sit in a branch that is not taken, so a name that it hides may still be read from the scope.
  for (const name of Object.keys(locals).filter(isVariable)) location.varies(name);
  if ('steps' in locals) location.compilation.anyOutputRead = true;
  for (const variable of Object.values(globals).flat()) location.use(fixedPath(variable));
  if (globals.vars && !ownNames.includes('vars')) {
    for (const template of all) for (const [path, need] of varsUsedBy(template)) location.asks(path, need);
  }
  if (/\|\s*date\b/.test(text)) location.varies('now');
  for (const output of all.filter((template) => template instanceof Output)) {
    const { filters, initial } = output.value;
    if (initial.postfix.length > 1 && !initial.postfix.some(TypeGuards.isOperatorToken)) {
      const advice = 'Calculate with filters, such as "| plus: 1".';
      throw new StepFailure('bad_template', `${quote(output.token.getText())} is not one value. ${advice}`);
    }
    if (redundantFilters.includes(filters.at(-2)?.name ?? '')) filters.splice(-2, 1);
    if (!ownNames.includes('vars') && Object.keys(analyze([output]).variables).join() === 'vars') markAsVars(output);
  }
  return templates;
}

/** The last filter of every token is the engine's `outputEscape`. */
function markAsVars({ value: { filters } }: Output): void {
  const token = { name: 'vars', args: [] } as unknown as ConstructorParameters<typeof Filter>[0];
  filters.splice(-1, 1, new Filter(token, (value: unknown) => new TokenValue(value, 'vars'), engine));
}

function renderFailure(error: unknown, text: string): StepFailure {
  const wrapped = LiquidError.is(error);
  const cause = (wrapped && error.originalError) || error;
  const token = wrapped ? error.token.getText() : text;
  if (cause instanceof StepFailure) return cause;
  if (cause instanceof NoValue) return missing(token.slice(0, 200));
  return new StepFailure('bad_template', `${quote(token)} cannot be rendered: ${messageOf(cause).slice(0, 200)}`);
}

function rendering<T>(text: string, render: Render<T>): Render<T> {
  return (scope) => {
    try {
      return render(scope);
    } catch (error) {
      throw renderFailure(error, text);
    }
  };
}

/** `redundantFilters` are those that the caller applies itself: at the end of a token they are not applied twice. */
export function compilePieces(
  location: Location,
  text: string,
  redundantFilters: readonly string[] = [],
): Render<Piece[]> {
  const parts = plainParts(location, text);
  if (parts) {
    return (scope) =>
      parts.map((part) =>
        typeof part === 'string'
          ? { text: part, source: 'author' }
          : { text: printed(part.read(scope)), source: part.source },
      );
  }
  const templates = parse(location, text, redundantFilters);
  return rendering(text, (scope) => renderPieces(templates, scope));
}

export function compileText(location: Location, text: string): Render<string> {
  if (!location.hasTokens(text)) return () => text;
  const pieces = compilePieces(location, text);
  return (scope) => joined(pieces(scope));
}

/** Text in which whatever a token gives is escaped. */
export function compileEscaped(
  location: Location,
  text: string,
  escape: (text: string) => string,
  redundantFilters: readonly string[],
): Render<string> {
  const pieces = compilePieces(location, text, redundantFilters);
  return (scope) =>
    pieces(scope)
      .map((piece) => (piece.source === 'author' ? piece.text : escape(piece.text)))
      .join('');
}

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&#39;' };

export const compileMarkup = (location: Location, text: string): Render<string> =>
  compileEscaped(location, text, (data) => data.replace(/[&<>"']/g, (sign) => ENTITIES[sign] ?? sign), [
    'escape',
    'xml_escape',
  ]);

/** Text that is exactly one token gives that token's value, whatever its type; any other gives text. */
export function compileValue(location: Location, text: string): Render<Json> {
  const parts = plainParts(location, text);
  if (parts) return parts.length === 1 && typeof parts[0] === 'object' ? parts[0].read : compileText(location, text);
  const templates = parse(location, text, []);
  const [only] = templates;
  if (templates.length !== 1 || !(only instanceof Output)) {
    return rendering(text, (scope) => joined(renderPieces(templates, scope)));
  }
  return rendering(text, (scope) =>
    valueOf(toValueSync(only.value.value(new ScopeContext(scope), false)) as TokenValue),
  );
}
