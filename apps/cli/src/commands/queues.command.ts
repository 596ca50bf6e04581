import type { Queue } from '@morrow/client';
import { Command } from 'commander';
import { connect } from '../remote/connect.js';
import { type Columns, printLine, printList } from '../terminal/print.js';

const columns: Columns<Queue> = {
  KIND: (queue) => queue.kind,
  DEPTH: (queue) => String(queue.depth),
  'LAST SLOT': (queue) => queue.lastSlot,
  NAME: (queue) => queue.name,
};

const list = new Command('list')
  .description('list the queues and locks in use')
  .option('--json', 'print JSON')
  .action(({ json }: { json?: boolean }) =>
    printList(connect().items('GET /v1/queues'), { what: 'queues', columns, json }),
  );

const reset = new Command('reset')
  .description("forget an empty queue's last slot, so that the next wait counts from now")
  .argument('<name>', 'from morrow queues')
  .action(async (name: string) => {
    await connect().request('POST /v1/queues/reset', { body: { name } });
    await printLine(`Reset the queue ${name}.`);
  });

export const queuesCommand = new Command('queues')
  .description('list queues and locks, and reset a queue')
  .addCommand(list, { isDefault: true })
  .addCommand(reset);
