import { Anchor, Button, Paper, SegmentedControl, SimpleGrid, Text } from '@mantine/core';
import type { StatsBucket } from '@morrow/client';
import { useQuery } from '@tanstack/react-query';
import { Sunrise } from 'lucide-react';
import type { ReactNode } from 'react';
import { href, useAddress } from '../api/address.js';
import { useApi } from '../api/reading.js';
import { morrow } from '../api/session.js';
import { Empty } from '../components/empty.js';
import { localOf } from '../components/filters.js';
import { counted, DAY_MS, formatDuration, HOUR_MS, VIEWER_ZONE } from '../components/format.js';
import { Loaded } from '../components/loaded.js';
import { Page, Section } from '../components/page.js';
import { Chart, type Series } from './chart.js';
import { FallingDue } from './falling-due.js';

const EVERY_MS = 15_000;
const PERIODS = [
  { value: 'hour', label: 'Last hour', ms: HOUR_MS, bucket: 'minute' },
  { value: 'day', label: 'Last 24 hours', ms: DAY_MS, bucket: 'hour' },
  { value: 'month', label: 'Last 30 days', ms: 29 * DAY_MS, bucket: 'day' },
] as const;

const ENDED: Series<StatsBucket>[] = [
  { name: 'Completed', color: 'green-6', valueOf: ({ runs }) => runs.completed },
  { name: 'Cancelled', color: 'gray-5', valueOf: ({ runs }) => runs.cancelled },
  { name: 'With errors', color: 'orange-5', valueOf: ({ runs }) => runs.completed_with_errors },
  { name: 'Timed out', color: 'red-6', valueOf: ({ runs }) => runs.timed_out },
];
const LATENESS: Series<StatsBucket>[] = [
  { name: 'Median', color: 'indigo-6', valueOf: ({ lateness }) => lateness.p50Ms },
  { name: '99th percentile', color: 'orange-5', valueOf: ({ lateness }) => lateness.p99Ms },
];

interface FigureProps {
  label: string;
  value?: string | false;
  note?: string;
  href: string;
  alarming?: boolean;
}

function Figure({ label, value, note, href, alarming }: FigureProps): ReactNode {
  return (
    <Paper role="group" aria-label={label} withBorder p="lg">
      <Anchor href={href} c="dimmed" fw={500}>
        {label}
      </Anchor>
      <Text fz={30} fw={600} lh={1.3} lts="-0.02em" c={alarming ? 'var(--mantine-color-error)' : undefined}>
        {value || '–'}
      </Text>
      <Text size="xs" c="dimmed">
        {note ?? '\u00a0'}
      </Text>
    </Paper>
  );
}

function Welcome(): ReactNode {
  const start = (
    <Button component="a" href="#/workflows">
      Go to workflows
    </Button>
  );
  return (
    <Paper withBorder>
      <Empty icon={Sunrise} title="Welcome to Morrow" action={start}>
        Publish a workflow and send it an event. This page then shows what is waiting, and how punctually it runs.
      </Empty>
    </Paper>
  );
}

export function OverviewPage(): ReactNode {
  const { query, setQuery } = useAddress();
  const { value, label, ms, bucket } = PERIODS.find(({ value }) => value === query.period) ?? PERIODS[1];
  const forecast = useApi('GET /v1/waits/forecast', { query: { hours: 31 * 24 } }, { everyMs: 2 * EVERY_MS });
  const workflows = useApi('GET /v1/workflows', { query: { limit: 1 } });
  const stats = useQuery({
    queryKey: ['GET /v1/stats', value],
    queryFn: ({ signal }) =>
      morrow().request('GET /v1/stats', {
        query: { from: new Date(Date.now() - ms).toISOString(), bucket, timezone: VIEWER_ZONE },
        signal,
      }),
    refetchInterval: EVERY_MS,
  });
  const [waits, past] = [forecast.data, stats.data];
  const { p50Ms = null, p99Ms = null } = past?.lateness ?? {};
  const periods = PERIODS.map(({ value, label }) => ({ value, label }));
  return (
    <Page
      title="Overview"
      actions={
        <SegmentedControl
          size="xs"
          aria-label="Period"
          data={periods}
          value={value}
          onChange={(period) => setQuery({ period })}
        />
      }
    >
      {workflows.data?.items.length === 0 && waits?.waiting === 0 && <Welcome />}
      <SimpleGrid cols={{ base: 2, md: 4 }}>
        <Figure
          label="Waiting now"
          href="#/waits"
          value={waits && waits.waiting.toLocaleString() + (waits.partial ? '+' : '')}
          note={past && `In ${counted(past.runs.waiting + past.runs.running, 'unfinished run')}`}
        />
        <Figure
          label="Overdue"
          href="#/waits"
          value={waits?.overdue.toLocaleString()}
          alarming={!!waits?.overdue}
          note="Due over five seconds ago"
        />
        <Figure
          label="Runs with errors"
          href={href(['runs'], { status: 'errors', endedFrom: past && localOf(past.from) })}
          value={past?.errors.toLocaleString()}
          alarming={!!past?.errors}
          note={past && `${label}, with ${past.started.toLocaleString()} started`}
        />
        <Figure
          label="Lateness, 99th percentile"
          href="#/actions"
          value={p99Ms !== null && formatDuration(p99Ms)}
          note={past && (p50Ms === null ? 'No wait has ended' : `The median is ${formatDuration(p50Ms)}`)}
        />
      </SimpleGrid>
      <FallingDue forecast={forecast} />
      <Loaded result={stats}>
        {({ buckets }) => (
          <SimpleGrid cols={{ base: 1, md: 2 }}>
            <Section title="Runs ended">
              <Chart
                bucket={bucket}
                label="Runs ended"
                kind="bars"
                points={buckets}
                series={ENDED}
                empty="No run ended in this period."
              />
            </Section>
            <Section title="Lateness of waits">
              <Chart
                bucket={bucket}
                label="Lateness"
                kind="lines"
                points={buckets}
                series={LATENESS}
                format={formatDuration}
                empty="No wait ended in this period."
              />
            </Section>
          </SimpleGrid>
        )}
      </Loaded>
    </Page>
  );
}
