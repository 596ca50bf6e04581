import type { Repaired, RunsMove, RunsResume } from '@morrow/client';
import { Command, InvalidArgumentError } from 'commander';
import { connect } from '../remote/connect.js';
import { counted, plain } from '../terminal/plain.js';
import { printJson, printLine } from '../terminal/print.js';

const REFUSALS_SHOWN = 20;

interface Printing {
  json?: boolean;
}

function version(text: string): number {
  if (!/^v?[1-9]\d*$/i.test(text)) throw new InvalidArgumentError('Give the number of a version.');
  return Number(text.replace(/^v/i, ''));
}

const withReport = (command: Command): Command =>
  command
    .option('--dry-run', 'only say what would happen')
    .option('--as-of <instant>', 'only the runs that there were then, as --dry-run prints it')
    .option('--json', 'print JSON');

/** It fails if any run was refused, so that a script does not take a part for the whole. */
async function report(
  repaired: Repaired,
  verb: string,
  { json, dryRun }: Printing & { dryRun?: boolean },
): Promise<void> {
  const { count, examples, refused, asOf } = repaired;
  if (refused.length > 0) process.exitCode = 1;
  if (json) return printJson(repaired);
  await printLine(`${counted(count, 'run')} ${dryRun ? 'would be ' : ''}${verb}.`);
  for (const { run, subject, version, changes } of dryRun ? examples : []) {
    await printLine(plain(`  ${run} on version ${version}${subject === undefined ? '' : `, about ${subject}`}`));
    for (const change of changes) await printLine(plain(`    ${change}`));
  }
  if (dryRun && asOf) await printLine(`To reach no others, add --as-of ${asOf}`);
  if (refused.length > 0) console.error(`${counted(refused.length, 'run')} cannot be ${verb}:`);
  for (const { run, code, message } of refused.slice(0, REFUSALS_SHOWN))
    console.error(plain(`  ${run}: ${message} (${code})`));
  if (refused.length > REFUSALS_SHOWN) console.error('  --json lists them all.');
}

export const moveCommand = withReport(
  new Command('move')
    .description("move a workflow's unfinished runs to another version")
    .argument('<workflow>')
    .option('--to <version>', 'by default the newest', version)
    .option('--from <version>', 'only the runs on this version', version)
    .option('--subject <id>', 'only about this subject')
    .option('--run <id>', 'only this run')
    .option('--retime', 'work each wait out again by its new timing'),
).action(async (workflow: string, { json, ...move }: RunsMove & Printing) =>
  report(await connect().moveRuns(workflow, move), 'moved', { json, ...move }),
);

export const resumeCommand = withReport(
  new Command('resume')
    .description('take runs that ended with errors up again at their failed steps')
    .argument('[id]', 'the run; without it, all that the filter finds')
    .option('--workflow <name>', 'only runs of this workflow')
    .option('--subject <id>', 'only about this subject')
    .option('--event <id>', 'only those that this event started')
    .option('--from <instant>', 'only those started at this RFC 3339 instant or later')
    .option('--before <instant>', 'only those started before it')
    .option('--all', 'with no filter: every such run of the workspace')
    .option('--to <version>', 'also move to this version, or "newest", and render the requests anew', (text) =>
      text === 'newest' ? text : version(text),
    ),
).action(async (id: string | undefined, { json, to, dryRun, ...filter }: RunsResume & Printing) => {
  if (Object.keys(filter).length > 0 === (id !== undefined))
    throw new Error('Give either the id of a run, or a filter such as --workflow, or --all.');
  const morrow = connect();
  const repaired = await (id === undefined
    ? morrow.resumeAll({ ...filter, to, dryRun })
    : morrow.resume(id, { to, dryRun }));
  await report(repaired, 'resumed', { json, dryRun });
});
