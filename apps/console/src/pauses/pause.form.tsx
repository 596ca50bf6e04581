import {
  Autocomplete,
  Button,
  type ButtonProps,
  Group,
  Radio,
  Select,
  SimpleGrid,
  Text,
  TextInput,
} from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import type { Morrow, Pause as Paused, PauseRequest } from '@morrow/client';
import { Pause } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import { useCan } from '../api/caller.js';
import { useAll, useApi } from '../api/reading.js';
import { type Plan, usePlan } from '../components/confirm.js';
import { Failure } from '../components/failure.js';
import { DialogForm, openDialog } from '../components/form-dialog.js';
import { counted, formatInstant } from '../components/format.js';
import { describeScope, rateOf, type Scope } from './pauses.js';

const KINDS = { all: 'Everything', endpoint: 'An endpoint', workflow: 'A workflow', step: 'A step' };
type Kind = keyof typeof KINDS;

function stepIdsIn(parent: unknown): string[] {
  const { steps } = parent as { steps?: unknown };
  if (!Array.isArray(steps)) return [];
  return steps.flatMap((step: { id?: string }) => [...(step.id ? [step.id] : []), ...stepIdsIn(step)]);
}

interface Chosen {
  value: string;
  onChange: (value: string) => void;
}

function WorkflowField({ value, onChange }: Chosen): ReactNode {
  const { data: workflows = [] } = useAll('GET /v1/workflows');
  const names = new Set([...workflows.map(({ name }) => name), '$later', ...(value ? [value] : [])]);
  return (
    <Select
      label="Workflow"
      data={[...names]}
      value={value || null}
      onChange={(name) => onChange(name ?? '')}
      limit={100}
      searchable
    />
  );
}

/** Any id may be typed, since a step of an older version can be paused too. */
function StepField({ workflow: name, ...chosen }: Chosen & { workflow: string }): ReactNode {
  const { data } = useApi('GET /v1/workflows/{name}', { params: { name } }, { enabled: /^[^$]/.test(name) });
  const ids = [...new Set(stepIdsIn(data?.published?.document ?? {}))];
  return <Autocomplete label="Step" description="An action, or a block with all in it" data={ids} {...chosen} />;
}

async function planPause(client: Morrow, request: PauseRequest): Promise<Plan<Paused>> {
  const { count, until, ...scope } = await client.pauses.preview(request);
  const ahead =
    count === 0 ? 'Nothing is waiting to go there' : `It may come to hold what follows ${counted(count, 'wait')}`;
  const end = until ? `It ends by itself on ${formatInstant(until)}.` : 'It lasts until somebody ends it.';
  const { items } = await client.request('GET /v1/pauses');
  const isPaused = items.some((other) => other.status === 'paused' && describeScope(other) === describeScope(scope));
  const again = isPaused
    ? ' That is paused already: with the same reason, this replaces that pause’s end and rate.'
    : '';
  return { reach: `This pauses ${describeScope(scope)}. ${ahead}. ${end}${again}` };
}

/** The body of a dialog. `scope` is what it offers at first. */
export function PauseForm({ scope = {} }: { scope?: Scope }): ReactNode {
  const [kind, setKind] = useState<Kind>(
    (['step', 'workflow', 'endpoint'] as const).find((key) => scope[key]) ?? 'all',
  );
  const [typed, setTyped] = useState({ workflow: '', step: '', endpoint: '', until: '', ...scope });
  const bound = (name: keyof typeof typed): Chosen => ({
    value: typed[name] ?? '',
    onChange: (value) => setTyped({ ...typed, [name]: value }),
  });
  const request = useMemo((): PauseRequest | undefined => {
    const { workflow, step, endpoint, until } = typed;
    const chosen = { all: { all: true }, endpoint: { endpoint }, workflow: { workflow }, step: { workflow, step } }[
      kind
    ];
    const isWhole = Object.values(chosen).every((value) => String(value ?? '').trim());
    return isWhole ? { ...chosen, until: until.trim() || undefined } : undefined;
  }, [kind, typed]);
  const [settled] = useDebouncedValue(request, 300);
  const { plan, error } = usePlan(useMemo(() => settled && ((client) => planPause(client, settled)), [settled]));
  const isCurrent = settled === request;
  return (
    <DialogForm
      label="Pause"
      disabled={!plan || !isCurrent}
      act={(client, field) =>
        client.pauses.begin({
          ...request,
          reason: field('reason').trim() || undefined,
          perSecond: rateOf(field('perSecond')),
        })
      }
      done={(pause) => `Paused ${describeScope(pause)}.`}
    >
      <Text c="dimmed">
        Events still start runs and waits still end, but no action begins, and no retry is used up.
      </Text>
      <Radio.Group label="What to pause" value={kind} onChange={(value) => setKind(value)}>
        <Group mt={6} gap="md">
          {Object.entries(KINDS).map(([value, label]) => (
            <Radio key={value} value={value} label={label} />
          ))}
        </Group>
      </Radio.Group>
      {kind === 'endpoint' && (
        <Autocomplete
          label="Endpoint"
          description="A URL or a host, “mail server”, or “topic NAME”"
          data={['mail server']}
          {...bound('endpoint')}
        />
      )}
      {(kind === 'workflow' || kind === 'step') && <WorkflowField {...bound('workflow')} />}
      {kind === 'step' && <StepField workflow={typed.workflow ?? ''} {...bound('step')} />}
      <div aria-live="polite" style={{ minHeight: 42 }}>
        {isCurrent && <Text fw={500}>{plan?.reach}</Text>}
        {isCurrent && <Failure error={error} />}
      </div>
      <TextInput name="reason" label="Reason" description="Shown in the log of each run that it holds" />
      <SimpleGrid cols={{ base: 1, xs: 2 }}>
        <TextInput
          label="Until"
          description="Such as “tomorrow 9am” or “2 hours”"
          placeholder="It is ended"
          value={typed.until}
          onChange={({ target }) => bound('until').onChange(target.value)}
        />
        <RateField />
      </SimpleGrid>
    </DialogForm>
  );
}

export function RateField({ initial }: { initial?: number }): ReactNode {
  return (
    <TextInput
      name="perSecond"
      label="Actions a second"
      description="How fast the held actions go when it ends"
      placeholder={initial ? `${initial}, as it is set` : 'No limit'}
      inputMode="decimal"
    />
  );
}

/** Opens the form, and is absent for a key that may not pause. */
export function PauseButton({ scope, ...button }: ButtonProps & { scope?: Scope }): ReactNode {
  if (!useCan('operator')) return null;
  return (
    <Button
      variant="default"
      leftSection={<Pause size={14} />}
      onClick={() => openDialog('Pause actions', <PauseForm scope={scope} />, 'lg')}
      {...button}
    >
      Pause
    </Button>
  );
}
