import { randomBytes } from 'node:crypto';
import { existsSync, linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export type KeyName = 'api-key' | 'encryption-key';

export const keyFile = (dataFolder: string, name: KeyName): string => join(dataFolder, name);

/** The key in the data folder, made if there is none yet. */
export function keptKey(dataFolder: string, name: KeyName): string {
  const file = keyFile(dataFolder, name);
  if (!existsSync(file)) create(dataFolder, file);
  const key = readFileSync(file, 'utf8').trim();
  if (!key) throw new Error(`${file} is empty. Restore it, or delete it to have a new key made.`);
  return key;
}

/** A link is atomic and replaces nothing, so neither a crash nor a second process can spoil a key that is in use. */
function create(dataFolder: string, file: string): void {
  const draft = `${file}.${process.pid}`;
  mkdirSync(dataFolder, { recursive: true, mode: 0o700 });
  writeFileSync(draft, `${randomBytes(24).toString('hex')}\n`, { mode: 0o600, flush: true });
  try {
    linkSync(draft, file);
  } catch (error) {
    if (!existsSync(file)) throw error;
  } finally {
    rmSync(draft);
  }
}
