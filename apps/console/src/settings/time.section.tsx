import { Autocomplete, Button, Group, NativeSelect, Stack } from '@mantine/core';
import type { WorkspaceSettings } from '@morrow/client';
import { type ReactNode, useState } from 'react';
import { useAct } from '../api/acting.js';
import { useCan } from '../api/caller.js';
import { Facts } from '../components/data-text.js';
import { Failure } from '../components/failure.js';
import { Section } from '../components/page.js';
import { submitting } from '../components/submitting.js';

const ZONES = [...new Set(['UTC', ...Intl.supportedValuesOf('timeZone')])];
const ORDERS = [
  { value: '', label: 'Refused as ambiguous' },
  { value: 'dmy', label: '3 April: day first' },
  { value: 'mdy', label: 'March 4: month first' },
];

function TimeForm({ settings }: { settings: WorkspaceSettings }): ReactNode {
  const [timezone, setTimezone] = useState(settings.timezone);
  const [dateOrder, setDateOrder] = useState(settings.dateOrder);
  const save = useAct(
    (client) =>
      client.request('PATCH /v1/workspace', { body: { timezone: timezone.trim(), dateOrder: dateOrder ?? null } }),
    { done: 'Saved.', inline: true },
  );
  return (
    <Stack component="form" onSubmit={submitting(() => save.mutate())}>
      <Group align="flex-end">
        <Autocomplete
          label="Time zone"
          w={280}
          data={ZONES}
          limit={30}
          value={timezone}
          onChange={setTimezone}
          withAsterisk={false}
          required
        />
        <NativeSelect
          label="A date such as 03/04/2027"
          w={240}
          data={ORDERS}
          value={dateOrder ?? ''}
          onChange={({ target }) => setDateOrder((target.value || undefined) as typeof dateOrder)}
        />
        <Button
          type="submit"
          loading={save.isPending}
          disabled={timezone === settings.timezone && dateOrder === settings.dateOrder}
        >
          Save
        </Button>
      </Group>
      <Failure error={save.error} />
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
        <TimeForm key={timezone + dateOrder} settings={settings} />
      ) : (
        <Facts of={{ 'Time zone': timezone, 'A date such as 03/04/2027': order }} />
      )}
    </Section>
  );
}
