import { Button } from '@mantine/core';
import type { ReactNode } from 'react';
import { useCan } from '../api/caller.js';
import { ActButton } from '../components/act-button.js';
import { openDialog } from '../components/form-dialog.js';
import { RescheduleForm } from './reschedule.form.js';
import { planOperation } from './wait-plan.js';
import type { WaitTarget } from './wait-target.js';

export function WaitControls({
  target,
  zone,
  isHeld,
}: {
  target: WaitTarget;
  zone?: string;
  isHeld?: boolean;
}): ReactNode {
  if (!useCan('operator')) return null;
  return (
    <>
      {!isHeld && (
        <>
          <ActButton
            needs="operator"
            ask={{
              title: 'Run now?',
              body: 'The run goes on from there, as if the time had come.',
              label: 'Run now',
            }}
            plan={(client) => planOperation(client, target, 'run-now')}
            done={(report) => report}
          >
            Run now
          </ActButton>
          <Button
            variant="default"
            size="xs"
            onClick={() => openDialog('Reschedule', <RescheduleForm {...{ target, zone }} />)}
          >
            Reschedule
          </Button>
        </>
      )}
      <ActButton
        needs="operator"
        ask={{
          title: 'Cancel for good?',
          body: 'This cannot be undone.',
          label: 'Cancel for good',
          danger: true,
        }}
        plan={(client) => planOperation(client, target, 'cancel')}
        done={(report) => report}
      >
        Cancel
      </ActButton>
    </>
  );
}
