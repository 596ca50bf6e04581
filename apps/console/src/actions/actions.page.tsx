import { Text } from '@mantine/core';
import type { Action } from '@morrow/client';
import { Zap } from 'lucide-react';
import type { ReactNode } from 'react';
import { usePages } from '../api/reading.js';
import { Empty } from '../components/empty.js';
import { UnlessFiltered, useLogFilter } from '../components/filters.js';
import { counted, formatStep } from '../components/format.js';
import { Relative } from '../components/instant.js';
import { Clipped, RunLink, SubjectLink } from '../components/links.js';
import { Page } from '../components/page.js';
import { StatusBadge } from '../components/status.js';
import { type Column, PagedTable } from '../components/table.js';
import { ReplayOutcome } from '../runs/replay-outcome.js';
import { StepControls } from '../runs/step-controls.js';
import { ReplayAll } from './replay-all.js';

const STATUSES = ['pending', 'delayed', 'in_progress', 'completed', 'skipped', 'failed', 'cancelled'] as const;

const COLUMNS: Column<Action>[] = [
  {
    title: 'Action',
    cell: ({ run, workflow, step, index, sentence }) => (
      <>
        <RunLink id={run}>
          {workflow} / {formatStep(step, index)}
        </RunLink>
        <Clipped minor>{sentence}</Clipped>
      </>
    ),
  },
  {
    title: 'Status',
    cell: ({ status, notes, replayedAs, replay }) => (
      <>
        <StatusBadge status={status} />
        <Clipped minor width={220}>
          {notes.at(-1)?.message}
        </Clipped>
        <ReplayOutcome {...{ replayedAs, replay }} />
      </>
    ),
  },
  { title: 'Subject', cell: ({ subject }) => <SubjectLink id={subject} /> },
  {
    title: 'When',
    cell: ({ endedAt, dueAt, startedAt, runStartedAt, attemptCount }) => (
      <>
        <Relative at={endedAt ?? dueAt ?? startedAt ?? runStartedAt} />
        {attemptCount > 0 && (
          <Text size="xs" c="dimmed">
            {counted(attemptCount, 'attempt')}
          </Text>
        )}
      </>
    ),
  },
  {
    title: 'Controls',
    controls: true,
    cell: (action) => <StepControls step={{ ...action, id: action.step, action: action.id }} run={action} />,
  },
];

export function ActionsPage(): ReactNode {
  const { filter, status, bar } = useLogFilter(STATUSES);
  const pages = usePages('GET /v1/actions', { ...filter, status });
  return (
    <Page
      title="Actions"
      description="What was sent and what will be, across runs, the newest run first."
      actions={status === 'failed' && <ReplayAll filter={filter} />}
    >
      {bar}
      <PagedTable
        label="Actions"
        pages={pages}
        columns={COLUMNS}
        keyOf={({ id }) => id}
        empty={
          <UnlessFiltered>
            <Empty icon={Zap} title="No actions yet">
              Every webhook, email and message of every run will be listed here, with its outcome.
            </Empty>
          </UnlessFiltered>
        }
      />
    </Page>
  );
}
