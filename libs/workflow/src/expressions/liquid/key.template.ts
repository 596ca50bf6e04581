import { LIMITS } from '@morrow/contracts';
import { quote, StepFailure } from '../../document/failure.js';
import type { Render } from '../expression.js';
import type { Location } from '../location.js';
import { compileText } from './template.js';

/** Why a text cannot be stored and indexed as a key. */
export function keyFault(key: string): string | undefined {
  if (key.trim() === '') return 'is empty';
  if (key.length > LIMITS.keyLength) return `is longer than the limit of ${LIMITS.keyLength} characters`;
  if (/[\0\p{Surrogate}]/u.test(key)) return 'holds a NUL or half of a surrogate pair';
  return undefined;
}

export function checkedKey(key: string, what: string): string {
  const fault = keyFault(key);
  if (fault) throw new StepFailure('bad_key', `The ${what} ${quote(key)} ${fault}.`);
  return key;
}

export function compileKey(location: Location, template: string, what: string): Render<string> {
  const text = compileText(location, template);
  return (scope) => checkedKey(text(scope), what);
}
