import { STATUS_CODES } from 'node:http';
import { z } from 'zod';

const fieldErrorSchema = z
  .object({
    path: z.string().describe('Where the fault is, such as steps[1].later.until.'),
    code: z.string(),
    message: z.string(),
    line: z.int().optional(),
    column: z.int().optional(),
  })
  .meta({ id: 'FieldError' });

export const problemSchema = z
  .object({
    type: z.string(),
    title: z.string(),
    status: z.int(),
    code: z.string().describe('Stable: programs may depend on it.'),
    detail: z.string(),
    errors: z.array(fieldErrorSchema).optional(),
  })
  .meta({ id: 'Problem', description: 'An RFC 9457 problem.' });

export type FieldError = z.output<typeof fieldErrorSchema>;
export type ProblemBody = z.output<typeof problemSchema>;

export const PROBLEM_TYPE = 'application/problem+json';
const MOST_ERRORS = 100;

/** A refusal, thrown from anywhere in a request and answered as an RFC 9457 problem. */
export class Problem extends Error {
  /** For a 429 or a 503. */
  retryAfterSeconds = 1;

  constructor(
    readonly status: number,
    readonly code: string,
    detail: string,
    readonly errors?: readonly FieldError[],
  ) {
    super(detail);
  }

  /** A 422 whose detail is its first error. */
  static invalid(errors: readonly FieldError[], code = 'invalid'): Problem {
    const [first] = errors;
    const more = errors.length > 1 ? ` (and ${errors.length - 1} more)` : '';
    return new Problem(422, code, `${first?.path ? `${first.path}: ` : ''}${first?.message}${more}`, errors);
  }

  retryIn(ms: number): this {
    this.retryAfterSeconds = Math.max(1, Math.ceil(ms / 1000));
    return this;
  }

  get body(): ProblemBody {
    const { status, code, message: detail } = this;
    const errors = this.errors?.slice(0, MOST_ERRORS);
    return { type: 'about:blank', title: STATUS_CODES[status] ?? 'Error', status, code, detail, errors };
  }
}
