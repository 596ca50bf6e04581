import type { WaitSelection } from '@morrow/client';
import type { Command } from 'commander';

export type WaitFilter = Omit<WaitSelection, 'all'>;

export const withWaitFilter = (command: Command): Command =>
  command
    .option('--workflow <name>', 'only waits of this workflow')
    .option('--step <id>', 'only at this step')
    .option('--subject <id>', 'only about this subject')
    .option('--run <id>', 'only of this run')
    .option('--pause <id>', 'only what this pause holds')
    .option('--due-before <instant>', 'only those due before this RFC 3339 instant')
    .option('--due-after <instant>', 'only those due after it');
