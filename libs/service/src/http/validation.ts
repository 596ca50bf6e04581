import type { ArgumentMetadata, PipeTransform } from '@nestjs/common';
import { LIMITS } from '@morrow/contracts';
import { schemaProblems } from '@morrow/workflow';
import { z } from 'zod';
import { Problem } from './problem.js';

/** Text that Postgres can store and index unchanged. */
export const keyText = z
  .string()
  .min(1)
  .max(LIMITS.keyLength)
  .refine((text) => !/[\0\p{Surrogate}]/u.test(text), 'Must not hold a NUL character or half of a surrogate pair.');

/** The value as the schema reads it, or a 422 that names each path, below `root` if one is given. */
export function validate<Value>(schema: z.ZodType<Value>, value: unknown, root?: string): Value {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const errors = schemaProblems(parsed.error, schema, value);
  if (root)
    throw Problem.invalid(
      errors.map((error) => ({ ...error, path: `${root}.${error.path}`.replace(/\.(?=\[|$)/, '') })),
    );
  throw Problem.invalid(
    value === undefined ? [{ path: '', code: 'required', message: 'A JSON body is required.' }] : errors,
  );
}

/** Stands in for Nest's pipe, which deletes keys named `__proto__` and `constructor` from users' data. */
export class ValidationPipe implements PipeTransform {
  transform(value: unknown, { schema, data }: ArgumentMetadata): unknown {
    return schema instanceof z.ZodType ? validate(schema, value, data) : value;
  }
}
