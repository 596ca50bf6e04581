import type { SecretReference } from '@morrow/contracts';
import { quote, StepFailure } from '../failure.js';
import type { Location, Render } from '../location.js';
import { suggestion } from '../nearest.js';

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
