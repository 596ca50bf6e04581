import { Command } from 'commander';
import { counted } from '../terminal/plain.js';
import { printJson } from '../terminal/print.js';

export const exportCommand = new Command('export')
  .description('write all the data of a stopped Morrow to one file, waiting runs included')
  .argument('<file>', 'a new file, such as morrow.jsonl.gz; - is standard output')
  .option('--live', 'on a Postgres server: let Morrow keep running, and leave out whatever is in Kafka')
  .option('--json', 'print JSON')
  .action(async (file: string, { live = false, json }: { live?: boolean; json?: boolean }) => {
    if (json && file === '-') throw new Error('--json and the export cannot share standard output.');
    const { exportFile } = await import('../transfer/export-file.js');
    const rows = await exportFile(file, live);
    if (json) return printJson({ rows });
    console.error(`Exported ${counted(rows, 'row')}. The encryption key is not among them, and the import needs it.`);
  });
