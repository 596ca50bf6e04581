import { Command } from 'commander';
import { auditCommand } from './commands/audit.command.js';
import { backtestCommand } from './commands/backtest.command.js';
import { checkCommand } from './commands/check.command.js';
import { doctorCommand } from './commands/doctor.command.js';
import { eraseCommand } from './commands/erase.command.js';
import { eventsCommand } from './commands/events.command.js';
import { exportCommand } from './commands/export.command.js';
import { importCommand } from './commands/import.command.js';
import { keysCommand } from './commands/keys.command.js';
import { migrateCommand } from './commands/migrate.command.js';
import { nextCommand } from './commands/next.command.js';
import { openapiCommand } from './commands/openapi.command.js';
import { pauseCommand, pausesCommand, unpauseCommand } from './commands/pauses.command.js';
import { publishCommand } from './commands/publish.command.js';
import { queuesCommand } from './commands/queues.command.js';
import { moveCommand, resumeCommand } from './commands/repair.commands.js';
import { rotateKeyCommand } from './commands/rotate-key.command.js';
import { runsCommand } from './commands/runs.command.js';
import { schemaCommand } from './commands/schema.command.js';
import { sendCommand } from './commands/send.command.js';
import { serveCommand } from './commands/serve.command.js';
import { simulateCommand } from './commands/simulate.command.js';
import { sourcesCommand } from './commands/sources.command.js';
import { cancelCommand, rescheduleCommand, runNowCommand } from './commands/wait-operations.command.js';
import { waitsCommand } from './commands/waits.command.js';
import { whenCommand } from './commands/when.command.js';
import { VERSION } from './version.js';

const asksVersion = process.argv.some((word) => word === '--version' || word === '-V');

/** A command imports what it needs when it runs, so that none pays for loading the others. */
export const program = new Command('morrow')
  .description('Runs automation actions later, exactly when they are due.')
  .version(asksVersion ? `${VERSION} (zone rules ${(await import('@morrow/time')).ZONE_RULES_VERSION})` : VERSION)
  .addCommand(serveCommand)
  .addCommand(doctorCommand)
  .addCommand(whenCommand)
  .addCommand(nextCommand)
  .addCommand(checkCommand)
  .addCommand(simulateCommand)
  .addCommand(backtestCommand)
  .addCommand(publishCommand)
  .addCommand(sendCommand)
  .addCommand(eventsCommand)
  .addCommand(runsCommand)
  .addCommand(waitsCommand)
  .addCommand(cancelCommand)
  .addCommand(runNowCommand)
  .addCommand(rescheduleCommand)
  .addCommand(queuesCommand)
  .addCommand(moveCommand)
  .addCommand(resumeCommand)
  .addCommand(eraseCommand)
  .addCommand(pauseCommand)
  .addCommand(pausesCommand)
  .addCommand(unpauseCommand)
  .addCommand(keysCommand)
  .addCommand(auditCommand)
  .addCommand(rotateKeyCommand)
  .addCommand(sourcesCommand)
  .addCommand(exportCommand)
  .addCommand(importCommand)
  .addCommand(schemaCommand)
  .addCommand(migrateCommand)
  .addCommand(openapiCommand);
