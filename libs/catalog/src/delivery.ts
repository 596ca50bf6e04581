import type { Instant } from '@morrow/time';
import type { SecretUse } from '@morrow/workflow';

export const SECRET_KINDS = ['value', 'basic', 'oauth2'] as const;
/** A `value` is sealed as it is, and a login as JSON: a `BasicLogin`, or `ClientCredentials`. */
export type SecretKind = (typeof SECRET_KINDS)[number];

export interface BasicLogin {
  username: string;
  password: string;
}

export interface SealedSecret {
  kind: SecretKind;
  sealed: string;
  /** Lower-case host names or addresses, without port or brackets. `*.example.com` stands for any subdomain. */
  hosts: readonly string[];
}

/** What the executor needs to act for a workspace. A change makes a new object, so it can key a WeakMap. */
export interface Delivery {
  workspace: string;
  /** Sealed, the current one first. One that was rotated out signs too, before `until`. */
  signingSecrets: readonly { sealed: string; until?: Instant }[];
  /** Topic names; one that ends in `*` allows every topic that starts so. Morrow's own are never allowed. */
  kafkaTopics: readonly string[];
  /** Addresses, `@domain` for all of a domain, or `*` for any. */
  mailSenders: readonly string[];
  secrets: ReadonlyMap<string, SealedSecret>;
}

export function useOf({ kind, hosts }: SealedSecret): SecretUse {
  if (kind !== 'value') return 'login';
  return hosts.length > 0 ? 'value' : 'verify';
}

/** Whether a secret may be sent to a URL's `hostname`. */
export function allowsHost({ hosts }: Pick<SealedSecret, 'hosts'>, hostname: string): boolean {
  const host = hostname.toLowerCase().replace(/^\[|\]$|\.$/g, '');
  return hosts.some((allowed) => (allowed.startsWith('*.') ? host.endsWith(allowed.slice(1)) : host === allowed));
}
