import { createReadStream, existsSync, readFileSync } from 'node:fs';
import { Vault } from '@morrow/catalog';
import { type DatabaseSettings, keyFile, loadDatabaseSettings, readEnvironment } from '@morrow/service';
import type { Header } from './export.format.js';
import { openExport } from './export.reader.js';
import { importData, opensWith } from './importer.js';
import { openStopped } from './stopped-database.js';

/** Without the key no webhook could be signed, and the server would refuse to start. */
function demandKey(header: Header, { databaseUrl, dataFolder }: DatabaseSettings): Vault {
  const file = keyFile(dataFolder, 'encryption-key');
  const kept = !databaseUrl && existsSync(file) ? readFileSync(file, 'utf8').trim() : undefined;
  const key = readEnvironment(process.env).MORROW_ENCRYPTION_KEY ?? kept;
  const vault = key && new Vault(key);
  if (vault && opensWith(header, vault)) return vault;
  throw new Error(
    "The secrets in this export need their old encryption key. Set MORROW_ENCRYPTION_KEY to the old server's, " +
      `which an embedded one keeps in the file encryption-key of its data folder${databaseUrl ? '' : `, or copy that file to ${file}`}.`,
  );
}

export async function importFile(file: string): Promise<number> {
  const settings = loadDatabaseSettings(process.env);
  try {
    const source = await openExport(file === '-' ? process.stdin : createReadStream(file));
    const vault = demandKey(source.header, settings);
    const database = await openStopped(settings, 'Stop it first.');
    return await importData(database, source, vault).finally(() => database.close());
  } catch (cause) {
    throw new Error(`${file} was not imported. ${(cause as Error).message}`, { cause });
  }
}
