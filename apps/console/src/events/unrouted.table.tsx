import { Anchor, Paper, Text } from '@mantine/core';
import type { UnroutedEvents } from '@morrow/client';
import { Radio } from 'lucide-react';
import type { ReactNode } from 'react';
import { href } from '../api/address.js';
import { LIVE_MS, useApi } from '../api/reading.js';
import { Empty } from '../components/empty.js';
import { counted } from '../components/format.js';
import { When } from '../components/instant.js';
import { Loaded } from '../components/loaded.js';
import { type Column, DataTable } from '../components/table.js';

const COLUMNS: Column<UnroutedEvents['items'][number]>[] = [
  {
    title: 'Type',
    cell: ({ type }) => (
      <Anchor href={href(['events'], { type })} fw={500} style={{ overflowWrap: 'anywhere' }}>
        {type}
      </Anchor>
    ),
  },
  { title: 'Events', cell: ({ count }) => count.toLocaleString() },
  { title: 'Last', cell: ({ lastAt }) => <When at={lastAt} /> },
];

export function UnroutedTable(): ReactNode {
  return (
    <Loaded result={useApi('GET /v1/event-log/unrouted', {}, { everyMs: LIVE_MS })}>
      {({ items, others }) => (
        <>
          <Text c="dimmed">
            No workflow cared for these when they came. All are counted, and the newest 1,000 are kept.
            {others > 0 && ` ${counted(others, 'event')} had other types than these.`}
          </Text>
          <Paper withBorder>
            {items.length > 0 ? (
              <DataTable label="Unused types" columns={COLUMNS} rows={items} keyOf={({ type }) => type} />
            ) : (
              <Empty icon={Radio} title="No event has gone unused">
                A mistyped type would show here.
              </Empty>
            )}
          </Paper>
        </>
      )}
    </Loaded>
  );
}
