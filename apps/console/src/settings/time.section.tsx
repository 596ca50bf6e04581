import { Button, Group, NativeSelect, Stack } from '@mantine/core';
import type { WorkspaceSettings } from '@morrow/client';
import { type ReactNode, useState } from 'react';
import { useAct } from '../api/acting.js';
import { useCan } from '../api/caller.js';
import { queryClient } from '../api/query-client.js';
import { save } from '../api/saving.js';
import { Facts } from '../components/data-text.js';
import { Failure } from '../components/failure.js';
import { Section } from '../components/page.js';
import { submitting } from '../components/submitting.js';
import { ZonePicker } from '../components/zone-picker.js';

const ORDERS = [
  { value: '', label: 'Refused as ambiguous' },
  { value: 'dmy', label: '3 April: day first' },
  { value: 'mdy', label: 'March 4: month first' },
];

type Changed = Partial<Record<'timezone' | 'dateOrder', string>>;

/** Only what the user has changed is theirs to save: the rest follows the server. */
function TimeForm({ settings }: { settings: WorkspaceSettings }): ReactNode {
  const [edit, setEdit] = useState<{ base: WorkspaceSettings; changed: Changed }>();
  const { base = settings, changed = {} } = edit ?? {};
  const change = (more: Changed): void => setEdit({ base, changed: { ...changed, ...more } });
  const keys = (['timezone', 'dateOrder'] as const).filter(
    (key) => key in changed && changed[key] !== (base[key] ?? ''),
  );
  const view = (of: Changed): Record<string, string | null> =>
    Object.fromEntries(keys.map((key) => [key, of[key]?.trim() || null]));
  const saving = useAct(
    async (client) => {
      await save({
        what: 'these settings',
        base,
        read: () => client.tagged('GET /v1/workspace'),
        view,
        mine: view(changed),
        write: (condition) => client.request('PATCH /v1/workspace', { body: view(changed), ...condition }),
      });
      await queryClient.refetchQueries({ queryKey: ['GET /v1/workspace'] });
      setEdit(undefined);
    },
    { done: 'Saved.', inline: true },
  );
  return (
    <Stack component="form" onSubmit={submitting(() => saving.mutate())}>
      <Group align="flex-end">
        <ZonePicker
          w={300}
          value={changed.timezone ?? settings.timezone}
          onChange={(timezone) => change({ timezone })}
          withAsterisk={false}
          required
        />
        <NativeSelect
          label="A date such as 03/04/2027"
          w={240}
          data={ORDERS}
          value={changed.dateOrder ?? settings.dateOrder ?? ''}
          onChange={({ target }) => change({ dateOrder: target.value })}
        />
        <Button type="submit" loading={saving.isPending} disabled={keys.length === 0}>
          Save
        </Button>
      </Group>
      <Failure error={saving.error} />
    </Stack>
  );
}

export function TimeSection({ settings }: { settings: WorkspaceSettings }): ReactNode {
  const { timezone, dateOrder = '' } = settings;
  const order = ORDERS.find(({ value }) => value === dateOrder)?.label;
  return (
    <Section
      title="Zone and dates"
      description="For workflows that do not name their own. Schedules follow a change at once."
    >
      {useCan('admin') ? (
        <TimeForm settings={settings} />
      ) : (
        <Facts of={{ 'Time zone': timezone, 'A date such as 03/04/2027': order }} />
      )}
    </Section>
  );
}
