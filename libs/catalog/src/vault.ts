import { createCipheriv, createDecipheriv, createHmac, randomBytes, scryptSync } from 'node:crypto';
import { hasSeparator, keysIn } from './encryption-keys.js';

const CIPHER = 'aes-256-gcm';
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/** The name under which a workspace's signing secrets are sealed. No user's secret can have it. */
export const SIGNING_SECRET = '$signing';

export const newSigningSecret = (): string => `whsec_${randomBytes(32).toString('base64')}`;

const placeOf = (workspace: string, name: string): Buffer => Buffer.from(`${workspace}/${name}`);

/** One encryption key. A sealed value opens only under the workspace and name that it was sealed for. */
export class EncryptionKey {
  readonly #text: string;
  #stretched?: Buffer;

  constructor(text: string) {
    this.#text = text;
  }

  /** The setting may be a phrase that a person made up, so it is stretched. */
  get #bytes(): Buffer {
    return (this.#stretched ??= scryptSync(this.#text, 'morrow secrets', 32));
  }

  /** Tells keys apart, and says no more of one than a sealed value does. */
  get fingerprint(): number {
    return createHmac('sha256', this.#bytes).update('fingerprint').digest().readUInt32BE() >>> 1;
  }

  seal(workspace: string, name: string, value: string): string {
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv(CIPHER, this.#bytes, nonce).setAAD(placeOf(workspace, name));
    return Buffer.concat([nonce, cipher.update(value, 'utf8'), cipher.final(), cipher.getAuthTag()]).toString('base64');
  }

  /** Undefined when the key, workspace or name differs from that of `seal`. */
  open(workspace: string, name: string, sealed: string): string | undefined {
    const bytes = Buffer.from(sealed, 'base64');
    try {
      const decipher = createDecipheriv(CIPHER, this.#bytes, bytes.subarray(0, NONCE_BYTES), {
        authTagLength: TAG_BYTES,
      });
      decipher.setAAD(placeOf(workspace, name)).setAuthTag(bytes.subarray(-TAG_BYTES));
      return Buffer.concat([decipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()]).toString();
    } catch {
      return undefined;
    }
  }
}

export function lacksKey(workspace: string): Error {
  return new Error(
    `MORROW_ENCRYPTION_KEY lacks the key with which the secrets of the workspace "${workspace}" are encrypted.`,
  );
}

/** The keys of `MORROW_ENCRYPTION_KEY`. */
export class Vault {
  readonly newest: EncryptionKey;
  readonly hasOlder: boolean;
  /** It looks like a list, but begins with what is too short for a key. So it is either one key, or a mistake. */
  readonly isDoubtful: boolean;
  readonly #keys: EncryptionKey[];

  constructor(setting: string) {
    const [newest = setting, ...older] = keysIn(setting);
    this.newest = new EncryptionKey(newest);
    this.isDoubtful = hasSeparator(newest);
    this.hasOlder = older.length > 0 && !this.isDoubtful;
    this.#keys = [this.newest, ...older.map((text) => new EncryptionKey(text))];
  }

  /** All of a workspace's secrets are under one key, so its signing secret tells which. */
  keyOf(workspace: string, signingSecret: string): EncryptionKey | undefined {
    return this.#keys.find((key) => key.open(workspace, SIGNING_SECRET, signingSecret) !== undefined);
  }

  /** @throws when no key opens it under this workspace and name. */
  decrypt(workspace: string, name: string, sealed: string): string {
    for (const key of this.#keys) {
      const value = key.open(workspace, name, sealed);
      if (value !== undefined) return value;
    }
    throw lacksKey(workspace);
  }
}
