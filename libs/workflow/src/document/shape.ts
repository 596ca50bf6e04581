import { LIMITS } from '@morrow/contracts';
import type { z } from 'zod';
import type { Finding, Path } from './problem.js';
import { faultsOf, follow, schemaFindings } from './schema.problems.js';

export const DEEPEST_DOCUMENT = 64;

export type Shaped<T> = { ok: true; value: T } | { ok: false; findings: Finding[] };

/** How a scalar was written, where the document came from text: `1.10` is not `1.1`. */
export type SourceText = (path: Path) => string | undefined;

export const refused = (code: string, message: string, path: Path = []): Shaped<never> => ({
  ok: false,
  findings: [{ path, code, message }],
});

/** Whether a value is small and shallow enough to hand to recursive code. A circular one is not. */
function sizeFault(root: unknown, bytes: number): string | undefined {
  let size = 0;
  function visit(value: unknown, depth: number): string | undefined {
    size += typeof value === 'string' ? value.length + 2 : 1;
    if (size > bytes) return 'size';
    if (typeof value !== 'object' || value === null) return undefined;
    if (depth > DEEPEST_DOCUMENT) return 'depth';
    for (const member of Object.values(value)) {
      const fault = visit(member, depth + 1);
      if (fault) return fault;
    }
    return undefined;
  }
  return visit(root, 1);
}

export const tooLargeDocument = (bytes: number = LIMITS.workflowBytes): Shaped<never> =>
  refused('too_large', `The document is larger than the limit of ${bytes / 1024} KiB.`);

/** Parses by a schema, taking a number or a boolean as text wherever only text will do. */
export function readShape<T>(schema: z.ZodType<T>, value: unknown, bytes: number, source?: SourceText): Shaped<T> {
  const fault = sizeFault(value, bytes);
  if (fault === 'size') return tooLargeDocument(bytes);
  if (fault) return refused('too_deep', `The document is nested deeper than the limit of ${DEEPEST_DOCUMENT} levels.`);
  const first = schema.safeParse(value);
  if (first.success) return { ok: true, value: first.data };
  const copy: unknown = structuredClone(value);
  for (const { path, expected } of faultsOf(first.error.issues)) {
    const found = follow(value, path);
    const key = path.at(-1);
    const isScalar = typeof found === 'number' || typeof found === 'bigint' || typeof found === 'boolean';
    if (!isScalar || key === undefined || !expected?.includes('string')) continue;
    const written = typeof found === 'boolean' ? undefined : source?.(path);
    Object.defineProperty(follow(copy, path.slice(0, -1)), key, { value: written ?? String(found) });
  }
  const second = schema.safeParse(copy);
  if (second.success) return { ok: true, value: second.data };
  return { ok: false, findings: schemaFindings(second.error, schema, { value: copy }) };
}
