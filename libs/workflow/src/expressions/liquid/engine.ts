import { isJsonObject, stringifyJson, type Json } from '@morrow/json';
import {
  CaptureTag,
  Context,
  defaultOperators,
  Liquid,
  Token,
  toValue,
  toValueSync,
  type Emitter,
  type Template,
} from 'liquidjs';
import { StepFailure } from '../../document/failure.js';
import { countPrinted, spend, spendOn, spendOnText } from '../budget.js';
import type { Scope } from '../expression.js';
import { VARIABLES } from '../variables.js';
import { formatDate } from './date.filter.js';
import { NUMBER_FILTERS, plus } from './number.filters.js';
import { Captured, printed, type Piece } from './pieces.js';

type FilterHandler = (this: { context: Context }, value: unknown, ...rest: unknown[]) => unknown;

const UNITS_PER_TEMPLATE = 8;
const UNITS_PER_LOOKUP = 2;
const UNITS_PER_DATE = 200;

/** What a token gave. Bare text that reaches an emitter is therefore the author's. */
export class TokenValue {
  constructor(
    readonly value: unknown,
    readonly source: Piece['source'] = 'data',
  ) {}
}

export class NoValue extends Error {}

/** A token's value, ready for JSON. `default: nil` is the one way to ask for null. */
export function valueOf(token: TokenValue): Json {
  if (token.value === undefined || token.value === null) throw new NoValue();
  return toValue(token.value) as Json;
}

class PieceEmitter implements Emitter {
  readonly pieces: Piece[] = [];
  buffer = '';

  write(written: string | TokenValue): void {
    if (typeof written === 'string') {
      this.pieces.push({ text: countPrinted(written), source: 'author' });
    } else if (written.value instanceof Captured) {
      spend(written.value.pieces.length);
      countPrinted(written.value.valueOf());
      for (const piece of written.value.pieces) this.pieces.push(piece);
    } else {
      this.pieces.push({ text: printed(valueOf(written)), source: written.source });
    }
  }
}

class PieceCaptureTag extends CaptureTag {
  override *render(context: Context): Generator<unknown, void, string> {
    const emitter = new PieceEmitter();
    yield this.liquid.renderer.renderTemplates(this.templates, context, emitter);
    (context.bottom() as Record<string, unknown>)[this.variable] = new Captured(emitter.pieces);
  }
}

/** Comparing and searching lists take time in proportion to their size. */
const operators = Object.fromEntries(
  Object.entries(defaultOperators).map(([sign, operator]) => {
    const paid = (...operands: [unknown, unknown, Context]): unknown => {
      if (sign === 'contains' || operands.slice(0, 2).every(Array.isArray)) spendOn(operands[0]);
      return (operator as (...given: unknown[]) => unknown)(...operands);
    };
    return [sign, paid];
  }),
) as typeof defaultOperators;

// Analysis asks for the position of every variable, each found by a scan from the start. Nothing here uses them.
Token.prototype.getPosition = () => [1, 1];

export const engine = new Liquid({
  operators,
  templates: {},
  strictFilters: true,
  ownPropertyOnly: true,
  outputEscape: (value: unknown) => new TokenValue(value) as unknown as string,
});

/** Reads the scope's members only when a template asks for them. */
class Variables {
  constructor(readonly scope: Scope) {}
}

const LIMITERS = {
  renderLimit: { check: () => spend(UNITS_PER_TEMPLATE) },
  // A range is paid for here, before it is built.
  memoryLimit: { use: (count: number) => (count > 0 ? spend(count / 4) : undefined), check: spendOnText },
  liquid: engine,
} as unknown as ConstructorParameters<typeof Context>[3];

for (const name of Object.keys(VARIABLES)) Object.defineProperty(Variables.prototype, name, { value: undefined });

export class ScopeContext extends Context {
  constructor(readonly scope: Scope) {
    super(new Variables(scope), engine.options, { sync: true }, LIMITERS);
  }

  override readProperty(owner: object, key: string | number): unknown {
    spend(UNITS_PER_LOOKUP);
    if (owner instanceof Variables) return VARIABLES[key as keyof typeof VARIABLES](owner.scope);
    if (owner instanceof Captured) return super.readProperty(owner.valueOf() as unknown as object, key);
    return super.readProperty(owner, key);
  }
}

export function renderPieces(templates: Template[], scope: Scope): Piece[] {
  const emitter = new PieceEmitter();
  toValueSync(engine.renderer.renderTemplates(templates, new ScopeContext(scope), emitter));
  return emitter.pieces;
}

// These read files, or print without passing through `outputEscape`.
for (const tag of ['include', 'render', 'layout', 'block', 'cycle', 'tablerow', 'increment', 'decrement']) {
  delete engine.tags[tag];
}
engine.registerTag('capture', PieceCaptureTag);

// These evaluate text as Liquid, differ from one run to the next, or use the host's zone.
for (const name of Object.keys(engine.filters)) {
  if (/_exp$|^date_to_|^(sample|inspect|jsonify)$/.test(name)) delete engine.filters[name];
}

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : [value]);

const OWN_FILTERS: Record<string, FilterHandler> = {
  ...NUMBER_FILTERS,
  raw: (value) => value,
  json: (value) => stringifyJson(value),
  join: (value, separator = ' ') =>
    listOf(value)
      .map((member, index) => (index > 0 ? printed(separator) : '') + printed(toValue(member) ?? null))
      .join(''),
  sum: (value, key) =>
    listOf(value)
      .map((member) =>
        typeof key === 'string' && isJsonObject(member) ? (member as Record<string, Json>)[key] : member,
      )
      .reduce((total, member) => plus(total, member ?? 0), 0),
  newline_to_br: (value) =>
    new Captured(
      printed(value)
        .split(/\r?\n/)
        .flatMap((text): Piece[] => [
          { text: '<br />\n', source: 'author' },
          { text, source: 'data' },
        ])
        .slice(1),
    ),
  date(value, format = '%Y-%m-%dT%H:%M:%S%:z', zone) {
    if (!(this.context instanceof ScopeContext)) throw new StepFailure('bad_template', 'No date can be read here.');
    const pattern = printed(format);
    spend(UNITS_PER_DATE + pattern.length * 10);
    return formatDate(this.context.scope, printed(value), pattern, zone);
  },
};

const CONSTANT_COST = new Set(['size', 'first', 'last', 'raw']);
const TAKES_TEXT =
  /^(append|prepend|upcase|downcase|capitalize|strip|truncate|replace|remove|split|sha256|hmac_|base64_|escape|url_)/;
const isMissing = (value: unknown): boolean => value === undefined || value === null;
const asText = (value: unknown): unknown => (typeof value === 'object' ? printed(value) : value);

/** A missing value passes through every filter, to meet either a `default` or the end of its token. */
function guarded(name: string, handler: FilterHandler): FilterHandler {
  const paysInFull = !CONSTANT_COST.has(name);
  const takesText = TAKES_TEXT.test(name);
  const calculates = name in NUMBER_FILTERS;
  return function (...given) {
    if (given.some(isMissing)) return undefined;
    const values = given.map((value): unknown => (takesText ? asText(toValue(value)) : toValue(value)));
    if (paysInFull) spendOn(values);
    // A calculation takes the result of another as it is, with all its digits.
    return handler.apply(this, (calculates ? given : values) as [unknown]);
  };
}

for (const [name, filter] of Object.entries({ ...engine.filters, ...OWN_FILTERS })) {
  if (name !== 'default') engine.registerFilter(name, guarded(name, filter as FilterHandler));
}
