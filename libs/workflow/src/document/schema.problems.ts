import { z } from 'zod';
import { quote } from './failure.js';
import { suggestion } from './nearest.js';
import { MOST_PROBLEMS, toProblem, type Finding, type Path, type Problem } from './problem.js';

type Issue = z.core.$ZodIssue;
type Schema = z.core.$ZodType;

/** An issue with its unions settled. `expected` lists the types that would have done. */
export interface Fault {
  path: Path;
  issue: Issue;
  expected?: string[];
}

const TYPE_NAMES: Record<string, string> = {
  string: 'text',
  number: 'a number',
  bigint: 'a very long number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'a mapping',
  record: 'a mapping',
};

const weight = (faults: Fault[]): number =>
  faults.reduce((sum, { issue }) => sum + (issue.code === 'unrecognized_keys' ? issue.keys.length : 0.5), 0);

/** Of a union's branches, the one that the writer meant is the one of the right type with the fewest faults. */
export function faultsOf(issues: readonly Issue[], base: Path = []): Fault[] {
  return issues.flatMap((issue): Fault[] => {
    const path = [...base, ...issue.path];
    if (issue.code === 'invalid_type') return [{ path, issue, expected: [issue.expected] }];
    if (issue.code !== 'invalid_union' || issue.errors.length === 0) return [{ path, issue }];
    const branches = issue.errors.map((branch) => faultsOf(branch, path));
    const [meant] = branches
      .filter((faults) => !faults.some((fault) => fault.expected && fault.path.length === path.length))
      .sort((a, b) => weight(a) - weight(b));
    return meant ?? [{ path, issue, expected: branches.flat().flatMap((fault) => fault.expected ?? []) }];
  });
}

function knownKeys(schema: Schema | undefined, path: Path): string[] {
  const [key, ...rest] = path;
  if (schema instanceof z.ZodObject) {
    const shape = schema.shape as Record<PropertyKey, Schema>;
    return key === undefined ? Object.keys(shape) : knownKeys(shape[key], rest);
  }
  if (schema instanceof z.ZodUnion) return schema.options.flatMap((option) => knownKeys(option, path));
  if (schema instanceof z.ZodArray) return key === undefined ? [] : knownKeys(schema.element, rest);
  if (schema instanceof z.ZodRecord) return key === undefined ? [] : knownKeys(schema.valueType, rest);
  if (schema instanceof z.ZodPipe) return [...knownKeys(schema.in, path), ...knownKeys(schema.out, path)];
  return schema && 'unwrap' in schema ? knownKeys((schema as z.ZodOptional).unwrap(), path) : [];
}

export function follow(root: unknown, path: Path): unknown {
  let value = root;
  for (const key of path) value = (value as Record<PropertyKey, unknown> | null | undefined)?.[key];
  return value;
}

function wrongType(path: Path, expected: string[], found: unknown): Finding {
  const wanted = [...new Set(expected.map((type) => TYPE_NAMES[type] ?? type))].join(' or ');
  if (found === undefined) {
    return { path, code: 'required', message: `"${String(path.at(-1) ?? 'A value')}" is required.` };
  }
  const type = Array.isArray(found) ? 'array' : typeof found;
  const got = found === null ? 'nothing' : typeof found === 'string' ? quote(found) : (TYPE_NAMES[type] ?? type);
  return { path, code: 'wrong_type', message: `Expected ${wanted}, but found ${got}.` };
}

function findingsOf({ path, issue, expected }: Fault, schema?: Schema, input?: { value: unknown }): Finding[] {
  if (issue.code === 'unrecognized_keys') {
    const known = knownKeys(schema, path);
    return issue.keys.slice(0, MOST_PROBLEMS).map((key) => ({
      path: [...path, key],
      code: 'unknown_key',
      message: `Unknown key ${quote(key)}.${suggestion(key, known)}`,
    }));
  }
  const found = follow(input?.value, path);
  if (input && (expected || found === undefined)) return [wrongType(path, expected ?? [], found)];
  if (issue.code === 'invalid_value') {
    return [{ path, code: 'invalid_value', message: `Expected ${issue.values.map(String).join(' or ')}.` }];
  }
  if (issue.code === 'too_small' && issue.origin === 'array') {
    return [{ path, code: 'invalid_value', message: 'This list cannot be empty.' }];
  }
  return [{ path, code: expected ? 'wrong_type' : 'invalid_value', message: issue.message }];
}

export function schemaFindings(error: z.ZodError, schema?: Schema, input?: { value: unknown }): Finding[] {
  return faultsOf(error.issues)
    .slice(0, MOST_PROBLEMS)
    .flatMap((fault) => findingsOf(fault, schema, input))
    .slice(0, MOST_PROBLEMS);
}

/** With the schema, an unknown key is told the nearest known one; with the value, a missing key is told from a wrong one. */
export const schemaProblems = (error: z.ZodError, schema?: Schema, value?: unknown): Problem[] =>
  schemaFindings(error, schema, value === undefined ? undefined : { value }).map(toProblem);
