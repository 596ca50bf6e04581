import { Anchor, Group, NativeSelect, Paper, Stack, Text, Title } from '@mantine/core';
import type { ReactNode } from 'react';
import { href, useAddress } from '../api/address.js';
import { LIVE_MS, useOptional, usePages } from '../api/reading.js';
import { DataText } from '../components/data-text.js';
import { Loaded } from '../components/loaded.js';
import { Page } from '../components/page.js';
import { PagedTable } from '../components/table.js';
import { EventsTable } from '../events/events.table.js';
import { WAIT_COLUMNS } from '../waits/waits.page.js';
import { ActionsTable } from './actions.table.js';
import { EraseButton, ErasureProgress } from './erasure.js';

const SHOWN = [
  { value: 'completed', label: 'Sent' },
  { value: 'failed', label: 'Failed' },
  { value: 'skipped', label: 'Skipped' },
  { value: 'cancelled', label: 'Cancelled' },
  { value: 'pending', label: 'Not yet reached' },
  { value: 'all', label: 'All' },
] as const;

function Part({ title, beside, children }: { title: string; beside?: ReactNode; children: ReactNode }): ReactNode {
  return (
    <Stack role="region" aria-label={title} gap="xs">
      <Group justify="space-between">
        <Title order={2}>{title}</Title>
        {beside}
      </Group>
      {children}
    </Stack>
  );
}

const none = (text: string): ReactNode => (
  <Text c="dimmed" p="md">
    {text}
  </Text>
);

function Attributes({ id }: { id: string }): ReactNode {
  return (
    <Part title="Attributes">
      <Loaded result={useOptional('GET /v1/subjects/{id}', { params: { id } }, () => LIVE_MS)}>
        {(attributes) =>
          attributes ? (
            <DataText label="Attributes" value={attributes} />
          ) : (
            <Paper withBorder>{none('None are stored.')}</Paper>
          )
        }
      </Loaded>
    </Part>
  );
}

function Sent({ id }: { id: string }): ReactNode {
  const { query, setQuery } = useAddress();
  const { value } = SHOWN.find((choice) => choice.value === query.status) ?? SHOWN[0];
  const choice = (
    <NativeSelect
      size="xs"
      aria-label="Actions to show"
      data={SHOWN}
      value={value}
      onChange={({ target }) => setQuery({ status: target.value })}
    />
  );
  return (
    <Part title="What was sent" beside={choice}>
      <ActionsTable
        label="Actions"
        subject={id}
        status={value === 'all' ? undefined : value}
        list="actions"
        empty={none(value === 'completed' ? 'The log has nothing that was sent.' : 'The log has no such action.')}
      />
    </Part>
  );
}

function ToCome({ id }: { id: string }): ReactNode {
  return (
    <Part title="Still to come">
      <PagedTable
        label="Waits"
        pages={usePages('GET /v1/waits', { subject: id }, 'waits')}
        columns={WAIT_COLUMNS.filter(({ title }) => title !== 'Subject')}
        keyOf={(wait) => wait.id}
        empty={none('Nothing is waiting.')}
      />
    </Part>
  );
}

export function SubjectPage({ id }: { id: string }): ReactNode {
  const runs = (
    <Anchor href={href(['runs'], { subject: id })} underline="always">
      its runs
    </Anchor>
  );
  return (
    <Page
      title={id}
      parent={['Subjects', '#/subjects']}
      description={<>Open an action to see what was sent and why it went then, or list {runs}.</>}
      actions={<EraseButton id={id} />}
    >
      <ErasureProgress id={id} />
      <Sent id={id} />
      <ToCome id={id} />
      <Attributes id={id} />
      <Part title="Events">
        <EventsTable
          filter={{ subject: id }}
          list="events"
          without="Subject"
          empty={none('The log has no event with this subject. Its id must match in full, capitals included.')}
        />
      </Part>
    </Page>
  );
}
