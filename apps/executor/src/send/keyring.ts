import { createHmac, createSecretKey, type KeyObject } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import {
  allowsHost,
  Catalog,
  SIGNING_SECRET,
  useOf,
  type BasicLogin,
  type Delivery,
  type SealedSecret,
  type SecretKind,
} from '@morrow/catalog';
import { basicAuthorization, Masker, type ClientCredentials } from '@morrow/contracts';
import type { Instant } from '@morrow/time';
import { misuseOf, type SendingUse } from '@morrow/workflow';
import type { Connections } from './connections.js';
import { Refused } from './failure.js';
import { OAuthLogin } from './oauth.login.js';
import { SentTokens, type Tokens } from './sent-tokens.js';

const MOST_MASKERS = 256;
/** A shorter secret is masked only in the answer to a request that carried it, or it would riddle all the others. */
const SHORTEST_ALWAYS_MASKED = 8;
/** A shorter password, such as `X`, only fills the place beside an API key that is sent as the username. */
const SHORTEST_PASSWORD = 4;

const isAlwaysMasked = ({ length }: string): boolean => length >= SHORTEST_ALWAYS_MASKED;

interface OpenSecret {
  text: string;
  /** What must not be seen of it, besides its tokens. */
  hidden: string[];
}

/** The `text` of a `basic` secret is its Authorization header. */
function openSecret(kind: SecretKind, text: string): OpenSecret {
  if (kind === 'value') return { text, hidden: [text] };
  if (kind === 'oauth2') return { text, hidden: [(JSON.parse(text) as ClientCredentials).clientSecret] };
  const { username, password } = JSON.parse(text) as BasicLogin;
  const header = basicAuthorization(username, password);
  const isKey = password.length < SHORTEST_PASSWORD && isAlwaysMasked(username);
  return { text: header, hidden: [header, isKey ? username : password] };
}

function checkHost(name: string, secret: SealedSecret, hostname: string, shownAs = hostname): void {
  if (allowsHost(secret, hostname)) return;
  throw new Refused('secret_host', `The secret ${name} may be sent to ${secret.hosts.join(', ')}, not ${shownAs}.`);
}

/** One workspace's secrets at one revision, decrypted as they are needed. */
export class WorkspaceKeys {
  readonly sentTokens: SentTokens;
  /** By the sealed secret, which is another each time that it is saved. */
  private readonly logins = new Map<string, OAuthLogin>();
  private readonly opened = new Map<string, OpenSecret>();
  private readonly maskers = new Map<string, { masker: Masker; tokens?: Tokens }>();
  private signingKeys?: { key: KeyObject; until: Instant }[];

  /** Tokens outlast a revision that leaves their secret as it was. */
  constructor(
    private readonly delivery: Delivery,
    private readonly decrypt: (name: string, sealed: string) => string,
    previous?: WorkspaceKeys,
  ) {
    this.sentTokens = previous?.sentTokens ?? new SentTokens();
    for (const { sealed } of delivery.secrets.values()) {
      const login = previous?.logins.get(sealed);
      if (login) this.logins.set(sealed, login);
    }
  }

  get hasSecrets(): boolean {
    return this.delivery.secrets.size > 0;
  }

  /** The Standard Webhooks `webhook-signature`, by every signing secret that is in force. */
  sign(id: string, timestamp: string, body: Buffer | undefined, now: Instant): string {
    this.signingKeys ??= this.delivery.signingSecrets.map(({ sealed, until = Infinity }) => ({
      key: createSecretKey(this.decrypt(SIGNING_SECRET, sealed).replace(/^whsec_/, ''), 'base64'),
      until,
    }));
    const signatures: string[] = [];
    for (const { key, until } of this.signingKeys) {
      if (now >= until) continue;
      const hmac = createHmac('sha256', key).update(`${id}.${timestamp}.`);
      signatures.push(`v1,${(body ? hmac.update(body) : hmac).digest('base64')}`);
    }
    return signatures.join(' ');
  }

  /** The secret as a URL, provided that it is bound to that URL's host. */
  url(name: string): URL {
    const secret = this.storedAs('value', name);
    const url = URL.parse(this.open(name).text);
    if (!url) throw new Refused('bad_request', `The secret ${name} is not a URL.`);
    checkHost(name, secret, url.hostname, 'the host in its own URL');
    return url;
  }

  valueFor(name: string, hostname: string): string {
    checkHost(name, this.storedAs('value', name), hostname);
    return this.open(name).text;
  }

  /** The Authorization header of a `basic` secret, or what gets the tokens of an `oauth2` one. */
  loginFor(name: string, hostname: string, connections: Connections): string | OAuthLogin {
    const secret = this.storedAs('login', name);
    checkHost(name, secret, hostname);
    const { text } = this.open(name);
    if (secret.kind === 'basic') return text;
    const login =
      this.logins.get(secret.sealed) ?? new OAuthLogin(name, JSON.parse(text) as ClientCredentials, connections);
    this.logins.set(secret.sealed, login);
    return login;
  }

  /** For the secrets that a request carried, and for those that an earlier one may have left at the same host. */
  masker(hostname: string, carried: readonly string[]): Masker {
    const short = carried.flatMap((name) => this.open(name).hidden).filter((value) => !isAlwaysMasked(value));
    const id = [hostname, ...short].join('\n');
    const tokens = this.sentTokens.at(hostname);
    const known = this.maskers.get(id);
    if (known && known.tokens === tokens) return known.masker;
    const bound = [...this.delivery.secrets].filter(([, secret]) => allowsHost(secret, hostname));
    const long = bound.flatMap(([name]) => this.open(name).hidden).filter(isAlwaysMasked);
    const masker = new Masker([...short, ...long, ...(tokens?.keys() ?? [])]);
    if (this.maskers.size >= MOST_MASKERS) this.maskers.clear();
    this.maskers.set(id, { masker, tokens });
    return masker;
  }

  /** It may have been replaced by one of another kind since the workflow was published. */
  private storedAs(use: SendingUse, name: string): SealedSecret {
    const secret = this.stored(name);
    const misuse = misuseOf(name, useOf(secret), use);
    if (misuse) throw new Refused(misuse.code, misuse.message);
    return secret;
  }

  private stored(name: string): SealedSecret {
    const secret = this.delivery.secrets.get(name);
    if (!secret) throw new Refused('unknown_secret', `The workspace has no secret named ${name}.`);
    return secret;
  }

  private open(name: string): OpenSecret {
    const known = this.opened.get(name);
    if (known) return known;
    const { kind, sealed } = this.stored(name);
    // Neither a URL nor a header keeps the line break with which a pasted secret often ends.
    const secret = openSecret(kind, this.decrypt(name, sealed).trim());
    this.opened.set(name, secret);
    return secret;
  }
}

/** The one place where the executor decrypts secrets. */
@Injectable()
export class Keyring {
  private readonly opened = new WeakMap<Delivery, WorkspaceKeys>();
  private readonly latest = new Map<string, WorkspaceKeys>();

  constructor(private readonly catalog: Catalog) {}

  of(delivery: Delivery): WorkspaceKeys {
    const known = this.opened.get(delivery);
    if (known) return known;
    const { workspace } = delivery;
    const decrypt = (name: string, sealed: string): string => this.catalog.vault.decrypt(workspace, name, sealed);
    const keys = new WorkspaceKeys(delivery, decrypt, this.latest.get(workspace));
    this.opened.set(delivery, keys);
    this.latest.set(workspace, keys);
    return keys;
  }
}
