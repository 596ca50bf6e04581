import { Problem } from '@morrow/service';
import type { Failure } from '@morrow/workflow';

/** An operation that lost its race is a conflict. Any other refusal is of the timing at `path`. */
export function problemOf({ code, message }: Failure, path: string): Problem {
  return code === 'too_late' ? new Problem(409, code, message) : Problem.invalid([{ path, code, message }], code);
}
