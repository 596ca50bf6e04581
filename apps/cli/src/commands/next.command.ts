import { Command, InvalidArgumentError, Option } from 'commander';
import { instantOption, refused } from './time-options.js';

interface Options {
  timezone?: string;
  after?: string;
  now?: string;
  count: number;
  skipped?: 'skip' | 'shift';
  repeated?: 'twice' | 'once';
  json?: boolean;
}

const MOST_OCCURRENCES = 1000;

function readCount(text: string): number {
  if (/^[1-9]\d*$/.test(text) && Number(text) <= MOST_OCCURRENCES) return Number(text);
  throw new InvalidArgumentError(`Give a whole number from 1 to ${MOST_OCCURRENCES}.`);
}

async function next(cron: string, { timezone, after, now, count, skipped, repeated, json }: Options): Promise<void> {
  const { formatInstant, previewSchedule, readSchedule } = await import('@morrow/time');
  const read = readSchedule({ cron, timezone, dst: { skipped, repeated } }, {});
  if (!read.ok) throw refused(read, json);

  const { description } = read.schedule;
  const from = await instantOption(after === undefined ? '--now' : '--after', after ?? now);
  const { occurrences, dropped } = previewSchedule(read.schedule, from, count);
  if (json) {
    const printed = (entry: { at: number }): object => ({ ...entry, at: formatInstant(entry.at) });
    const all = { occurrences: occurrences.map(printed), dropped: dropped.map(printed) };
    return console.log(JSON.stringify({ description, timezone: read.schedule.timezone, ...all }));
  }
  const rows = [
    ...dropped.map(({ at, local, reason }) => ({ at, first: 'dropped', local, change: reason })),
    ...occurrences.map(({ at, local, clockChange }) => ({ at, first: formatInstant(at), local, change: clockChange })),
  ].sort((a, b) => a.at - b.at);
  console.log(description);
  for (const { first, local, change } of rows) {
    console.log(`  ${first.padEnd(20)}  ${local.padStart(26)}${change ? `  ${change} by a clock change` : ''}`);
  }
}

export const nextCommand = new Command('next')
  .description("Print a schedule's next occurrences")
  .argument('<cron>', 'five fields in quotes, such as "30 9 * * 1-5", or a name such as @daily')
  .option('--timezone <zone>', 'an IANA name or an offset (default: UTC)')
  .option('--after <instant>', 'list from this RFC 3339 instant instead of the present')
  .addOption(new Option('--now <instant>', 'the same as --after').conflicts('after'))
  .option('--count <n>', 'how many', readCount, 5)
  .addOption(new Option('--skipped <rule>', 'for a time that a clock change skips').choices(['skip', 'shift']))
  .addOption(new Option('--repeated <rule>', 'for a time that a clock change repeats').choices(['twice', 'once']))
  .option('--json', 'print JSON')
  .action(next);
