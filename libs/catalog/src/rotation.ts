import { DEFAULT_WORKSPACE } from '@morrow/contracts';
import type { Database, Queryable, Tx } from '@morrow/database';
import type { Audit } from './audit.js';
import { takeNextRevision } from './catalog.store.js';
import { SHORTEST_KEY } from './encryption-keys.js';
import { lacksKey, SIGNING_SECRET, type EncryptionKey, type Vault } from './vault.js';

// A new secret is sealed with the key that its workspace has already, not with the newest. So a process that has not been
// given the new key yet can open everything, until a rotation, which first makes sure that there is no such process.

/** A process that starts beside a rotation either is seen by it, or sees what it has written. */
const LOCK = `hashtext('morrow'), hashtext('rotation')`;

const SIGNING_SECRETS = `
  select name, signing_secret as current, previous_signing_secret as previous from catalog.workspaces`;

interface SigningSecrets {
  name: string;
  current: string;
  previous: string | null;
}

export interface Rotation {
  /** Secrets, signing secrets among them. */
  encrypted: number;
  /** Workspaces that still need an older key. */
  remaining: number;
  hasOlderKeys: boolean;
}

export class RotationRefused extends Error {}

/** The key with which to seal a secret of the workspace. Undefined if there is no such workspace. */
export async function keyInUse(tx: Tx, vault: Vault, workspace: string): Promise<EncryptionKey | undefined> {
  const [row] = await tx.query<SigningSecrets>(`${SIGNING_SECRETS} where name = $1`, [workspace]);
  const key = row && vault.keyOf(workspace, row.current);
  if (row && !key) throw lacksKey(workspace);
  return key;
}

/** Throws unless the vault opens every secret. Answers the workspaces that need an older key than its newest. */
export async function demandKeys(tx: Tx, vault: Vault): Promise<string[]> {
  await tx.query(`select pg_advisory_xact_lock_shared(${LOCK})`);
  // New workspaces take the key of the first, so a rotation begins with that.
  const rows = await tx.query<SigningSecrets>(`${SIGNING_SECRETS} order by name <> $1, name`, [DEFAULT_WORKSPACE]);
  return rows.flatMap(({ name, current }) => {
    const key = vault.keyOf(name, current);
    if (key === vault.newest) return [];
    if (key && !vault.isDoubtful) return [name];
    throw new Error(
      key
        ? `MORROW_ENCRYPTION_KEY: the first key of the list must have ${SHORTEST_KEY} characters or more.`
        : `${lacksKey(name).message} Put it back: give NEW,OLD until morrow rotate-key says that the old key can go.`,
    );
  });
}

async function encryptAgain(tx: Queryable, vault: Vault, workspace: string, revision: number): Promise<number> {
  const [signing] = await tx.query<SigningSecrets>(`${SIGNING_SECRETS} where name = $1`, [workspace]);
  if (!signing || vault.keyOf(workspace, signing.current) === vault.newest) return 0;
  const again = (name: string, sealed: string): string =>
    vault.newest.seal(workspace, name, vault.decrypt(workspace, name, sealed));
  const secrets = await tx.query<{ name: string; sealed: string }>(
    'select name, sealed from catalog.secrets where workspace = $1',
    [workspace],
  );
  await tx.query(
    `update catalog.secrets s set sealed = given.sealed from unnest($2::text[], $3::text[]) given (name, sealed)
     where workspace = $1 and s.name = given.name`,
    [workspace, secrets.map(({ name }) => name), secrets.map(({ name, sealed }) => again(name, sealed))],
  );
  const [current, previous] = [signing.current, signing.previous].map(
    (sealed) => sealed && again(SIGNING_SECRET, sealed),
  );
  await tx.query(
    'update catalog.workspaces set signing_secret = $2, previous_signing_secret = $3, revision = $4 where name = $1',
    [workspace, current, previous, revision],
  );
  return secrets.length + (previous ? 2 : 1);
}

async function demandAgreement(database: Database, tx: Tx, vault: Vault): Promise<void> {
  const others = await database.processesWithout(tx, vault.newest.fingerprint);
  if (others.length === 0) return;
  throw new RotationRefused(
    `Not every process of Morrow has the same key first in MORROW_ENCRYPTION_KEY (${others.join('; ')}). ` +
      'Restart them all with NEW,OLD, and then try again.',
  );
}

/** Puts one workspace after another under the newest key, each in a transaction, until all are or the deadline passes. */
export async function rotateKey(
  database: Database,
  vault: Vault,
  audit: Audit,
  deadline?: AbortSignal,
): Promise<Rotation> {
  for (let encrypted = 0; ;) {
    const behind = await database.transaction(async (tx) => {
      await demandAgreement(database, tx, vault);
      return demandKeys(tx, vault);
    });
    if (behind.length === 0 || (encrypted > 0 && deadline?.aborted))
      return { encrypted, remaining: behind.length, hasOlderKeys: vault.hasOlder };
    for (const workspace of behind) {
      encrypted += await database.transaction(async (tx) => {
        const revision = await takeNextRevision(tx);
        await tx.query(`select pg_advisory_xact_lock(${LOCK})`);
        await demandAgreement(database, tx, vault);
        const count = await encryptAgain(tx, vault, workspace, revision);
        await audit.record(tx, { count });
        return count;
      });
      if (deadline?.aborted) break;
    }
  }
}
