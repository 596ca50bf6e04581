import { Command } from 'commander';
import { checkCommand } from './commands/check.command.js';
import { migrateCommand } from './commands/migrate.command.js';
import { nextCommand } from './commands/next.command.js';
import { openapiCommand } from './commands/openapi.command.js';
import { schemaCommand } from './commands/schema.command.js';
import { serveCommand } from './commands/serve.command.js';
import { whenCommand } from './commands/when.command.js';
import { VERSION } from './version.js';

/** A command imports what it needs when it runs, so that none pays for loading the others. */
export const program = new Command('morrow')
  .description('Runs automation actions later, exactly when they are due.')
  .version(VERSION)
  .addCommand(serveCommand)
  .addCommand(whenCommand)
  .addCommand(nextCommand)
  .addCommand(checkCommand)
  .addCommand(schemaCommand)
  .addCommand(migrateCommand)
  .addCommand(openapiCommand);
