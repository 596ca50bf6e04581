import { Badge, Button, Group, List, Stack, Text } from '@mantine/core';
import { type Backtest, type BacktestDifference, type Morrow, stringifyJson } from '@morrow/client';
import { type ReactNode, useMemo, useState } from 'react';
import { usePlan } from '../../components/confirm.js';
import { DataText, Facts } from '../../components/data-text.js';
import { Failure } from '../../components/failure.js';
import { counted, formatDuration, formatInstant } from '../../components/format.js';
import { Loading } from '../../components/loaded.js';

type Example = BacktestDifference['examples'][number];

const PERIODS = ['24 hours', '7 days', '30 days'];

const shiftText = (ms: number): string => `${formatDuration(Math.abs(ms))} ${ms < 0 ? 'earlier' : 'later'}`;

function heading({ kind, workflow, step, count, shiftMs }: BacktestDifference, tested: string): string {
  const where = (step ?? 'The run') + (workflow === tested ? '' : ` of ${workflow}`);
  if (kind === 'broken') return `${where}: ${counted(count, 'new failure')}`;
  if (kind === 'mended') return `${where}: ${counted(count, 'failure')} mended`;
  const shifts = [...new Set(shiftMs ? [shiftMs.least, shiftMs.most].map(shiftText) : [])].join(' to ');
  return `${where}: ${counted(count, 'call')} ${kind}${shifts && `, ${shifts}`}`;
}

const valueText = (value: unknown): string => (value === undefined ? 'nothing' : stringifyJson(value));

function linesOf(kind: BacktestDifference['kind'], { published, draft, fields = [] }: Example): string[] {
  if (kind === 'changed')
    return fields.map((field) => `${field.path || 'all'}: ${valueText(field.published)} → ${valueText(field.draft)}`);
  if (kind === 'moved' && published && draft) return [`${formatInstant(published.at)} → ${formatInstant(draft.at)}`];
  const outcome = kind === 'dropped' || kind === 'mended' ? published : draft;
  return outcome ? [formatInstant(outcome.at), outcome.failure?.message ?? valueText(outcome.request)] : [];
}

function Difference({ difference, tested }: { difference: BacktestDifference; tested: string }): ReactNode {
  const title = heading(difference, tested);
  const examples = difference.examples.map((example) => {
    const about = [`${example.event.type} ${example.event.id}`, example.subject].filter(Boolean).join(', ');
    return [about, ...linesOf(difference.kind, example)].join('\n  ');
  });
  return (
    <details>
      <Text component="summary" fw={500} c={difference.kind === 'broken' ? 'var(--mantine-color-error)' : undefined}>
        {title}
      </Text>
      <DataText label={`Examples: ${title}`} value={examples.join('\n')} />
    </details>
  );
}

function Result({ backtest }: { backtest: Backtest }): ReactNode {
  const { workflow, events, runs, calls, counts, complete, differences, notes } = backtest;
  const both = ({ published, draft }: typeof runs): string =>
    `${published.toLocaleString()} → ${draft.toLocaleString()}`;
  return (
    <>
      <Facts
        of={{
          Events: (
            <>
              {events.toLocaleString()} {!complete && <Badge color="orange">Incomplete</Badge>}
            </>
          ),
          Runs: both(runs),
          Calls: `${both(calls)}, ${counts.unchanged.toLocaleString()} unchanged`,
        }}
      />
      {differences.length === 0 && (
        <Text fw={500}>{runs.published + runs.draft > 0 ? 'No difference.' : 'Neither version started a run.'}</Text>
      )}
      {differences.map((difference, index) => (
        <Difference key={index} difference={difference} tested={workflow} />
      ))}
      <details open={!complete}>
        <Text component="summary" c="dimmed">
          What it cannot know
        </Text>
        <List size="xs" c="dimmed">
          {notes.map(({ message }) => (
            <List.Item key={message}>{message}</List.Item>
          ))}
        </List>
      </details>
    </>
  );
}

/** A backtest may take a minute of the server's, so it runs only when asked for, and stops when the dialog closes. */
export function BacktestOffer({ source }: { source: string }): ReactNode {
  const [asked, ask] = useState<{ since: string }>();
  const dryRun = useMemo(
    () =>
      asked &&
      (async (client: Morrow) => ({
        reach: <Result backtest={await client.request('POST /v1/backtests', { query: asked, body: source })} />,
      })),
    [asked, source],
  );
  const { plan, error } = usePlan(dryRun);
  return (
    <Stack className="inset" gap="xs" role="group" aria-label="Backtest">
      <div>
        <Text fw={600}>Backtest</Text>
        <Text size="xs" c="dimmed">
          Plays the recorded events through the live version and through this one. Nothing is sent.
        </Text>
      </div>
      <Group gap={6}>
        {PERIODS.map((since) => (
          <Button
            key={since}
            size="xs"
            variant={asked?.since === since ? 'light' : 'default'}
            aria-pressed={asked?.since === since}
            onClick={() => ask({ since })}
          >
            Last {since}
          </Button>
        ))}
      </Group>
      {asked && (plan?.reach ?? (error ? <Failure error={error} /> : <Loading />))}
    </Stack>
  );
}
