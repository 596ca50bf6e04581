import { Command } from 'commander';
import { useUtc } from '../host-zone.js';

export const simulateCommand = new Command('simulate')
  .description('Play scenarios on a virtual clock, with no server. Exits with 1 if a result differs from its "expect"')
  .argument('<scenarios...>', 'YAML or JSON scenarios; their workflows may be paths')
  .option('--timezone <zone>', "the zone of the timeline (default: the scenario's workspace's, else UTC)")
  .option('--json', 'print the actions and runs as JSON, one line for each scenario')
  .action(async (files: string[], options: { timezone?: string; json?: boolean }) => {
    useUtc();
    const { playFiles } = await import('../simulate/play-files.js');
    if (!(await playFiles(files, options))) process.exitCode = 1;
  });
