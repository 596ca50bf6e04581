import type { NewPause, Pause, PausePreview } from '@morrow/client';
import { Command, InvalidArgumentError, Option } from 'commander';
import { connect } from '../remote/connect.js';
import { counted, plain } from '../terminal/plain.js';
import { printJson, printLine, printList, type Columns } from '../terminal/print.js';

interface Output {
  json?: boolean;
}

function scopeOf({ workflow, step, endpoint }: Pause | PausePreview): string {
  if (workflow === undefined) return endpoint === undefined ? 'everything' : `endpoint ${endpoint}`;
  return step === undefined ? `workflow ${workflow}` : `step ${step} of ${workflow}`;
}

const rateOption = (): Option =>
  new Option('--per-second <rate>', 'let what it held go at this rate').argParser((text) => {
    if (!(Number(text) > 0)) throw new InvalidArgumentError('Expected a number above 0.');
    return Number(text);
  });

async function printPreview(summary: string, { examples }: PausePreview): Promise<void> {
  await printLine(plain(summary));
  for (const { id, dueAt, workflow, subject } of examples)
    await printLine(plain(`  ${id}  ${dueAt}  ${workflow}  ${subject ?? ''}`.trimEnd()));
}

const columns: Columns<Pause> = {
  ID: (pause) => pause.id,
  STATUS: ({ status, perSecond }) => (status === 'releasing' && perSecond ? `${status} at ${perSecond}/s` : status),
  SCOPE: scopeOf,
  HELD: (pause) => String(pause.held),
  SINCE: (pause) => pause.createdAt,
  UNTIL: (pause) => pause.until,
  REASON: (pause) => pause.reason,
};

export const pausesCommand = new Command('pauses')
  .description('list pauses, with how much each holds')
  .option('--json', 'print JSON')
  .action(({ json }: Output) => printList(connect().items('GET /v1/pauses'), { what: 'pauses', columns, json }));

export const pauseCommand = new Command('pause')
  .description("hold actions until further notice, and print the pause's id")
  .option('--workflow <name>', 'those of this workflow')
  .option('--step <id>', 'with --workflow: only this action, or those in this block or loop')
  .option('--endpoint <url>', "the calls to a URL's host and port, or to a host")
  .option('--all', 'every action of the workspace')
  .option('--until <time>', 'when it ends by itself, such as "tomorrow 9am" or "2 hours"')
  .addOption(rateOption())
  .option('--reason <text>', "shown in the list and in the runs' logs")
  .option('--dry-run', 'only show the waits that it may come to hold')
  .option('--json', 'print JSON')
  .action(async ({ json, ...body }: NewPause & Output) => {
    const answer = await connect().request('POST /v1/pauses', { body });
    if (json) return printJson(answer);
    const scope = scopeOf(answer) + (answer.until ? ` until ${answer.until}` : '');
    if ('dryRun' in answer)
      return printPreview(`Would pause ${scope}, ahead of up to ${counted(answer.count, 'wait')}.`, answer);
    console.error(plain(`Paused ${scope}.`));
    await printLine(answer.id);
  });

export const unpauseCommand = new Command('unpause')
  .description('end a pause, and let what it held go, oldest first')
  .argument('<id>', 'from morrow pauses')
  .addOption(rateOption())
  .option('--dry-run', 'only show what would go')
  .option('--json', 'print JSON')
  .action(async (id: string, { json, perSecond, dryRun }: Pick<NewPause, 'perSecond' | 'dryRun'> & Output) => {
    const query = { perSecond, dryRun: dryRun ? 'true' : undefined };
    const answer = await connect().request('DELETE /v1/pauses/{id}', { params: { id }, query });
    if (json) return printJson(answer);
    if ('dryRun' in answer) return printPreview(`Would let ${counted(answer.count, 'action')} go.`, answer);
    const rate = answer.perSecond ? `, at ${answer.perSecond} a second` : '';
    await printLine(
      plain(`Ended the pause of ${scopeOf(answer)}. Releasing ${counted(answer.held, 'action')}${rate}.`),
    );
  });
