import type { Note } from '@morrow/contracts';
import { z } from 'zod';
import { quote, StepFailure } from '../document/failure.js';
import { text } from '../document/fields.js';
import { suggestion } from '../document/nearest.js';
import type { SecretUse } from '../document/problem.js';
import type { Render } from '../expressions/expression.js';
import type { Location } from '../expressions/location.js';

/** Stands for a stored secret. Only the executor replaces it with the value. */
export interface SecretReference {
  secret: string;
}

export const secretSchema = z.strictObject({ secret: text.min(1).describe('The name of a stored secret') });
export const textOrSecret = z.union([text, secretSchema]);

export type SendingUse = Exclude<SecretUse, 'verify'>;

/** Why a secret that is good for `use` cannot serve as `wanted`, if it cannot. */
export function misuseOf(name: string, use: SecretUse, wanted: SecretUse): Note | undefined {
  if (use === wanted || (use === 'value' && wanted === 'verify')) return undefined;
  const secret = `The secret ${quote(name)}`;
  if (use === 'verify') {
    return { code: 'secret_host', message: `${secret} has no hosts, so it can only verify, and is sent nowhere.` };
  }
  const message =
    use === 'login'
      ? `${secret} is a login, which can only be used as "auth".`
      : `${secret} is a plain value, and "auth" needs a basic or oauth2 login. Send a value in a header.`;
  return { code: 'secret_kind', message };
}

export function compileSecret(
  location: Location,
  reference: SecretReference,
  wanted: SecretUse = 'value',
): Render<SecretReference> {
  const { secrets: known, secretUses } = location.compilation.options ?? {};
  if (location.hasTokens(reference.secret))
    throw new StepFailure('unknown_secret', "A secret's name cannot hold tokens.");
  if (known && !known.includes(reference.secret)) {
    const advice = suggestion(reference.secret, known) || ' Store it first.';
    throw new StepFailure('unknown_secret', `There is no secret ${quote(reference.secret)}.${advice}`);
  }
  // A caller who may not learn the names learns no kinds either.
  const use = known && secretUses?.get(reference.secret);
  const misuse = use && misuseOf(reference.secret, use, wanted);
  if (misuse) throw new StepFailure(misuse.code, misuse.message);
  return () => reference;
}
