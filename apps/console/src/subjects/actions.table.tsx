import { Anchor, Text } from '@mantine/core';
import type { Action } from '@morrow/client';
import type { ReactNode } from 'react';
import { href } from '../api/address.js';
import { usePages } from '../api/reading.js';
import { formatInstant, formatStep } from '../components/format.js';
import { When } from '../components/instant.js';
import { Clipped, RunLink } from '../components/links.js';
import { StatusBadge } from '../components/status.js';
import { type Column, PagedTable } from '../components/table.js';

/** Ticks, replays and the like start runs, and are not in the event log. */
const NOT_LOGGED = /^morrow\.(?!subject\.|run\.)/;

const COLUMNS: Column<Action>[] = [
  {
    title: 'Action',
    cell: ({ run, workflow, step, index, sentence, test }) => (
      <>
        <RunLink id={run}>
          {workflow} / {formatStep(step, index)}
          {test && ' (test)'}
        </RunLink>
        <Clipped minor>{sentence}</Clipped>
      </>
    ),
  },
  {
    title: 'Because of',
    cell: ({ eventType, eventId, runStartedAt, test }) => (
      <>
        {test || NOT_LOGGED.test(eventType) ? (
          eventType
        ) : (
          <Anchor href={href(['events'], { id: eventId, type: eventType })} fw={500}>
            {eventType}
          </Anchor>
        )}
        <Clipped minor>{formatInstant(runStartedAt)}</Clipped>
      </>
    ),
  },
  {
    title: 'Status',
    cell: ({ status, notes }) => (
      <>
        <StatusBadge status={status} />
        <Clipped minor width={220}>
          {notes.at(-1)?.message}
        </Clipped>
      </>
    ),
  },
  {
    title: 'When',
    cell: ({ endedAt, dueAt, startedAt }) => {
      const at = endedAt ?? dueAt ?? startedAt;
      return at ? <When at={at} /> : <Text c="dimmed">After what is before it</Text>;
    },
  },
];

interface ActionsTableProps {
  label: string;
  subject: string;
  status?: Action['status'];
  list: string;
  empty: ReactNode;
}

/** A subject's actions, each with the event that began its run. */
export function ActionsTable({ subject, status, list, ...table }: ActionsTableProps): ReactNode {
  const pages = usePages('GET /v1/actions', { subject, status }, list);
  return <PagedTable {...table} pages={pages} columns={COLUMNS} keyOf={({ id }) => id} />;
}
