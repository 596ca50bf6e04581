import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { useApi } from '../../api/reading.js';
import type { Field } from '../draft/field.js';
import { ChoiceField, DurationField, Fold, TemplateField, TextField, ZoneField } from './fields.js';
import { ListenerFields } from './listener-fields.js';
import { EntriesField } from './structured-fields.js';
import { useAside } from './use-aside.js';
import { DateOrder } from './wait-form.js';

const POLICIES = { allow: 'Start it too', skip: 'Do not start it', replace: 'Start it, and cancel the old one' };

function Overlap({ field, isScheduled }: { field: Field; isScheduled: boolean }): ReactNode {
  const usual = isScheduled ? 'skip' : 'allow';
  const policy = field.at('policy').text || usual;
  const aside = useAside(field);
  function choose(chosen: unknown): void {
    if (policy !== 'allow' || field.at('key').isSet) aside.keep('key', field.at('key').value);
    const key = aside.get('key');
    if (chosen === usual && (chosen === 'allow' || key === undefined)) return field.set(undefined);
    field.assign({ policy: chosen, key: key ?? (isScheduled ? undefined : '{{ subject.id }}') });
  }
  return (
    <Fold title="Overlapping runs" of={[field]}>
      <ChoiceField
        field={field.at('policy').through(policy, choose)}
        label="While a run is unfinished, for a new one"
        choices={POLICIES}
      />
      {policy !== 'allow' && (
        <TemplateField
          field={field.at('key').through(field.at('key').value, (key) => field.assign({ policy, key }))}
          label="Key"
          hint="Only runs with the same key overlap"
        />
      )}
    </Fold>
  );
}

export function SettingsForm({ workflow }: { workflow: Field }): ReactNode {
  const workspace = useApi('GET /v1/workspace', {}).data;
  const overlap = workflow.at('overlap');
  const limits = workflow.at('limits').sparse;
  return (
    <>
      <TextField field={workflow.at('description')} label="Description" rows={2} />
      <ZoneField
        field={workflow.at('timezone')}
        inherited={workspace?.timezone ?? ''}
        hint="For its waits, dates and schedule"
      />
      <DateOrder field={workflow.at('dateOrder')} inherited="As in the workspace" />
      <Fold title="Cancel on an event" of={[workflow.at('cancelOn')]}>
        <Text size="xs" c="dimmed">
          A matching event cancels the unfinished runs that started before it.
        </Text>
        <EntriesField field={workflow.at('cancelOn').sparse} noun="event" blank={{ event: '', match: 'subject' }}>
          {(entry) => <ListenerFields field={entry} />}
        </EntriesField>
      </Fold>
      {(!workflow.at('collect').isSet || overlap.isSet) && (
        <Overlap field={overlap} isScheduled={workflow.at('trigger').at('schedule').isSet} />
      )}
      <Fold title="Limits" of={[limits]}>
        <DurationField field={limits.at('delay')} label="Longest wait" placeholder="10 years" />
        <DurationField field={limits.at('run')} label="Longest run" placeholder="No limit" />
      </Fold>
    </>
  );
}
