import { Alert, Anchor } from '@mantine/core';
import { Pause } from 'lucide-react';
import type { ReactNode } from 'react';
import { counted } from '../components/format.js';
import { describeScope, usePauses } from './pauses.js';

export function PauseBanner(): ReactNode {
  const pauses = usePauses().data?.items ?? [];
  const inForce = pauses.filter(({ status }) => status === 'paused');
  const [first, ...others] = inForce.length > 0 ? inForce : pauses;
  if (!first) return null;
  const held = pauses.reduce((sum, pause) => sum + pause.held, 0);
  return (
    <Alert role="status" aria-label="Pauses" color="orange" icon={<Pause size={16} />} py="xs" mb="md">
      <b>{inForce.length > 0 ? 'Paused' : 'Releasing'}:</b> {describeScope(first)}
      {others.length > 0 && `, and ${others.length} more`}.{' '}
      {held === 0 ? 'Nothing is held yet.' : `${counted(held, 'action')} held.`}{' '}
      <Anchor href="#/pauses" c="inherit" fw={600} underline="always">
        See the pauses
      </Anchor>
    </Alert>
  );
}
