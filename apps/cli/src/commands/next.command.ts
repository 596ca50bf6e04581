import type { Schedule } from '@morrow/time';
import { Command, InvalidArgumentError, Option } from 'commander';
import { instantOption, refused } from './time-options.js';

interface Options extends Pick<Schedule, 'every' | 'rrule' | 'at' | 'on' | 'starts' | 'ends' | 'dayOff' | 'timezone'> {
  country?: string;
  workdays?: string;
  holidays?: string;
  dateOrder?: 'dmy' | 'mdy';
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

/** Only a rule has an equals sign, and only cron has stars or opens with two fields of numbers. */
function keyOf(text: string): 'rrule' | 'cron' | 'every' {
  if (text.includes('=')) return 'rrule';
  return /[*?]|^\s*@|^[\d\s,/-]+\s[\d,/-]+\s/.test(text) ? 'cron' : 'every';
}

async function next(text: string | undefined, options: Options): Promise<void> {
  const { after, now, count, skipped, repeated, json, country, workdays, holidays, dateOrder, ...keys } = options;
  if (text !== undefined && (keys.every ?? keys.rrule) !== undefined) {
    throw new Error('Give the schedule once: as the argument, or with --every or --rrule.');
  }
  const { formatInstant, previewSchedule, readSchedule } = await import('@morrow/time');
  const calendar = (country ?? workdays ?? holidays) === undefined ? undefined : { country, workdays, holidays };
  const schedule = {
    ...keys,
    ...(text !== undefined && { [keyOf(text)]: text }),
    calendar,
    dst: { skipped, repeated },
  };
  const read = readSchedule(schedule, { dateOrder });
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
    ...dropped.map(({ at, local, reason }) => ({
      at,
      first: 'dropped',
      local,
      notes: [`${reason} by a clock change`],
    })),
    ...occurrences.map(({ at, local, clockChange, movedFrom }) => ({
      at,
      first: formatInstant(at),
      local,
      notes: [movedFrom && `moved from ${movedFrom}`, clockChange && `${clockChange} by a clock change`],
    })),
  ].sort((a, b) => a.at - b.at);
  console.log(description);
  for (const { first, local, notes } of rows) {
    console.log(['', first.padEnd(20), local.padStart(26), ...notes.filter(Boolean)].join('  '));
  }
  if (occurrences.length < count) console.log('  The schedule has no more ticks.');
}

export const nextCommand = new Command('next')
  .description("Print a schedule's next occurrences")
  .argument('[schedule]', 'in quotes: cron such as "30 9 * * 1-5" or @daily, or what --every or --rrule takes')
  .option('--every <interval>', 'hour, day, weekday, week or month, or a duration such as "90 minutes"')
  .option('--rrule <rule>', 'an RFC 5545 rule, such as "FREQ=MONTHLY;BYDAY=-1FR"')
  .option('--at <time>', 'the time of day, with every')
  .option('--on <days>', 'the days of the week or of the month, with every')
  .option('--starts <date>', 'the first date or instant, from which a duration or a rule is counted')
  .option('--ends <date>', 'the last date or instant')
  .addOption(new Option('--date-order <order>', 'how to read 03/04/2027').choices(['dmy', 'mdy']))
  .addOption(new Option('--day-off <rule>', 'for a tick on a day off').choices(['skip', 'earlier', 'later']))
  .option('--country <code>', "this country's public holidays are days off")
  .option('--workdays <days>', 'the days of the week that are worked (default: mon-fri)')
  .option('--holidays <dates>', 'further days off, such as 2027-12-24,2027-12-31')
  .option('--timezone <zone>', 'an IANA name or an offset (default: UTC)')
  .option('--after <instant>', 'list from this RFC 3339 instant instead of the present')
  .addOption(new Option('--now <instant>', 'the same as --after').conflicts('after'))
  .option('--count <n>', 'how many', readCount, 5)
  .addOption(new Option('--skipped <rule>', 'for a time that a clock change skips').choices(['skip', 'shift']))
  .addOption(new Option('--repeated <rule>', 'for a time that a clock change repeats').choices(['twice', 'once']))
  .option('--json', 'print JSON')
  .action(next);
