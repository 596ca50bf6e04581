import { Badge } from '@mantine/core';
import type { Queue } from '@morrow/client';
import { ListOrdered } from 'lucide-react';
import type { ReactNode } from 'react';
import { usePages } from '../api/reading.js';
import { ActButton } from '../components/act-button.js';
import { Empty } from '../components/empty.js';
import { When } from '../components/instant.js';
import { Clipped, RunLink } from '../components/links.js';
import { Page } from '../components/page.js';
import { type Column, PagedTable } from '../components/table.js';

function kindOf({ kind, shared }: Queue): string {
  if (kind === 'lock') return 'Lock';
  return shared ? 'Shared queue' : "A step's queue";
}

function Reset({ queue: { name, shared } }: { queue: Queue }): ReactNode {
  return (
    <ActButton
      needs="operator"
      ask={{
        title: `Reset the queue ${name}?`,
        body: 'It is empty, but keeps the slots of the waits that were taken out of it. After a reset, the next wait counts from when it begins.',
        label: 'Reset',
      }}
      act={(client) => client.request('POST /v1/queues/reset', { body: { name, shared } })}
      done="The queue is reset."
    >
      Reset
    </ActButton>
  );
}

const hasIdleSlots = ({ depth, lastSlot }: Queue): boolean => depth === 0 && Date.parse(lastSlot ?? '') > Date.now();

const COLUMNS: Column<Queue>[] = [
  { title: 'Name', cell: ({ name }) => <Clipped width={360}>{name}</Clipped> },
  {
    title: 'Kind',
    cell: (queue) => <Badge color={queue.kind === 'lock' ? 'orange' : 'indigo'}>{kindOf(queue)}</Badge>,
  },
  { title: 'Depth', cell: ({ depth }) => depth.toLocaleString() },
  {
    title: 'At the front',
    cell: ({ first }) => (first ? <RunLink id={first.run}>{first.step}</RunLink> : <Clipped />),
  },
  { title: 'Last slot', cell: ({ lastSlot }) => (lastSlot ? <When at={lastSlot} /> : <Clipped />) },
  { title: 'Controls', controls: true, cell: (queue) => hasIdleSlots(queue) && <Reset queue={queue} /> },
];

export function QueuesPage(): ReactNode {
  return (
    <Page title="Queues" description="A queue spaces waits out, and a lock admits one step at a time.">
      <PagedTable
        label="Queues"
        pages={usePages('GET /v1/queues', {})}
        columns={COLUMNS}
        keyOf={(queue) => `${kindOf(queue)}/${queue.name}`}
        empty={
          <Empty icon={ListOrdered} title="No queue or lock is in use">
            Give a delay a queue, or a step a lock, and its depth shows here while runs are in line.
          </Empty>
        }
      />
    </Page>
  );
}
