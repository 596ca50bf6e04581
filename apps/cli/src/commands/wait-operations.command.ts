import type { NewTime, WaitEffect, WaitOperation, WaitSelection } from '@morrow/client';
import { Command } from 'commander';
import { connect } from '../remote/connect.js';
import { withWaitFilter } from '../remote/wait-filter.js';
import { counted, plain } from '../terminal/plain.js';
import { printJson, printLine } from '../terminal/print.js';

const IDS_AT_ONCE = 1000;

type Options = WaitSelection & Pick<NewTime, 'for' | 'until' | 'timezone'> & { json?: boolean; dryRun?: boolean };

const effectLine = ({ workflow, step, effect, at, count }: WaitEffect): string =>
  `  ${workflow}/${step}: ${effect}${at ? ` (${at})` : ''}, for ${counted(count, 'wait')}`;

/** `done` and `would` have `%` in the place of the waits. */
function operationCommand(name: 'cancel' | 'run-now' | 'reschedule', done: string, would: string): Command {
  async function operate(ids: string[], options: Options): Promise<void> {
    const { json, dryRun, for: length, until, timezone, ...filter } = options;
    if (Object.keys(filter).some((key) => key !== 'asOf') === ids.length > 0)
      throw new Error('Give either ids of waits, or a filter such as --workflow, or --all.');
    // An unset shell variable must not widen the filter.
    if (Object.values(filter).includes('')) throw new Error('A filter cannot be empty.');
    if (ids.length > IDS_AT_ONCE && dryRun) throw new Error(`A dry run takes ${IDS_AT_ONCE} ids at most.`);
    const operation: WaitOperation = name === 'reschedule' ? { reschedule: { for: length, until, timezone } } : name;
    const { waits } = connect();
    const next = (): WaitSelection => (ids.length > 0 ? { ids: ids.splice(0, IDS_AT_ONCE) } : filter);

    const preview = dryRun ? await waits.preview(operation, next()) : undefined;
    const total = preview ?? (await waits.operate(operation, next()));
    while (ids.length > 0) {
      const { count, refused } = await waits.operate(operation, next());
      total.count += count;
      total.refused.push(...refused);
    }
    const { count, refused } = total;
    for (const { wait, code, message } of refused) console.error(plain(`${wait}: ${message} (${code})`));
    if (refused.length > 0) process.exitCode = 1;
    if (json) return printJson(preview ?? { count, refused: refused.length > 0 ? refused : undefined });
    await printLine((preview ? would : done).replace('%', counted(count, 'wait')));
    if (!preview) return;
    if (preview.tried < count) await printLine(`Of the soonest ${preview.tried}:`);
    for (const effect of preview.effects) await printLine(effectLine(effect));
    await printLine(`To reach no wait that begins after this count, add --as-of ${preview.asOf}`);
  }

  return withWaitFilter(new Command(name))
    .argument('[ids...]', 'ids from morrow waits; without any, all the waits that the filter finds')
    .option('--all', 'with no filter: every wait of the workspace')
    .option('--dry-run', 'only count, and say which steps would start, wait or be dropped')
    .option('--as-of <instant>', 'only the waits that there were then, as --dry-run prints it')
    .option('--json', 'print JSON')
    .action(operate);
}

export const cancelCommand = operationCommand('cancel', 'Cancelled %.', 'Would cancel %.').description(
  'cancel waits, and what they hold',
);

export const runNowCommand = operationCommand('run-now', 'Ran % now.', 'Would run % now.').description(
  'end waits at once, and run what they hold',
);

export const rescheduleCommand = operationCommand('reschedule', 'Rescheduled %.', 'Would reschedule %.')
  .description('give waits a new time')
  .option('--for <duration>', 'counted from now, such as "2 days"')
  .option('--until <time>', 'such as "next friday 1pm"')
  .option('--timezone <zone>', "by default the workflow's");
