import { Button, Stack, Text } from '@mantine/core';
import type { DeadLetter } from '@morrow/client';
import { MailCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { useApi, usePages } from '../api/reading.js';
import { ActButton } from '../components/act-button.js';
import { DataText, Facts } from '../components/data-text.js';
import { openDialog } from '../components/dialog.js';
import { Empty } from '../components/empty.js';
import { counted, formatInstant } from '../components/format.js';
import { When } from '../components/instant.js';
import { Clipped } from '../components/links.js';
import { Loaded } from '../components/loaded.js';
import { Page } from '../components/page.js';
import { type Column, PagedTable } from '../components/table.js';

const textOf = (base64: string): string =>
  new TextDecoder().decode(Uint8Array.from(atob(base64), (character) => character.charCodeAt(0)));

function Letter({ id }: { id: string }): ReactNode {
  return (
    <Loaded result={useApi('GET /v1/dead-letters/{id}', { params: { id } })}>
      {({ reason, topic, key, at, bytes, headers, payload }) => (
        <Stack style={{ overflowWrap: 'anywhere' }}>
          <Facts
            of={{
              Reason: reason,
              Topic: topic,
              Key: key,
              'Set aside': formatInstant(at),
              Size: counted(bytes, 'byte'),
            }}
          />
          {headers && Object.keys(headers).length > 0 && <DataText label="Headers" value={headers} />}
          <DataText label="Payload" value={textOf(payload)} />
        </Stack>
      )}
    </Loaded>
  );
}

function Controls({ letter: { id, topic } }: { letter: DeadLetter }): ReactNode {
  const params = { id };
  return (
    <>
      <Button variant="default" size="xs" onClick={() => openDialog('Dead letter', <Letter id={id} />, 'xl')}>
        View
      </Button>
      <ActButton
        needs="operator"
        ask={{
          title: 'Replay this message?',
          body: `It is sent to “${topic}” again, unchanged. If it fails again, it returns to this list.`,
          label: 'Replay',
        }}
        act={(client) => client.request('POST /v1/dead-letters/{id}/replay', { params })}
        done="The message was sent again."
      >
        Replay
      </ActButton>
      <ActButton
        needs="admin"
        ask={{
          title: 'Delete this message?',
          body: 'It will never be handled. This cannot be undone.',
          label: 'Delete',
          danger: true,
        }}
        act={(client) => client.request('DELETE /v1/dead-letters/{id}', { params })}
        done="The message is deleted."
      >
        Delete
      </ActButton>
    </>
  );
}

const COLUMNS: Column<DeadLetter>[] = [
  {
    title: 'Reason',
    cell: ({ reason, preview }) => (
      <>
        <Text lineClamp={2} maw={440}>
          {reason}
        </Text>
        <Clipped minor width={440}>
          {preview}
        </Clipped>
      </>
    ),
  },
  { title: 'Topic', cell: ({ topic }) => topic },
  { title: 'Set aside', cell: ({ at }) => <When at={at} /> },
  { title: 'Controls', controls: true, cell: (letter) => <Controls letter={letter} /> },
];

export function DeadLettersPage(): ReactNode {
  return (
    <Page
      title="Dead letters"
      description="Messages that could not be handled, set aside so that the others can go on."
    >
      <PagedTable
        label="Dead letters"
        pages={usePages('GET /v1/dead-letters', {})}
        columns={COLUMNS}
        keyOf={({ id }) => id}
        empty={
          <Empty icon={MailCheck} title="Nothing has been set aside">
            A Kafka record that is not a valid event would be kept here. A webhook that failed is under Actions.
          </Empty>
        }
      />
    </Page>
  );
}
