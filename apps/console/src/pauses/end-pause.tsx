import { Button, type ButtonProps, Text } from '@mantine/core';
import type { Morrow, Pause, PausePreview } from '@morrow/client';
import { type ReactNode, useCallback } from 'react';
import { useCan } from '../api/caller.js';
import { type Plan, usePlan } from '../components/confirm.js';
import { Failure } from '../components/failure.js';
import { DialogForm, openDialog } from '../components/form-dialog.js';
import { counted } from '../components/format.js';
import { Loading } from '../components/loaded.js';
import { RateField } from './pause.form.js';
import { describeScope, rateOf } from './pauses.js';

async function planEnd(client: Morrow, pause: Pause): Promise<Plan<Pause>> {
  const input = { params: { id: pause.id }, query: { dryRun: 'true' } };
  const { count } = (await client.request('DELETE /v1/pauses/{id}', input)) as PausePreview;
  const holds = `The pause of ${describeScope(pause)} holds ${count === 0 ? 'nothing' : counted(count, 'action')}.`;
  return { reach: `${holds} All that it holds by then goes, oldest first, unless another pause covers it.` };
}

function EndForm({ pause }: { pause: Pause }): ReactNode {
  const { plan, error } = usePlan(useCallback((client: Morrow) => planEnd(client, pause), [pause]));
  const isReleasing = pause.status === 'releasing';
  return (
    <DialogForm
      label={isReleasing ? 'Change the rate' : 'End the pause'}
      disabled={!plan}
      act={(client, field) => client.pauses.end(pause.id, { perSecond: rateOf(field('perSecond')) })}
      done={({ perSecond }) => `The pause has ended${perSecond ? `, and releases ${perSecond} a second` : ''}.`}
    >
      {plan ? <Text>{plan.reach}</Text> : error ? <Failure error={error} /> : <Loading />}
      <RateField initial={pause.perSecond} />
    </DialogForm>
  );
}

/** For one that is releasing already, it changes the rate. */
export function EndPauseButton({ pause, ...button }: ButtonProps & { pause: Pause }): ReactNode {
  if (!useCan('operator')) return null;
  const [label, title] = pause.status === 'releasing' ? ['Rate', 'Change the rate?'] : ['End', 'End the pause?'];
  return (
    <Button variant="default" size="xs" onClick={() => openDialog(title, <EndForm pause={pause} />)} {...button}>
      {label}
    </Button>
  );
}
