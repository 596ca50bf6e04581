import { binaryArray, ELEMENTS, type Element } from './binary-array.js';

/** SQL that each connection prepares once. */
export interface Statement {
  readonly name: string;
  readonly sql: string;
  /** By the parameter's index, for the arrays that travel in binary. */
  readonly elements: readonly (Element | undefined)[];
}

const LONGEST_NAME = 63;

/** Names a statement. A parameter that is always written as `$n::type[]` is sent in binary, which spares both sides work. */
export function statement(name: string, sql: string): Statement {
  if (name.length > LONGEST_NAME) throw new Error(`Postgres would cut the statement name "${name}" short.`);
  const elements: (Element | undefined)[] = [];
  for (const [, position, type = ''] of sql.matchAll(/\$(\d+)(?:::(\w+)\[\])?/g)) {
    const index = Number(position) - 1;
    elements[index] = index in elements && elements[index] !== ELEMENTS[type] ? undefined : ELEMENTS[type];
  }
  return { name, sql, elements };
}

export function encodeParameters(params: readonly unknown[], elements: Statement['elements'] = []): unknown[] {
  return params.map((value, index) => {
    const element = elements[index];
    return element && Array.isArray(value) ? binaryArray(element, value) : value;
  });
}

/** A planner that expects few matches would read them all and sort them, and there may be millions. */
export const IN_INDEX_ORDER = 'set local enable_sort = off';
