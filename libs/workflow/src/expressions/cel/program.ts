import type { ASTNode } from '@marcbachmann/cel-js';
import { quote, StepFailure } from '../../document/failure.js';
import { suggestion } from '../../document/nearest.js';
import { Exhausted, spend } from '../budget.js';
import type { Scope } from '../expression.js';
import type { Location } from '../location.js';
import type { Need } from '../variable-use.js';
import { VARIABLES, type Variable } from '../variables.js';
import { compilePattern, FUNCTIONS } from './functions.js';
import { OPERATORS } from './operators.js';
import {
  asBoolean,
  asIndex,
  described,
  fail,
  isMap,
  isNumeric,
  keyOf,
  Span,
  Timestamp,
  Type,
  type Value,
} from './values.js';

// The library only parses. Its evaluator can be given no bound on work, and takes the numbers of JSON as doubles, which would
// round a long id. So each operator and function is evaluated here, pays for what it does, and keeps integers exact.

/** `bound` holds the variables of the comprehensions around a node, outermost first. */
export type Program = (scope: Scope, bound: Value[]) => Value;
type Lookup = (scope: Scope, bound: Value[]) => Value | undefined;
type Selection = Extract<ASTNode, { op: '.' | '[]' }>;

const TYPES = ['bool', 'int', 'double', 'string', 'list', 'map', 'null_type', 'type'];
const COMPREHENSIONS = ['all', 'exists', 'exists_one', 'filter', 'map'];
const UNITS_PER_FAILURE = 100;

const isSelection = (node: ASTNode): node is Selection => node.op === '.' || node.op === '[]';
const sourceOf = (node: ASTNode): string => node.input.slice(node.start, Math.min(node.end, node.start + 100));

function memberOf(owner: Value | undefined, key: Value): Value | undefined {
  if (Array.isArray(owner)) return typeof key === 'string' ? undefined : owner[asIndex(key)];
  if (!isMap(owner)) return undefined;
  const name = typeof key === 'string' ? key : keyOf(key);
  return Object.hasOwn(owner, name) ? owner[name] : undefined;
}

/** CEL's `&&`, `||`, `all` and `exists`: one deciding operand outweighs the failure of any other. */
function decide<T>(operands: readonly T[], deciding: boolean, evaluate: (operand: T) => Value): boolean {
  let failure: StepFailure | undefined;
  for (const operand of operands) {
    try {
      if (asBoolean(evaluate(operand)) === deciding) return deciding;
    } catch (error) {
      if (!(error instanceof StepFailure) || error instanceof Exhausted) throw error;
      spend(UNITS_PER_FAILURE);
      failure ??= error;
    }
  }
  if (failure) throw failure;
  return !deciding;
}

function rangeOf(value: Value): Value[] {
  if (Array.isArray(value)) return value;
  const keys = isMap(value) ? Object.keys(value) : fail(`${described(value)} is not a list`);
  spend(keys.length);
  return keys;
}

/**
 * Turns a parsed expression into closures. The parser's own evaluator keeps ints and doubles apart, which JSON does
 * not, and has no bound on cost.
 */
export class ProgramBuilder {
  constructor(
    private readonly location: Location,
    private readonly names: readonly string[] = [],
  ) {}

  build(node: ASTNode): Program {
    switch (node.op) {
      case 'value': {
        if (node.args instanceof Uint8Array) return fail('bytes are not supported');
        const value = (node.args?.valueOf() ?? null) as Value;
        return () => value;
      }
      case 'id':
      case '.':
      case '[]': {
        const lookup = this.lookup(node, []);
        return (scope, bound) => {
          const value = lookup(scope, bound);
          return value === undefined ? fail(`${sourceOf(node)} has no value; has(...) tests for one`) : value;
        };
      }
      case 'call':
        return this.call(node.args[0], node.args[1]);
      case 'rcall':
        return this.call(node.args[0], [node.args[1], ...node.args[2]]);
      case 'list': {
        const items = node.args.map((item) => this.build(item));
        return (scope, bound) => items.map((item) => item(scope, bound));
      }
      case 'map': {
        const entries = node.args.map(([key, value]) => [this.build(key), this.build(value)] as const);
        return (scope, bound) =>
          Object.fromEntries(entries.map(([key, value]) => [keyOf(key(scope, bound)), value(scope, bound)]));
      }
      case '?:': {
        const [test, then, otherwise] = node.args.map((part) => this.build(part)) as [Program, Program, Program];
        return (scope, bound) => (asBoolean(test(scope, bound)) ? then : otherwise)(scope, bound);
      }
      case '&&':
      case '||': {
        const operands = node.args.map((operand) => this.build(operand));
        return (scope, bound) => decide(operands, node.op === '||', (operand) => operand(scope, bound));
      }
      case '!_': {
        const operand = this.build(node.args);
        return (scope, bound) => !asBoolean(operand(scope, bound));
      }
      case '-_': {
        const operand = this.build(node.args);
        return (scope, bound) => {
          const value = operand(scope, bound);
          if (value instanceof Span) return new Span(-value.ms);
          return isNumeric(value) ? -value : fail(`${described(value)} is not a number`);
        };
      }
      case '.?':
      case '[?]':
        return fail('optional selection is not supported; use has(...)');
      default: {
        const [key, owner] = node.args;
        if (node.op === 'in' && key.op === 'value' && typeof key.args === 'string' && owner.op === 'id') {
          this.location.asks([owner.args, key.args], 'test');
        }
        const [left, right, operator] = [this.build(node.args[0]), this.build(node.args[1]), OPERATORS[node.op]];
        return (scope, bound) => operator(left(scope, bound), right(scope, bound));
      }
    }
  }

