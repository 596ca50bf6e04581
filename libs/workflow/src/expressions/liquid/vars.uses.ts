import { analyzeSync, IfTag, TypeGuards, UnlessTag, Value, type Template, type Token, type Variable } from 'liquidjs';
import type { Need } from '../variable-use.js';

/** As much of a variable's path as is fixed. */
export function fixedPath({ segments }: Variable): string[] {
  const computed = segments.findIndex((segment) => typeof segment === 'object');
  return (computed < 0 ? segments : segments.slice(0, computed)).map(String);
}

function varsIn(token: unknown): string[][] {
  if (!TypeGuards.isValueToken(token) || !token.getText().includes('vars')) return [];
  const holder = { arguments: () => [token] } as unknown as Template;
  return (analyzeSync([holder], { partials: false }).globals.vars ?? []).map(fixedPath);
}

const isNothing = (token: Token): boolean => /^(?:nil|null|blank|empty)$/.test(token.getText());

/** The operands of a condition that are compared with a value. The others are only asked whether they have one. */
function comparedIn(postfix: readonly Token[]): Set<Token> {
  const compared = new Set<Token>();
  const stack: Token[] = [];
  for (const token of postfix) {
    if (TypeGuards.isOperatorToken(token)) {
      const operands = stack.splice(token.operator === 'not' ? -1 : -2);
      const compares = !/^(?:and|or|not)$/.test(token.operator) && !operands.some(isNothing);
      if (compares) for (const operand of operands) compared.add(operand);
    }
    stack.push(token);
  }
  return compared;
}

function* operandsOf({ initial: { postfix }, filters }: Value, isCondition: boolean): Generator<[unknown, Need]> {
  // A missing value passes through every filter, so a `default` covers all that stands before it.
  const lastDefault = filters.findLastIndex(({ name }) => name === 'default');
  if (lastDefault < 0) {
    const compared = comparedIn(postfix);
    for (const token of postfix) yield [token, isCondition && !compared.has(token) ? 'test' : 'value'];
  }
  for (const token of filters.slice(Math.max(lastDefault, 0)).flatMap(({ args }) => args.flat())) {
    yield [token, 'value'];
  }
}

/** The paths into `vars` that one token or tag needs a value for, or tests for one. */
export function* varsUsedBy(template: Template): Generator<[path: string[], need: Need]> {
  const isCondition = template instanceof IfTag || template instanceof UnlessTag;
  for (const argument of template.arguments?.() ?? []) {
    const operands = argument instanceof Value ? operandsOf(argument, isCondition) : [[argument, 'value'] as const];
    for (const [token, need] of operands) for (const path of varsIn(token)) yield [path, need];
  }
}
