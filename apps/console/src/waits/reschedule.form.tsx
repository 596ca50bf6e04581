import { Group, NativeSelect, Paper, SegmentedControl, Text, TextInput } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import type { Morrow, NewTime } from '@morrow/client';
import { type ReactNode, useMemo, useState } from 'react';
import { useApi } from '../api/reading.js';
import { usePlan } from '../components/confirm.js';
import { Failure } from '../components/failure.js';
import { DialogForm } from '../components/form-dialog.js';
import { VIEWER_ZONE } from '../components/format.js';
import { Explanation, InBothZones } from '../components/instant.js';
import { Notes } from '../components/status.js';
import { planOperation } from './wait-plan.js';
import type { WaitTarget } from './wait-target.js';

const MODES = ['From now', 'Date and time', 'Phrase'];
const UNITS = ['minutes', 'hours', 'days', 'business days', 'weeks', 'months'];

interface RescheduleProps {
  target: WaitTarget;
  /** The workflow's zone. */
  zone?: string;
}

export function RescheduleForm({ target, zone }: RescheduleProps): ReactNode {
  const [form, setForm] = useState({ mode: 'From now', amount: '1', unit: 'hours', date: '', phrase: '' });
  const set = (change: Partial<typeof form>): void => setForm((before) => ({ ...before, ...change }));
  const time = useMemo((): NewTime | undefined => {
    const { mode, amount, unit, date, phrase } = form;
    if (mode === 'From now') return amount ? { for: { amount, unit }, timezone: VIEWER_ZONE } : undefined;
    const until = mode === 'Phrase' ? phrase.trim() : date;
    return until ? { until, timezone: VIEWER_ZONE } : undefined;
  }, [form]);
  const [timing] = useDebouncedValue(time, 200);
  const { data, error } = useApi('POST /v1/time/resolve', { body: { timing: timing ?? {} } }, { enabled: !!timing });
  const preview = timing === time && !error ? data : undefined;
  const isReadable = preview !== undefined;
  const { plan, error: refusal } = usePlan(
    useMemo(
      () =>
        timing && isReadable ? (client: Morrow) => planOperation(client, target, { reschedule: timing }) : undefined,
      [target, timing, isReadable],
    ),
  );
  return (
    <DialogForm label="Reschedule" act={(client) => plan!.act!(client)} done={(report) => report} disabled={!plan?.act}>
      <Text>A rescheduled wait leaves its queue and no longer follows its subject.</Text>
      <SegmentedControl aria-label="Kind of time" data={MODES} value={form.mode} onChange={(mode) => set({ mode })} />
      {form.mode === 'From now' && (
        <Group grow>
          <TextInput
            label="Amount"
            inputMode="decimal"
            value={form.amount}
            onChange={({ target }) => set({ amount: target.value })}
            data-autofocus
          />
          <NativeSelect
            label="Unit"
            data={UNITS}
            value={form.unit}
            onChange={({ target }) => set({ unit: target.value })}
          />
        </Group>
      )}
      {form.mode === 'Date and time' && (
        <TextInput
          type="datetime-local"
          label={`In ${VIEWER_ZONE}`}
          value={form.date}
          onChange={({ target }) => set({ date: target.value })}
        />
      )}
      {form.mode === 'Phrase' && (
        <TextInput
          label={`In ${VIEWER_ZONE}`}
          placeholder="next friday 1pm"
          value={form.phrase}
          onChange={({ target }) => set({ phrase: target.value })}
        />
      )}
      <Paper role="status" bg="var(--inset)" p="sm" mih={72}>
        {!time && <Text c="dimmed">The new time will show here.</Text>}
        {time && error && <Text c="var(--mantine-color-error)">{error.message}</Text>}
        {preview && (
          <>
            <InBothZones at={preview.at} zone={zone} />
            <Explanation lines={preview.explanation} />
            <Notes notes={preview.notes} />
            {Date.parse(preview.at) <= Date.now() && (
              <Text fw={600}>That time has passed, so the wait would end at once.</Text>
            )}
          </>
        )}
      </Paper>
      <Failure error={refusal} />
      {plan?.reach}
    </DialogForm>
  );
}
