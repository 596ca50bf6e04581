import { Badge, Button, Group, Text } from '@mantine/core';
import type { Run } from '@morrow/client';
import { History } from 'lucide-react';
import type { ReactNode } from 'react';
import { useAddress } from '../api/address.js';
import { usePages } from '../api/reading.js';
import { Empty } from '../components/empty.js';
import { instantOf, TextFilter, UnlessFiltered, useLogFilter } from '../components/filters.js';
import { formatDuration, formatStep } from '../components/format.js';
import { Relative, When } from '../components/instant.js';
import { Clipped, RunLink, shortId, SubjectLink } from '../components/links.js';
import { Page } from '../components/page.js';
import { StatusBadge } from '../components/status.js';
import { type Column, PagedTable } from '../components/table.js';
import { ClearLog } from './clear-log.js';

const STATUSES = [
  'running',
  'waiting',
  'completed',
  'completed_with_errors',
  'timed_out',
  'errors',
  'cancelled',
] as const;

function Progress({ run: { steps, nextSteps, startedAt, endedAt } }: { run: Run }): ReactNode {
  if (endedAt) return <Text c="dimmed">Took {formatDuration(Date.parse(endedAt) - Date.parse(startedAt))}</Text>;
  const [soonest] = steps
    .flatMap(({ wait, id, dueAt }) => (wait && dueAt ? [{ id, dueAt }] : []))
    .sort((a, b) => Date.parse(a.dueAt) - Date.parse(b.dueAt));
  return (
    soonest &&
    !nextSteps && (
      <>
        Due <Relative at={soonest.dueAt} />
        <Clipped minor>{formatStep(soonest.id)}</Clipped>
      </>
    )
  );
}

const COLUMNS: Column<Run>[] = [
  {
    title: 'Run',
    cell: ({ id, workflow, eventType, test }) => (
      <>
        <Group gap="xs">
          <RunLink id={id}>{workflow}</RunLink>
          {test && <Badge color="gray">Test</Badge>}
        </Group>
        <Clipped minor width={280}>{`${shortId(id)} · ${eventType}`}</Clipped>
      </>
    ),
  },
  { title: 'Status', cell: ({ status }) => <StatusBadge status={status} /> },
  { title: 'Subject', cell: ({ subject }) => <SubjectLink id={subject} /> },
  { title: 'Started', cell: ({ startedAt }) => <When at={startedAt} /> },
  { title: 'Progress', cell: (run) => <Progress run={run} /> },
];

export function RunsPage(): ReactNode {
  const endedFrom = instantOf(useAddress().query.endedFrom);
  const ended = endedFrom && <TextFilter name="endedFrom" label="Run ended from" type="datetime-local" />;
  const { filter, status, bar } = useLogFilter(STATUSES, ended);
  const pages = usePages('GET /v1/runs', { ...filter, status, endedFrom });
  const toWorkflows = (
    <Button component="a" href="#/workflows" variant="default">
      Go to workflows
    </Button>
  );
  return (
    <Page
      title="Runs"
      description="Newest first, and kept up to date as you watch."
      actions={filter.workflow && <ClearLog workflow={filter.workflow} />}
    >
      {bar}
      <PagedTable
        label="Runs"
        pages={pages}
        columns={COLUMNS}
        keyOf={({ id }) => id}
        empty={
          <UnlessFiltered>
            <Empty icon={History} title="No runs yet" action={toWorkflows}>
              A run starts when an event or a schedule triggers a workflow that is published and on.
            </Empty>
          </UnlessFiltered>
        }
      />
    </Page>
  );
}
