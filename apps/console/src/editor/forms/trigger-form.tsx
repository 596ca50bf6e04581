import { type ReactNode, useState } from 'react';
import type { Field } from '../draft/field.js';
import { TRIGGER_KINDS, type TriggerKind, triggerKindOf, withTriggerKind } from '../draft/trigger.edits.js';
import { ChoiceField, ConditionField, DurationField, Fold, TextField } from './fields.js';
import { ScheduleForm } from './schedule-form.js';
import { EntriesField } from './structured-fields.js';

const eventFields = (entry: Field): ReactNode => (
  <>
    <TextField field={entry.at('event')} label="Event type" required placeholder="e.g. order.completed" />
    <ConditionField field={entry.at('if')} label="Only if" placeholder="e.g. event.data.total > 20" />
  </>
);

export function TriggerForm({ workflow }: { workflow: Field }): ReactNode {
  const trigger = workflow.at('trigger');
  const kind = triggerKindOf(trigger.value);
  const [left, setLeft] = useState<Partial<Record<TriggerKind, unknown>>>({});

  function switchTo(next: TriggerKind): void {
    setLeft({ ...left, [kind]: trigger.value });
    trigger.set(left[next] ?? withTriggerKind(trigger.value, next));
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
