import { hashKey, KeyEntity, newKey, touchWorkspace, type Change, type KeyRow } from '@morrow/catalog';
import { newId } from '@morrow/contracts';
import { demandRoom } from '../capacity.js';

const PREFIX_LENGTH = 9;

/** The answer is the only place where the key itself ever is. */
export async function addKey(
  change: Change,
  given: Pick<KeyRow, 'workspace' | 'name' | 'role'>,
): Promise<{ row: KeyRow; key: string }> {
  const { tx, now } = change;
  demandRoom('keys', await tx.manager.countBy(KeyEntity, { workspace: given.workspace }));
  const key = newKey();
  const row = { ...given, id: newId(now), hash: hashKey(key), prefix: key.slice(0, PREFIX_LENGTH), createdAt: now };
  await tx.manager.insert(KeyEntity, row);
  await touchWorkspace(change, given.workspace);
  return { row, key };
}
