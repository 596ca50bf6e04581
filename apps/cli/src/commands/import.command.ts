import { Command } from 'commander';
import { counted } from '../terminal/plain.js';
import { printJson, printLine } from '../terminal/print.js';

export const importCommand = new Command('import')
  .description('load an export into an empty database, whole or not at all')
  .argument('<file>', 'from morrow export; - is standard input')
  .option('--json', 'print JSON')
  .action(async (file: string, { json }: { json?: boolean }) => {
    const { importFile } = await import('../transfer/import-file.js');
    const rows = await importFile(file);
    const advice = 'Start Morrow with the same encryption key, and never the old one again: both would run the waits.';
    await (json ? printJson({ rows }) : printLine(`Imported ${counted(rows, 'row')}. ${advice}`));
  });
