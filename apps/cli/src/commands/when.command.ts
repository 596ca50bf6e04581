import type { Timing } from '@morrow/time';
import { Command, Option } from 'commander';
import { instantOption, refused } from './time-options.js';

interface Options extends Pick<Timing, 'timezone' | 'dateOrder' | 'offset' | 'at' | 'ifPast' | 'strict'> {
  now?: string;
  country?: string;
  json?: boolean;
}

async function when(words: string[], { now: nowText, country, json, ...keys }: Options): Promise<void> {
  const { formatInstant, resolveTiming } = await import('@morrow/time');
  const now = await instantOption('--now', nowText);
  const timing = { until: words.join(' '), ...keys, calendar: country === undefined ? undefined : { country } };
  const result = resolveTiming(timing, { reference: now, now, settings: {} });
  if (!result.ok) throw refused(result, json);

  const { explanation, notes } = result;
  const at = formatInstant(result.at);
  console.log(json ? JSON.stringify({ at, explanation, notes }) : [at, ...explanation].join('\n  '));
}

export const whenCommand = new Command('when')
  .description('Print the instant that a date, phrase or duration means, and why')
  .argument('<text...>', 'such as "next friday 1pm" or "2 business days"')
  .option('--timezone <zone>', 'an IANA name or an offset (default: UTC)')
  .option('--now <instant>', 'the present, as an RFC 3339 instant')
  .addOption(new Option('--date-order <order>', 'how to read 03/04/2027').choices(['dmy', 'mdy']))
  .option('--offset <duration>', 'a signed duration to add, such as "-1 day"')
  .option('--at <time>', 'then set the time of day')
  .addOption(
    new Option('--if-past <rule>', 'what to do with a passed instant').choices(['run', 'skip', 'fail', 'next']),
  )
  .option('--country <code>', "leave this country's public holidays out of business days")
  .option('--strict', 'take only an RFC 3339 instant')
  .option('--json', 'print JSON')
  .action(when);
