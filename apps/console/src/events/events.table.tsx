import { Button, Text } from '@mantine/core';
import type { LoggedEvent, QueryOf } from '@morrow/client';
import type { ReactNode } from 'react';
import { usePages } from '../api/reading.js';
import { openDialog } from '../components/dialog.js';
import { When } from '../components/instant.js';
import { Clipped, SubjectLink } from '../components/links.js';
import { type Column, PagedTable } from '../components/table.js';
import { Effects } from './effects.js';
import { EventDetails } from './event.dialog.js';

const COLUMNS: Column<LoggedEvent>[] = [
  {
    title: 'Event',
    cell: ({ event }) => (
      <>
        <Text fw={500} maw={260} truncate title={event.type}>
          {event.type}
        </Text>
        <Clipped minor width={220}>{`${event.source} · ${event.id}`}</Clipped>
      </>
    ),
  },
  { title: 'What it did', cell: ({ effects }) => <Effects effects={effects} most={3} /> },
  { title: 'Subject', cell: ({ event }) => <SubjectLink id={event.subject} /> },
  { title: 'Accepted', cell: ({ acceptedAt }) => <When at={acceptedAt} /> },
  {
    title: 'Controls',
    controls: true,
    cell: (logged) => (
      <Button
        variant="default"
        size="xs"
        onClick={() => openDialog(logged.event.type, <EventDetails logged={logged} />, 'lg')}
      >
        View
      </Button>
    ),
  },
];

const identityOf = ({ event, acceptedAt }: LoggedEvent): string => JSON.stringify([event.source, event.id, acceptedAt]);

interface EventsTableProps {
  filter: QueryOf<'GET /v1/event-log'>;
  /** Its name among the lists of one page. */
  list?: string;
  /** The title of a column that would say the same in every row. */
  without?: string;
  empty: ReactNode;
}

export function EventsTable({ filter, list, without, empty }: EventsTableProps): ReactNode {
  const pages = usePages('GET /v1/event-log', filter, list);
  const oldestFirst = pages.result.data?.items.toReversed() ?? [];
  // One request may hold an event twice, and then nothing but their order tells the two apart.
  const keyOf = (logged: LoggedEvent): string => {
    const identity = identityOf(logged);
    return identity + oldestFirst.filter((other) => identityOf(other) === identity).indexOf(logged);
  };
  const columns = COLUMNS.filter(({ title }) => title !== without);
  return <PagedTable label="Events" {...{ pages, columns, keyOf, empty }} />;
}