  /** `selected` are the fixed keys that the nodes around this one go on to select. */
  private lookup(node: ASTNode, selected: string[], need: Need = 'value'): Lookup {
    if (node.op === 'id') return this.variable(node.args, selected, need);
    if (!isSelection(node)) return this.build(node);
    const [owner, key] = node.args;
    const fixed =
      typeof key === 'string' ? key : key.op === 'value' && typeof key.args === 'string' ? key.args : undefined;
    const readOwner = this.lookup(owner, fixed === undefined ? [] : [fixed, ...selected], need);
    const readKey: Program = typeof key === 'string' ? () => key : this.build(key);
    return (scope, bound) => memberOf(readOwner(scope, bound), readKey(scope, bound));
  }

  private variable(name: string, selected: string[], need: Need): Lookup {
    const slot = this.names.lastIndexOf(name);
    if (slot >= 0) return (_, bound) => bound[slot];
    if (TYPES.includes(name)) return () => new Type(name);
    this.location.use([name, ...selected]);
    this.location.asks([name, ...selected], need);
    if (name === 'now') return (scope) => new Timestamp(scope.now);
    const read = VARIABLES[name as Variable];
    if (name !== 'index' && !name.endsWith('_timestamp')) return read;
    return (scope) => BigInt(read(scope) as number);
  }

  private call(name: string, nodes: ASTNode[]): Program {
    const [first, second] = nodes;
    if (name === 'has') {
      if (!first || second || !isSelection(first)) return fail('has takes one field, as in has(subject.plan)');
      const lookup = this.lookup(first, [], 'test');
      return (scope, bound) => lookup(scope, bound) !== undefined;
    }
    if (COMPREHENSIONS.includes(name)) return this.comprehension(name, nodes);
    const known = FUNCTIONS.get(name);
    if (!known)
      return fail(
        `there is no function ${quote(name)}.${suggestion(name, [...FUNCTIONS.keys(), 'has', ...COMPREHENSIONS])}`,
      );
    if (!first || nodes.length < known.least || nodes.length > known.most) {
      return fail(`${name} has the wrong number of arguments`);
    }
    const [a, b, c] = nodes.map((node) => this.build(node)) as [Program, Program?, Program?];
    if (name === 'matches' && second?.op === 'value' && typeof second.args === 'string') {
      const matches = compilePattern(second.args);
      return (scope, bound) => matches(a(scope, bound));
    }
    if (name === 'duration' && first.op === 'value') known.apply(first.args as Value);
    return (scope, bound) => known.apply(a(scope, bound), b?.(scope, bound), c?.(scope, bound));
  }

  private comprehension(name: string, [source, variable, ...bodies]: ASTNode[]): Program {
    if (!source || variable?.op !== 'id' || bodies.length < 1 || bodies.length > (name === 'map' ? 2 : 1)) {
      return fail(`${name} is written as in items.${name}(x, x > 0)`);
    }
    const range = this.build(source);
    const slot = this.names.length;
    const inner = new ProgramBuilder(this.location, [...this.names, variable.args]);
    // The length of its text bounds the number of nodes that one pass through a body visits.
    const steps = bodies.map((body) => ({ run: inner.build(body), cost: 1 + (body.end - body.start) / 8 }));
    return (scope, bound) => {
      const [first, second] = steps.map(({ run, cost }) => (item: Value): Value => {
        spend(cost);
        bound[slot] = item;
        return run(scope, bound);
      }) as [(item: Value) => Value, ((item: Value) => Value)?];
      const items = rangeOf(range(scope, bound));
      if (name === 'all' || name === 'exists') return decide(items, name === 'exists', first);
      if (name === 'map' && !second) return items.map(first);
      const kept = items.filter((item) => asBoolean(first(item)));
      if (name === 'exists_one') return kept.length === 1;
      return second ? kept.map(second) : kept;
    };
  }
}
