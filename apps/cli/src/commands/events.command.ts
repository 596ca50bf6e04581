import type { EventEffect, LoggedEvent, QueryOf } from '@morrow/client';
import { Command, Option } from 'commander';
import { connect } from '../remote/connect.js';
import { limitOption, pageSize, type ListOptions } from '../remote/list-options.js';
import { aligned, printJson, printList, write, type Columns } from '../terminal/print.js';

/** Enough to outlast a restart of the server. */
const RETRIES_WHILE_FOLLOWING = 12;
const MOST_AT_FIRST = 1000;

type Options = ListOptions & QueryOf<'GET /v1/event-log'> & { follow?: boolean; unrouted?: boolean };

function effectText({ code, workflow, run, detail, more }: EventEffect): string {
  const about = [code, workflow, run].filter(Boolean).join(' ');
  return code === 'started' && !more ? about : `${about}: ${detail}`;
}

const columns: Columns<LoggedEvent> = {
  ACCEPTED: ({ acceptedAt }) => acceptedAt,
  ID: ({ event }) => event.id,
  TYPE: ({ event }) => event.type,
  SUBJECT: ({ event }) => event.subject,
  EFFECTS: ({ effects, later }) => (later ? 'later: ' : '') + (effects.map(effectText).join(' | ') || 'under way'),
};

async function printUnrouted(json: boolean | undefined): Promise<void> {
  const counts = await connect().request('GET /v1/event-log/unrouted');
  if (json) return printJson(counts);
  const rows = counts.items.map(({ type, count, lastAt }) => [type, count, lastAt]);
  if (counts.others > 0) rows.push(['(other types)', counts.others, '-']);
  await write(rows.length > 0 ? aligned([['TYPE', 'COUNT', 'LAST'], ...rows]) : 'No such events.\n');
}

export const eventsCommand = new Command('events')
  .description('list events and what became of each, newest first')
  .option('--id <id>', 'only events with this id')
  .option('--type <type>', 'only of this type')
  .option('--subject <id>', 'only about this subject')
  .option('--source <name>', 'only from this source')
  .option('--from <instant>', 'only those accepted at this RFC 3339 instant or later')
  .option('--to <instant>', 'only those accepted before it')
  .option('-f, --follow', 'print the newest, oldest first, and then each as it comes')
  .addOption(
    new Option('--unrouted', 'count, by type, the events that no workflow cared for').conflicts([
      'id',
      'type',
      'subject',
      'source',
      'from',
      'to',
      'follow',
    ]),
  )
  .addOption(limitOption())
  .option('--json', 'print JSON; with --follow, one item a line')
  .action(async ({ limit, json, follow, unrouted, ...filter }: Options) => {
    if (unrouted) return printUnrouted(json);
    if (!follow) {
      const events = connect().items('GET /v1/event-log', { query: { ...filter, limit: pageSize(limit) } });
      return printList(events, { what: 'events', columns, limit, json });
    }
    const events = connect(RETRIES_WHILE_FOLLOWING).followEvents({ ...filter, limit: Math.min(limit, MOST_AT_FIRST) });
    for await (const event of events)
      await (json ? printJson(event) : write(aligned([Object.values(columns).map((cellOf) => cellOf(event))])));
  });
