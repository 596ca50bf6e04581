import type { RunStepDetail } from '@morrow/client';
import type { ReactNode } from 'react';
import { ActButton } from '../components/act-button.js';
import { formatStep } from '../components/format.js';
import { WaitControls } from '../waits/wait-controls.js';
import { oneWait } from '../waits/wait-target.js';

interface StepControlsProps {
  step: Pick<RunStepDetail, 'id' | 'action' | 'wait' | 'replayable' | 'replayedAs'>;
  run: { subject?: string; timezone: string };
}

/** What can be done to a step as it stands: nothing, for most. */
export function StepControls({
  step: { id, action, wait, replayable, replayedAs },
  run,
}: StepControlsProps): ReactNode {
  if (wait) return <WaitControls target={oneWait(wait, formatStep(id), run.subject)} zone={run.timezone} />;
  if (!replayable || !action) return null;
  const again = replayedAs ? ' It has been replayed before.' : '';
  const query = { replayedAs: replayedAs ?? 'none' };
  return (
    <ActButton
      needs="operator"
      ask={{
        title: 'Replay this action?',
        body: `The stored request of “${id}” is sent again, in a new run. The steps after it are not.${again}`,
        label: 'Replay',
      }}
      act={(client) => client.request('POST /v1/actions/{id}/replay', { params: { id: action }, query })}
      done="The action is being sent again."
    >
      {replayedAs ? 'Replay again' : 'Replay'}
    </ActButton>
  );
}
