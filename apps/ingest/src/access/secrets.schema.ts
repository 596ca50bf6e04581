import { isIP } from 'node:net';
import { domainToASCII } from 'node:url';
import { SECRET_KINDS } from '@morrow/catalog';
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

const line = z
  .string()
  // It becomes a URL or a header, where space at the ends is never meant; a copied value often has some.
  .trim()
  .max(LONGEST_VALUE)
  .refine((text) => !/[\p{Control}\p{Surrogate}]/u.test(text), 'Must be one line, with no control characters.');
const filledLine = line.min(1);

const basicSchema = z
  .strictObject({
    username: line.refine((text) => !text.includes(':'), 'Must not hold ":", which Basic puts before the password.'),
    password: line,
  })
  .refine(({ username, password }) => username + password !== '', 'Must have a username or a password.');

function isTokenUrl(text: string): boolean {
  const url = /^https?:\/\//i.test(text) ? URL.parse(text) : null;
  return url !== null && url.username + url.password === '';
}

const oauth2Schema = z.strictObject({
  tokenUrl: line.refine(isTokenUrl, 'Must be an http or https URL, with no username or password in it.'),
  clientId: filledLine,
  clientSecret: filledLine,
  scope: line.optional().describe('Several are separated by spaces.'),
  audience: line.optional(),
});

export const newSecretSchema = z
  .strictObject({
    value: filledLine.optional().describe('Text, for a URL, a header or a body.'),
    basic: basicSchema.optional().describe('A login by HTTP Basic, for the `auth` of an http action.'),
    oauth2: oauth2Schema.optional().describe('A login by OAuth 2 client credentials, likewise.'),
    hosts: z
      .array(host)
      .max(100)
      .default([])
      .describe('The only hosts that it, or its token, may be sent to. A value with none can only verify.'),
  })
  .superRefine((secret, context) => {
    const refuse = (key: string, message: string): void => context.addIssue({ code: 'custom', path: [key], message });
    const [kind, another] = SECRET_KINDS.filter((key) => secret[key] !== undefined);
    if (!kind || another) refuse(another ?? 'value', 'A secret has exactly one of "value", "basic" and "oauth2".');
    else if (kind !== 'value' && secret.hosts.length === 0)
      refuse('hosts', 'A login needs the hosts that it may be sent to, such as api.example.com.');
  })
  .meta({ id: 'NewSecret', description: 'Exactly one of `value`, `basic` and `oauth2`.' });
export type NewSecret = z.output<typeof newSecretSchema>;

export const secretSchema = z
  .object({ name: z.string(), kind: z.enum(SECRET_KINDS), hosts: z.array(z.string()), savedAt: instantText })
  .meta({ id: 'Secret' });
export type Secret = z.output<typeof secretSchema>;
