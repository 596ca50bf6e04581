import { Text } from '@mantine/core';
import type { Action, Morrow } from '@morrow/client';
import { RotateCw, Zap } from 'lucide-react';
import type { ReactNode } from 'react';
import { usePages } from '../api/reading.js';
import { ActButton } from '../components/act-button.js';
import { Empty } from '../components/empty.js';
import { describeFilter, type LogFilter, UnlessFiltered, useLogFilter } from '../components/filters.js';
import { counted } from '../components/format.js';
import { Relative } from '../components/instant.js';
import { Clipped, RunLink } from '../components/links.js';
import { Page } from '../components/page.js';
import { StatusBadge } from '../components/status.js';
import { type Column, PagedTable } from '../components/table.js';
import { StepControls } from '../runs/step-controls.js';

const STATUSES = ['pending', 'delayed', 'in_progress', 'completed', 'skipped', 'failed', 'cancelled'] as const;

const COLUMNS: Column<Action>[] = [
  {
    title: 'Action',
    cell: ({ run, workflow, step, index, sentence }) => (
      <>
        <RunLink id={run}>
          {workflow} / {step}
          {index !== undefined && `, item ${index + 1}`}
        </RunLink>
        <Clipped minor>{sentence}</Clipped>
      </>
    ),
  },
  {
    title: 'Status',
    cell: ({ status, notes, replayedAs }) => (
      <>
        <StatusBadge status={status} />
        <Clipped minor width={220}>
          {replayedAs ? 'Replayed' : notes.at(-1)?.message}
        </Clipped>
      </>
    ),
  },
  { title: 'Subject', cell: ({ subject }) => <Clipped>{subject}</Clipped> },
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

async function replayAll(client: Morrow, filter: LogFilter): Promise<number> {
  let total = 0;
  let cursor: string | undefined;
  do {
    const { replayed, next } = await client.request('POST /v1/actions/replay', { body: { ...filter, cursor } });
    total += replayed;
    cursor = next ?? undefined;
  } while (cursor);
  return total;
}

function ReplayAll({ filter }: { filter: LogFilter }): ReactNode {
  const { from, to, ...parts } = filter;
  const inWords = describeFilter(parts, { 'a start from': from, 'a start before': to });
  return (
    <ActButton
      needs="operator"
      size="sm"
      icon={RotateCw}
      ask={{
        title: 'Replay the failed actions?',
        body: `Every failed action ${inWords ? `with ${inWords}` : 'in this workspace'} is sent again, except for tests and those already replayed.`,
        label: 'Replay all',
      }}
      act={(client) => replayAll(client, filter)}
      done={(count) => `Replayed ${counted(count, 'action')}.`}
    >
      Replay all
    </ActButton>
  );
}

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
