import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Field } from '../draft/field.js';
import { stepsSeenAbove } from '../draft/outline.js';
import { mappingOf, withMembers } from '../draft/value.js';
import { useEditor } from '../editor.context.js';
import { ChoiceField } from './fields.js';
import { ListenerFields } from './listener-fields.js';
import { AddButton, EntriesField } from './structured-fields.js';
import { OptionalWait } from './wait-form.js';

const BLANK = { event: '', match: 'subject' };

function Events({ waitFor }: { waitFor: Field }): ReactNode {
  if (waitFor.at('any').isSet) {
    return (
      <>
        <Text c="dimmed">The first of these ends the wait.</Text>
        <EntriesField field={waitFor.at('any')} noun="event" blank={BLANK}>
          {(entry) => <ListenerFields field={entry} />}
        </EntriesField>
      </>
    );
  }
  function addSecond(): void {
    const { event, match, if: condition, ...rest } = mappingOf(waitFor.value);
    waitFor.set({ any: [withMembers({}, { event, match, if: condition }), BLANK], ...rest });
  }
  return (
    <>
      <ListenerFields field={waitFor} />
      <AddButton noun="event" onClick={addSecond} />
    </>
  );
}

export function WaitForForm({ waitFor }: { waitFor: Field }): ReactNode {
  const { draft, selected } = useEditor();
  const step = draft.steps.find(({ key }) => key === selected);
  const above = step ? stepsSeenAbove(draft.steps, step) : [];
  const choices = {
    '': 'The run started',
    ...Object.fromEntries(above.map(({ id }) => [id, `The step ${id} began`])),
    ...(step && { [step.id]: 'This step began' }),
  };
  return (
    <>
      <Events waitFor={waitFor} />
      <ChoiceField field={waitFor.at('since')} label="Count the events since" choices={choices} />
      <OptionalWait field={waitFor.at('timeout')} of="timeout" label="Give up after a time" />
    </>
  );
}
