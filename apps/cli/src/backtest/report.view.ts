import type { Backtest, BacktestDifference, BacktestOutcome } from '@morrow/client';
import { isJsonObject, stringifyJson } from '@morrow/json';
import { describeDuration, findZone, wallAt } from '@morrow/time';
import { counted } from '../terminal/plain.js';

type Example = BacktestDifference['examples'][number];

const DAY_MS = 86_400_000;
const LONGEST_VALUE = 160;

const number = (count: number): string => count.toLocaleString('en');

function shiftText(shiftMs: number): string {
  const ms = Math.abs(shiftMs);
  const length = describeDuration({ months: 0, days: Math.floor(ms / DAY_MS), businessDays: 0, ms: ms % DAY_MS });
  return `${length} ${shiftMs < 0 ? 'earlier' : 'later'}`;
}

function heading({ kind, workflow, step, count, shiftMs }: BacktestDifference, tested: string): string {
  const where = (step ?? 'the run') + (workflow === tested ? '' : ` of ${workflow}`);
  if (kind === 'broken') return `${where}: ${counted(count, 'new failure')}`;
  if (kind === 'mended') return `${where}: ${counted(count, 'failure')} mended`;
  const shifts = [...new Set(shiftMs ? [shiftMs.least, shiftMs.most] : [])].map(shiftText).join(' to ');
  return `${where}: ${counted(count, 'call')} ${kind}${shifts && `, ${shifts}`}`;
}

function valueText(value: unknown): string {
  const text = value === undefined ? 'nothing' : stringifyJson(value);
  return text.length > LONGEST_VALUE ? `${text.slice(0, LONGEST_VALUE)}…` : text;
}

/** Headers are mostly alike, and would fill the line. */
const requestText = (kind: string, request: unknown): string =>
  `${kind} ${valueText(isJsonObject(request) && kind !== 'set' ? { ...request, headers: undefined } : request)}`;

function exampleLines(kind: BacktestDifference['kind'], example: Example, shown: (at: string) => string): string[] {
  const { event, subject, indexes, published, draft, fields = [] } = example;
  const about = [`${event.type} ${event.id}`, subject, indexes.length > 0 && `item ${indexes.join('.')}`];
  const told = ({ at, kind = '', request, failure }: BacktestOutcome): string =>
    `${shown(at)}  ${failure ? `${failure.message} (${failure.code})` : requestText(kind, request)}`;
  const outcome = kind === 'dropped' || kind === 'mended' ? published : draft;
  const details =
    kind === 'changed'
      ? fields.map((field) => `${field.path || 'all'}: ${valueText(field.published)} → ${valueText(field.draft)}`)
      : [(kind === 'moved' && published ? `${shown(published.at)} → ` : '') + (outcome ? told(outcome) : '')];
  return [`  ${about.filter(Boolean).join(', ')}`, ...details.map((line) => `    ${line}`)];
}

/** The lines hold users' text as it is. */
export function reportOf(result: Backtest, file: string): string[] {
  const { workflow, version, timezone, events, runs, calls, counts, differences, notes } = result;
  const found = findZone(timezone);
  const shown = (at: string): string =>
    found.ok ? new Date(wallAt(Date.parse(at), found.zone)).toISOString().replace(/T(.{8}).*/, ' $1') : at;
  const { broken, mended, ...ofCalls } = counts;
  const tally = Object.entries(ofCalls).map(([kind, count]) => `${number(count)} ${kind}`);
  return [
    `${workflow}: ${version === null ? 'not published' : `version ${version}`} → ${file}`,
    `Events    ${number(events)}, from ${shown(result.since)} to ${shown(result.until)} (${timezone})` +
      (result.complete ? '' : '. Incomplete: see the notes'),
    `Runs      ${number(runs.published)} → ${number(runs.draft)}`,
    `Calls     ${number(calls.published)} → ${number(calls.draft)}: ${tally.join(', ')}`,
    ...(broken + mended > 0 ? [`Failures  ${number(broken)} new, ${number(mended)} mended`] : []),
    ...(differences.length > 0
      ? []
      : ['', runs.published + runs.draft > 0 ? 'No difference.' : 'Neither version started a run.']),
    ...differences.flatMap((difference) => [
      '',
      heading(difference, workflow),
      ...difference.examples.flatMap((example) => exampleLines(difference.kind, example, shown)),
    ]),
    '',
    'Notes',
    ...notes.map(({ message }) => `  - ${message}`),
  ];
}
