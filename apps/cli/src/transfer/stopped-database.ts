import { type Database, DatabaseRefusal } from '@morrow/database';
import { type DatabaseSettings, openDatabase } from '@morrow/service';

/** Opens the database only if no Morrow is serving from it, and keeps any from starting meanwhile. */
export async function openStopped(settings: DatabaseSettings, advice: string): Promise<Database> {
  try {
    return await openDatabase(settings, { claim: 'sole' });
  } catch (cause) {
    if (!(
      cause instanceof DatabaseRefusal && cause.message.startsWith('Another Morrow process is using this database')
    ))
      throw cause;
    throw new Error(`Morrow is running on this database. ${advice}`, { cause });
  }
}
