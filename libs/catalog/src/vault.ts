import { createCipheriv, createDecipheriv, randomBytes, scryptSync } from 'node:crypto';
import type { Instant } from '@morrow/time';
import type { Delivery } from './delivery.js';

const CIPHER = 'aes-256-gcm';
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/** The name under which a workspace's signing secrets are sealed. No user's secret can have it. */
export const SIGNING_SECRET = '$signing';

export const newSigningSecret = (): string => `whsec_${randomBytes(32).toString('base64')}`;

const placeOf = (workspace: string, name: string): Buffer => Buffer.from(`${workspace}/${name}`);

/** Encrypts secrets. A sealed value opens only under the workspace and name that it was sealed for. */
export class Vault {
  readonly #key: Buffer;

  constructor(encryptionKey: string) {
    // The setting may be a phrase that a person made up, so it is stretched.
    this.#key = scryptSync(encryptionKey, 'morrow secrets', 32);
  }

  seal(workspace: string, name: string, value: string): string {
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv(CIPHER, this.#key, nonce).setAAD(placeOf(workspace, name));
    return Buffer.concat([nonce, cipher.update(value, 'utf8'), cipher.final(), cipher.getAuthTag()]).toString('base64');
  }

  /** @throws when the key, workspace or name differs from that of `seal`. */
  decrypt(workspace: string, name: string, sealed: string): string {
    const bytes = Buffer.from(sealed, 'base64');
    const decipher = createDecipheriv(CIPHER, this.#key, bytes.subarray(0, NONCE_BYTES), { authTagLength: TAG_BYTES });
    decipher.setAAD(placeOf(workspace, name)).setAuthTag(bytes.subarray(-TAG_BYTES));
    return Buffer.concat([decipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()]).toString();
  }

  /** The `whsec_` secrets that sign a webhook sent at `now`, the current one first. */
  signingSecrets(delivery: Delivery, now: Instant): string[] {
    return delivery.signingSecrets
      .filter(({ until }) => until === undefined || now < until)
      .map(({ sealed }) => this.decrypt(delivery.workspace, SIGNING_SECRET, sealed));
  }
}
