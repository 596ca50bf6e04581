import type { ReactNode } from 'react';
import { ActButton } from '../components/act-button.js';

export function ClearLog({ workflow }: { workflow: string }): ReactNode {
  return (
    <ActButton
      needs="admin"
      size="sm"
      ask={{
        title: `Clear the log of ${workflow}?`,
        body: 'All of its runs are deleted, whatever the other filters say, and those that are unfinished are cancelled. This cannot be undone.',
        label: 'Clear log',
        danger: true,
      }}
      act={(client) => client.request('DELETE /v1/runs', { query: { workflow } })}
      done={({ removing }) => (removing ? 'The runs are cancelled, and are being removed.' : 'The log is cleared.')}
    >
      Clear log
    </ActButton>
  );
}
