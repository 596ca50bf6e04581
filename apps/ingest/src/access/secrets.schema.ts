import { isIP } from 'node:net';
import { domainToASCII } from 'node:url';
import { z } from 'zod';
import { instantText } from '../shapes.js';

const LONGEST_VALUE = 8192;
const HOST_NAME = /^[\da-z_-]+(\.[\da-z_-]+)*$/;

/** The host as a URL's `hostname` spells it, less brackets and the final dot. */
function normalHost(given: string): string | undefined {
  const bare = given.replace(/^\[(.*)\]$/, '$1');
  if (isIP(bare) === 6) return domainToASCII(`[${bare}]`).slice(1, -1) || undefined;
  const wildcard = given.startsWith('*.') ? '*.' : '';
  const name = /[/:?#@\\]/.test(given) ? '' : domainToASCII(given.slice(wildcard.length)).replace(/\.$/, '');
  if (!HOST_NAME.test(name) || (wildcard && (!name.includes('.') || isIP(name)))) return undefined;
  return wildcard + name;
}

const host = z
  .string()
  .trim()
  .max(253)
  .refine(normalHost, 'Must be a host alone, such as api.example.com or *.example.com, with no scheme, port or path.')
  .overwrite((given) => normalHost(given) ?? given);

export const secretName = z
  .string()
  .regex(/^\w[\w.-]{0,127}$/, 'A secret is named with up to 128 letters, digits, "_", "." and "-".');

export const newSecretSchema = z
  .strictObject({
    value: z
      .string()
      // It becomes a URL or a header, where space at the ends is never meant; a copied value often has some.
      .trim()
      .min(1)
      .max(LONGEST_VALUE)
      .refine((text) => !/[\p{Control}\p{Surrogate}]/u.test(text), 'Must be one line, with no control characters.'),
    hosts: z
      .array(host)
      .max(100)
      .default([])
      .describe('The only hosts that it may be sent to. With none it can only verify.'),
  })
  .meta({ id: 'NewSecret' });
export type NewSecret = z.output<typeof newSecretSchema>;

export const secretSchema = z
  .object({ name: z.string(), hosts: z.array(z.string()), savedAt: instantText })
  .meta({ id: 'Secret' });
export type Secret = z.output<typeof secretSchema>;
