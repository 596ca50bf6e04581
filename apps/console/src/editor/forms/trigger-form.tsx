import type { ReactNode } from 'react';
import type { Field } from '../draft/field.js';
import { TRIGGER_KINDS, type TriggerKind, triggerKindOf, withTriggerKind } from '../draft/trigger.edits.js';
import { mappingOf } from '../draft/value.js';
import { CollectFields } from './collect-fields.js';
import { ChoiceField, ConditionField, DurationField, Fold, TextField } from './fields.js';
import { isFormComplete } from './open-form.js';
import { ScheduleForm } from './schedule-form.js';
import { EntriesField } from './structured-fields.js';
import { useAside } from './use-aside.js';

const eventFields = (entry: Field): ReactNode => (
  <>
    <TextField field={entry.at('event')} label="Event type" required placeholder="e.g. order.completed" />
    <ConditionField field={entry.at('if')} label="Only if" placeholder="e.g. event.data.total > 20" />
  </>
);

const canCollect = (kind: TriggerKind): boolean => kind === 'event' || kind === 'any';

export function TriggerForm({ workflow }: { workflow: Field }): ReactNode {
  const trigger = workflow.at('trigger');
  const kind = triggerKindOf(trigger.value);
  const collect = workflow.at('collect');
  const aside = useAside(trigger);

  function switchTo(next: TriggerKind): void {
    if (!isFormComplete()) return;
    const changed = withTriggerKind(trigger.value, next, mappingOf(aside.get('kinds')));
    aside.keep('kinds', changed.kept);
    if (canCollect(kind) || collect.isSet) aside.keep('collect', collect.value);
    workflow.assign({ trigger: changed.trigger, collect: canCollect(next) ? aside.get('collect') : undefined });
  }

  return (
    <>
      <ChoiceField
        field={trigger.quiet.through(kind, (next) => switchTo(next as TriggerKind))}
        label="Start a run"
        choices={TRIGGER_KINDS}
      />
      {kind === 'event' && eventFields(trigger)}
      {(kind === 'any' || kind === 'all') && (
        <EntriesField field={trigger.at(kind)} noun="event" blank={{ event: '' }}>
          {eventFields}
        </EntriesField>
      )}
      {kind === 'all' && (
        <DurationField
          field={trigger.at('within')}
          label="Within"
          placeholder="e.g. 7 days"
          hint="From the first event to the last"
        />
      )}
      {kind === 'schedule' && <ScheduleForm field={trigger.at('schedule')} />}
      {(canCollect(kind) || collect.isSet) && <CollectFields collect={collect} />}
      <Fold title="One run for each subject" of={[workflow.at('forEach')]}>
        <ConditionField
          field={workflow.at('forEach')}
          label="Subjects where"
          placeholder="e.g. has(subject.digest)"
          hint="Starts a run for each stored subject that meets this. Write true for all of them"
        />
      </Fold>
    </>
  );
}
