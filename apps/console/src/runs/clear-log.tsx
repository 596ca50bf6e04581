import { Text } from '@mantine/core';
import type { LogCleared, Morrow } from '@morrow/client';
import type { ReactNode } from 'react';
import { ActButton } from '../components/act-button.js';
import type { Plan } from '../components/confirm.js';
import { counted } from '../components/format.js';

async function planClearing(client: Morrow, workflow: string): Promise<Plan<LogCleared>> {
  const { preview } = await client.request('DELETE /v1/runs', { query: { workflow, dryRun: 'true' } });
  if (!preview || preview.ended + preview.unfinished === 0) return { reach: 'It has no runs.' };
  const { asOf, ended, unfinished } = preview;
  const cancels = unfinished > 0 ? `, and cancels the ${unfinished.toLocaleString()} unfinished among them` : '';
  return {
    reach: <Text fw={600}>{`This deletes ${counted(ended + unfinished, 'run')}${cancels}.`}</Text>,
    act: (client) => client.request('DELETE /v1/runs', { query: { workflow, asOf } }),
  };
}

export function ClearLog({ workflow }: { workflow: string }): ReactNode {
  return (
    <ActButton
      needs="admin"
      size="sm"
      ask={{
        title: `Clear the log of ${workflow}?`,
        body: 'These are all of its runs, whatever the other filters say. This cannot be undone.',
        label: 'Clear log',
        danger: true,
      }}
      plan={(client) => planClearing(client, workflow)}
      done={({ removing }) => (removing ? 'The runs are cancelled, and are being removed.' : 'The log is cleared.')}
    >
      Clear log
    </ActButton>
  );
}
