import { Anchor, Badge, Paper, Text } from '@mantine/core';
import type { Pause } from '@morrow/client';
import { Pause as PauseIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { href } from '../api/address.js';
import { LIVE_MS } from '../api/reading.js';
import { Empty } from '../components/empty.js';
import { counted } from '../components/format.js';
import { Relative, When } from '../components/instant.js';
import { Clipped } from '../components/links.js';
import { Loaded } from '../components/loaded.js';
import { Page } from '../components/page.js';
import { type Column, DataTable } from '../components/table.js';
import { EndPauseButton } from './end-pause.js';
import { PauseButton } from './pause.form.js';
import { describeScope, usePauses } from './pauses.js';

function Held({ pause: { id, held, oldestDueAt } }: { pause: Pause }): ReactNode {
  if (held === 0) return <Text c="dimmed">Nothing</Text>;
  return (
    <>
      <Anchor href={href(['waits'], { pause: id })} fw={500}>
        {counted(held, 'action')}
      </Anchor>
      {oldestDueAt && (
        <Text size="xs" c="dimmed">
          The first fell due <Relative at={oldestDueAt} />
        </Text>
      )}
    </>
  );
}

function End({ pause: { status, until, perSecond } }: { pause: Pause }): ReactNode {
  return (
    <>
      {status === 'releasing' ? (
        <Badge color="blue">Releasing</Badge>
      ) : until ? (
        <When at={until} />
      ) : (
        'When it is ended'
      )}
      {perSecond && <Clipped minor>{`At ${perSecond} a second`}</Clipped>}
    </>
  );
}

const COLUMNS: Column<Pause>[] = [
  {
    title: 'Paused',
    cell: (pause) => (
      <>
        <Text fw={500}>{describeScope(pause).replace(/^./, (first) => first.toUpperCase())}</Text>
        <Clipped minor>{pause.reason}</Clipped>
      </>
    ),
  },
  { title: 'Holds', cell: (pause) => <Held pause={pause} /> },
  { title: 'Since', cell: ({ createdAt }) => <When at={createdAt} /> },
  { title: 'Ends', cell: (pause) => <End pause={pause} /> },
  { title: 'Controls', controls: true, cell: (pause) => <EndPauseButton pause={pause} /> },
];

export function PausesPage(): ReactNode {
  return (
    <Page
      title="Pauses"
      description="A pause holds actions, and lets them go in order when it ends."
      actions={<PauseButton variant="filled" />}
    >
      <Loaded result={usePauses(LIVE_MS)}>
        {({ items }) => (
          <Paper withBorder>
            {items.length > 0 ? (
              <DataTable label="Pauses" columns={COLUMNS} rows={items} keyOf={({ id }) => id} />
            ) : (
              <Empty icon={PauseIcon} title="Nothing is paused">
                Pause an endpoint while it is down, so that no retry is used up, or a workflow while you mend it.
              </Empty>
            )}
          </Paper>
        )}
      </Loaded>
    </Page>
  );
}
