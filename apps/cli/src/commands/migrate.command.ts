import { Command } from 'commander';

export const migrateCommand = new Command('migrate')
  .description("bring the database's tables up to date, as serve also does when it starts")
  .action(async () => {
    const { loadDatabaseSettings, openDatabase } = await import('@morrow/service');
    const database = await openDatabase(loadDatabaseSettings(process.env));
    await database.close();
    console.log('The database is up to date.');
  });
