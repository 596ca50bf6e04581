import { z } from 'zod';
import { quote, StepFailure } from '../document/failure.js';
import { text } from '../document/fields.js';
import { suggestion } from '../document/nearest.js';
import type { Render } from '../expressions/expression.js';
import type { Location } from '../expressions/location.js';

/** Stands for a stored secret. Only the executor replaces it with the value. */
export interface SecretReference {
  secret: string;
}

export const secretSchema = z.strictObject({ secret: text.min(1).describe('The name of a stored secret') });
export const textOrSecret = z.union([text, secretSchema]);

export function compileSecret(location: Location, reference: SecretReference): Render<SecretReference> {
  const known = location.compilation.options?.secrets;
  if (location.hasTokens(reference.secret))
    throw new StepFailure('unknown_secret', "A secret's name cannot hold tokens.");
  if (known && !known.includes(reference.secret)) {
    const advice = suggestion(reference.secret, known) || ' Store it first.';
    throw new StepFailure('unknown_secret', `There is no secret ${quote(reference.secret)}.${advice}`);
  }
  return () => reference;
}
