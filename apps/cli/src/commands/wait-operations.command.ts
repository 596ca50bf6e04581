import { ProblemError, type WaitOperated, type Waits, type WaitSelection } from '@morrow/client';
import { Command } from 'commander';
import { connect } from '../remote/connect.js';
import { withWaitFilter } from '../remote/wait-filter.js';
import { counted, plain } from '../terminal/plain.js';
import { printJson, printLine } from '../terminal/print.js';

interface Operation {
  one(waits: Waits, id: string): Promise<WaitOperated>;
  many(waits: Waits, selection: WaitSelection): Promise<number>;
  report(waits: string): string;
}

/** A wait that is refused does not hold up those named after it. */
async function operateEach(waits: Waits, operation: Operation, ids: string[]): Promise<number> {
  let count = 0;
  for (const id of new Set(ids)) {
    try {
      await operation.one(waits, id);
      count += 1;
    } catch (error) {
      if (!(error instanceof ProblemError)) throw error;
      console.error(plain(`${id}: ${error.message} (${error.code})`));
      process.exitCode = 1;
    }
  }
  return count;
}

function operationCommand(name: string, description: string, operation: Operation): Command {
  return withWaitFilter(new Command(name).description(description))
    .argument('[ids...]', 'ids from morrow waits; without any, all the waits that the filter finds')
    .option('--all', 'with no filter: every wait of the workspace')
    .option('--json', 'print JSON')
    .action(async (ids: string[], { json, ...selection }: WaitSelection & { json?: boolean }) => {
      const isBulk = Object.keys(selection).length > 0;
      if (isBulk === ids.length > 0)
        throw new Error('Give either ids of waits, or a filter such as --workflow, or --all.');
      // An unset shell variable must not widen the filter.
      if (Object.values(selection).includes('')) throw new Error('A filter cannot be empty.');
      const { waits } = connect();
      const count = await (isBulk ? operation.many(waits, selection) : operateEach(waits, operation, ids));
      await (json ? printJson({ count }) : printLine(operation.report(counted(count, 'wait'))));
    });
}

export const cancelCommand = operationCommand('cancel', 'cancel waits, and what they hold', {
  one: (waits, id) => waits.cancel(id),
  many: (waits, selection) => waits.cancelAll(selection),
  report: (waits) => `Cancelled ${waits}.`,
});

export const runNowCommand = operationCommand('run-now', 'end waits at once, and run what they hold', {
  one: (waits, id) => waits.runNow(id),
  many: (waits, selection) => waits.runAllNow(selection),
  report: (waits) => `Ran ${waits} now.`,
});
