import { Text } from '@mantine/core';
import type { Action, Replayed } from '@morrow/client';
import { RotateCw, Zap } from 'lucide-react';
import type { ReactNode } from 'react';
import { usePages } from '../api/reading.js';
import { ActButton } from '../components/act-button.js';
import { Empty } from '../components/empty.js';
import { describeFilter, type LogFilter, UnlessFiltered, useLogFilter } from '../components/filters.js';
import { counted } from '../components/format.js';
import { Relative } from '../components/instant.js';
import { Clipped, RunLink, SubjectLink } from '../components/links.js';
import { Page } from '../components/page.js';
import { StatusBadge } from '../components/status.js';
import { type Column, PagedTable } from '../components/table.js';
import { StepControls } from '../runs/step-controls.js';

const STATUSES = ['pending', 'delayed', 'in_progress', 'completed', 'skipped', 'failed', 'cancelled'] as const;

const HELD_AS: Record<string, string> = {
  cancelled_by_event: 'cancelled by an event',
  replaced: 'replaced by a newer run',
  subject_deleted: 'of a deleted subject',
  workflow_deleted: 'of a deleted workflow',
  run_deleted: 'whose first run has left the log',
  not_live: 'switched off',
  expired: 'past notAfter',
};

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

function outcomeOf({ replayed, held }: Replayed): string {
  const counts = new Map<string, number>();
  for (const { code } of held) counts.set(code, (counts.get(code) ?? 0) + 1);
  const reasons = [...counts].map(([code, count]) => `${count} ${HELD_AS[code] ?? code}`).join(', ');
  return `Replayed ${counted(replayed, 'action')}.${reasons && ` Held back: ${reasons}.`}`;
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
        body: `Every failed action ${inWords ? `with ${inWords}` : 'in this workspace'} is sent again, except for tests, those already replayed, and those that a cancel, a deletion, a switch or notAfter holds back.`,
        label: 'Replay all',
      }}
      act={(client) => client.replayAll({ ...filter, all: true })}
      done={outcomeOf}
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
