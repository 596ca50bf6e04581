import { closeSync, openSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { DatabaseRefusal } from '../errors.js';

/**
 * Takes the operating system's lock on the folder, and returns its release. The kernel grants it to one holder and
 * frees it however that holder ends, so the file itself means nothing and is never removed.
 */
export function lockFolder(folder: string): () => void {
  // Pinned: release 1.6.0 crashes Node 20 as it loads.
  const { tryLock } = createRequire(import.meta.url)('fs-native-extensions') as { tryLock: (fd: number) => boolean };
  const descriptor = openSync(join(folder, 'lock'), 'a', 0o600);
  if (tryLock(descriptor)) return () => closeSync(descriptor);
  closeSync(descriptor);
  throw new DatabaseRefusal(
    `Another Morrow process is using the data folder ${folder}. Stop it, or set MORROW_DATA to another folder.`,
  );
}
