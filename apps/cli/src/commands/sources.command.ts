import type { Source, SourceDelivery } from '@morrow/client';
import { Command } from 'commander';
import { connect } from '../remote/connect.js';
import { printJson, printLine, printList, type Columns } from '../terminal/print.js';
import { readText } from '../text-file.js';

interface Output {
  json?: boolean;
}

const columns: Columns<Source> = {
  NAME: (source) => source.name,
  FROM: ({ path, document }) => path ?? `topic ${(document.kafka as { topic: string }).topic}`,
  FAULT: (source) => source.fault,
};

const list = new Command('list')
  .description("list the workspace's sources, and what keeps any from working")
  .option('--json', 'print JSON')
  .action(({ json }: Output) => printList(connect().items('GET /v1/sources'), { what: 'sources', columns, json }));

const deliveryColumns: Columns<SourceDelivery> = {
  AT: (delivery) => delivery.at,
  OUTCOME: (delivery) => delivery.outcome,
  EVENTS: (delivery) => String(delivery.count),
  DETAIL: ({ reason, events }) => reason ?? events[0]?.type,
};

const deliveries = new Command('deliveries')
  .description('list the last requests or records that a source was given, and what it made of each')
  .argument('<name>')
  .option('--json', 'print JSON, with what each held')
  .action(async (source: string, { json }: Output) => {
    const morrow = connect();
    // A mistyped name must not look like a source that nothing has come to.
    await morrow.request('GET /v1/sources/{name}', { params: { name: source } });
    const items = morrow.items('GET /v1/event-log/deliveries', { query: { source } });
    await printList(items, { what: 'deliveries', columns: deliveryColumns, json });
  });

const headerOf = (line: string): [string, string] => [
  line.replace(/:.*/s, '').trim(),
  line.replace(/^[^:]*:?/, '').trim(),
];

const test = new Command('test')
  .description('print the events that a sample maps to, one a line')
  .argument('<name>')
  .argument('<sample>', 'a file with the body of a request, or with a record as JSON')
  .option(
    '-H, --header <line>',
    'such as "X-GitHub-Event: push"; may be repeated',
    (line, lines: string[]) => [...lines, line],
    [],
  )
  .option('--key <text>', "the record's key")
  .option('--file <source>', 'try this file in place of the saved source')
  .action(async (name: string, sample: string, options: { header: string[]; key?: string; file?: string }) => {
    const { header, key, file } = options;
    const document = file === undefined ? undefined : await readText(file);
    const body = { body: await readText(sample), headers: Object.fromEntries(header.map(headerOf)), key, document };
    const { events, error } = await connect().request('POST /v1/sources/{name}/test', { params: { name }, body });
    for (const event of events) await printJson(event);
    if (error) throw new Error(error);
    if (events.length === 0) console.error('The sample is passed over.');
  });

const replay = new Command('replay')
  .description("map a source's dead letters again, oldest first")
  .argument('<name>')
  .option('--json', 'print JSON')
  .action(async (source: string, { json }: Output) => {
    const total = { replayed: 0, failed: 0 };
    const morrow = connect();
    for (let cursor: string | null | undefined; cursor !== null;) {
      const page: typeof total & { next: string | null } = await morrow.request('POST /v1/dead-letters/replay', {
        body: { source, cursor },
      });
      total.replayed += page.replayed;
      total.failed += page.failed;
      cursor = page.next;
    }
    if (total.failed > 0) process.exitCode = 1;
    await (json ? printJson(total) : printLine(`Replayed ${total.replayed}; ${total.failed} still cannot be mapped.`));
  });

const remove = new Command('delete')
  .description('delete a source; the runs that it started go on')
  .argument('<name>')
  .option('--json', 'print JSON')
  .action(async (name: string, { json }: Output) => {
    await connect().request('DELETE /v1/sources/{name}', { params: { name } });
    await (json ? printJson({ name }) : printLine(`Deleted the source ${name}.`));
  });

export const sourcesCommand = new Command('sources')
  .description('list, test and delete sources, and replay what they could not map')
  .addCommand(list, { isDefault: true })
  .addCommand(deliveries)
  .addCommand(test)
  .addCommand(replay)
  .addCommand(remove);
