import { ProblemError } from '@morrow/client';
import { Command } from 'commander';
import { problemLine } from '../problem-line.js';
import { connect } from '../remote/connect.js';
import { printJson, printLine } from '../terminal/print.js';
import { readText, unreadable } from '../text-file.js';

async function backtest(file: string, { since, json }: { since: string; json?: boolean }): Promise<void> {
  const body = await readText(file).catch((error: unknown) => {
    throw new Error(problemLine(file, unreadable(error)));
  });
  const result = await connect()
    .request('POST /v1/backtests', { query: { since }, body })
    .catch((error: unknown) => {
      // The file's faults have a line, unlike those of the period.
      if (!(error instanceof ProblemError) || error.errors[0]?.line === undefined) throw error;
      for (const problem of error.errors) console.error(problemLine(file, problem));
      throw new Error('Nothing was played.');
    });
  if (json) return printJson(result);
  const { reportOf } = await import('../backtest/report.view.js');
  for (const line of reportOf(result, file)) await printLine(line);
}

export const backtestCommand = new Command('backtest')
  .description('play recorded events through a workflow file and the published version, and print the difference')
  .argument('<file>', 'a YAML or JSON workflow')
  .option('--since <when>', 'a duration back from now, or a date', '7 days')
  .option('--json', 'print JSON')
  .action(backtest);
