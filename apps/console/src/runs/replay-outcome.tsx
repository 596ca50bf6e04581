import { Anchor } from '@mantine/core';
import type { Action } from '@morrow/client';
import type { ReactNode } from 'react';
import { href } from '../api/address.js';
import type { Status } from '../components/status.js';

const OUTCOMES: Partial<Record<Status, string>> = {
  completed: 'The replay succeeded',
  failed: 'The replay failed too',
  skipped: 'The replay was skipped',
  cancelled: 'The replay was cancelled',
};

/** Leads to an action's latest replay, and says how that went. */
export function ReplayOutcome({ replayedAs, replay }: Pick<Action, 'replayedAs' | 'replay'>): ReactNode {
  if (!replayedAs) return null;
  return (
    <Anchor href={href(['runs', replayedAs])} size="xs" fw={500} title={replay?.notes.at(-1)?.message}>
      {replay ? (OUTCOMES[replay.status] ?? 'The replay is under way') : 'A replay was asked for'}
    </Anchor>
  );
}
