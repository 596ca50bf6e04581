import type { Rotation } from '@morrow/catalog';
import { Command } from 'commander';
import { connect } from '../remote/connect.js';
import { counted } from '../terminal/plain.js';
import { printJson, printLine } from '../terminal/print.js';

async function throughServer(): Promise<Rotation> {
  const morrow = connect();
  for (let encrypted = 0; ;) {
    const page = await morrow.request('POST /v1/workspaces/rotate-key');
    encrypted += page.encrypted;
    if (page.remaining === 0) return { ...page, encrypted };
  }
}

async function inDatabase(): Promise<Rotation> {
  const { Audit, ROOT, rotateKey, Vault } = await import('@morrow/catalog');
  const { loadSettings, openDatabase } = await import('@morrow/service');
  const settings = loadSettings(process.env);
  const database = await openDatabase(settings, {});
  const audit = new Audit(ROOT, 'encryption-key.rotate');
  return rotateKey(database, new Vault(settings.encryptionKey), audit).finally(() => database.close());
}

export const rotateKeyCommand = new Command('rotate-key')
  .description('encrypt every secret again, with the first key of MORROW_ENCRYPTION_KEY, while Morrow runs')
  .option('--json', 'print JSON')
  .action(async ({ json }: { json?: boolean }) => {
    // A server's own settings name its database, and its port may not be that of ingest.
    const { DATABASE_URL, MORROW_URL } = process.env;
    const done = await (DATABASE_URL?.trim() && !MORROW_URL?.trim() ? inDatabase() : throughServer());
    if (json) return printJson(done);
    await printLine(
      done.hasOlderKeys
        ? `Encrypted ${counted(done.encrypted, 'secret')} again. All are under the first key now, so the old key can go. Earlier backups and exports still need it.`
        : 'Morrow has only one key, and every secret needs it. To change it, restart Morrow with MORROW_ENCRYPTION_KEY=NEW,OLD first.',
    );
  });
