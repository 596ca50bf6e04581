import { Checkbox, Input, Stack, TextInput } from '@mantine/core';
import { isAction, isOutbound } from '@morrow/workflow/language';
import { useState, type ReactNode } from 'react';
import type { Field } from '../draft/field.js';
import { needsOf, type Step } from '../draft/outline.js';
import { canLock } from '../draft/placement.rules.js';
import { idFault, renameStep } from '../draft/step.edits.js';
import { listOf, textOf } from '../draft/value.js';
import { useEditor } from '../editor.context.js';
import { bodyForm } from './body-forms.js';
import {
  ChoiceField,
  ConditionField,
  DefaultedField,
  DurationField,
  Fold,
  NumberField,
  StatusesField,
  TemplateField,
  TextField,
} from './fields.js';
import { invalidIf } from './open-form.js';
import { useAside } from './use-aside.js';
import { OptionalWait } from './wait-form.js';

interface StepProps {
  step: Step;
  field: Field;
}

const NEEDS = {
  previous: 'After the step before it',
  all: 'When all of these have completed',
  any: 'When one of these has completed',
  ended: 'When these have completed or been skipped',
};

/** Renames as it is typed, whenever the text is an id that no other step has. */
function IdField({ step, field }: StepProps): ReactNode {
  const { draft, saved } = useEditor();
  const [typed, setTyped] = useState(step.id);
  const fault = idFault(draft.value, step, typed);
  const [wasOff] = useState(saved?.disabledSteps.includes(step.id));
  return (
    <TextInput
      label="Step id"
      className="code-input"
      spellCheck={false}
      value={typed}
      ref={invalidIf(typed === step.id ? undefined : fault)}
      error={fault ?? field.at('id').error}
      description={wasOff && 'The switch belongs to the id: under another one, this step is on again'}
      onChange={({ target: { value: id } }) => {
        setTyped(id);
        if (!idFault(draft.value, step, id)) draft.fillIn(renameStep(draft.value, step, id));
      }}
    />
  );
}

function NeedsField({ step, field }: StepProps): ReactNode {
  const { draft } = useEditor();
  const needs = field.at('needs');
  const { mode, ids } = needsOf(step.value);
  const siblings = (step.parent?.children ?? draft.outline).filter((other) => other !== step && other.kind !== 'later');
  const before = siblings.findLast(({ index }) => index < step.index);
  const write = (chosen: unknown, list: string[]): void =>
    needs.set(chosen === 'previous' ? undefined : chosen === 'all' ? list : { [chosen as string]: list });
  const aside = useAside(needs);
  function choose(chosen: unknown): void {
    if (mode !== 'previous') aside.keep('steps', ids);
    const list = listOf(aside.get('steps')).map(textOf);
    write(chosen, list.length === 0 && before ? [before.id] : list);
  }
  return (
    <>
      <ChoiceField field={needs.through(mode, choose)} label="Ready" choices={NEEDS} />
      {mode !== 'previous' && (
        <Checkbox.Group aria-label="Steps to wait for" value={ids} onChange={(list) => write(mode, list)}>
          <Stack gap={6}>
            {[...new Set([...siblings.map(({ id }) => id), ...ids])].map((id) => (
              <Checkbox key={id} value={id} label={id} />
            ))}
            {mode === 'all' && <Input.Description>With none, it starts when its list does</Input.Description>}
          </Stack>
        </Checkbox.Group>
      )}
    </>
  );
}

function Pacing({ field }: { field: Field }): ReactNode {
  const retry = field.at('retry').sparse;
  const throttle = field.at('throttle').sparse;
  return (
    <Fold title="Retries and rate" of={[retry, throttle]}>
      {(field.at('http').isSet || retry.at('on').isSet) && (
        <StatusesField field={retry.at('on')} label="Also retry on" hint="408, 429 and 5xx are always retried" />
      )}
      <div className="halves">
        <NumberField field={retry.at('attempts')} label="Attempts" placeholder="8" />
        <DurationField field={retry.at('backoff')} label="First wait" placeholder="5 seconds" />
        <NumberField field={retry.at('factor')} label="Each wait longer by" placeholder="Automatic" />
        <Checkbox
          mt={33}
          label="Spread the waits"
          checked={retry.at('jitter').value !== false}
          onChange={({ target }) => retry.at('jitter').set(target.checked && undefined)}
        />
        <NumberField field={throttle.at('limit')} label="At most" placeholder="No limit" />
        <DurationField field={throttle.at('per')} label="Attempts in" placeholder="e.g. 1 minute" />
      </div>
      {throttle.isSet && (
        <TemplateField field={throttle.at('key')} label="Share the limit under the key" placeholder="This step's own" />
      )}
    </Fold>
  );
}

function Cap({ field }: { field: Field }): ReactNode {
  const cap = field.sparse;
  return (
    <Fold title="Cap" of={[cap]}>
      <div className="halves">
        <NumberField field={cap.at('limit')} label="Most times" placeholder="No cap" />
        <DurationField field={cap.at('per')} label="In any span of" placeholder="e.g. 1 week" />
      </div>
      <TemplateField
        field={cap.at('key')}
        label="For the key"
        placeholder="e.g. mail-{{ subject.id }}"
        hint="All workflows share a key. Past the cap the step is skipped, and the next goes on"
      />
    </Fold>
  );
}

export function StepForm({ step, field }: StepProps): ReactNode {
  const { kind } = step;
  const isWait = kind === 'delay' || kind === 'later';
  const [condition, lock] = [field.at('if'), field.at('lock')];
  // A key that this kind does not take still gets its field, or there would be no way to remove it.
  const hasCondition = kind !== 'block' && (kind !== 'delay' || condition.isSet);
  const hasDelayedStart = kind !== 'delay' && ((!isWait && kind !== 'redirect') || field.at('delay').isSet);
  return (
    <>
      <IdField step={step} field={field} />
      {bodyForm(kind, field)}
      {hasDelayedStart && (
        <Fold title="Delayed start" of={[field.at('delay')]}>
          <OptionalWait field={field.at('delay')} of="delay" label="Wait before this step" />
        </Fold>
      )}
      <Fold
        title="Conditions and order"
        of={[
          ...(hasCondition ? [condition] : []),
          lock,
          ...['needs', 'notAfter', 'onError'].map((key) => field.at(key)),
        ]}
      >
        {hasCondition && (
          <ConditionField
            field={condition}
            label="Only if"
            placeholder="e.g. event.data.total > 20"
            hint="Checked again after a wait"
          />
        )}
        <NeedsField step={step} field={field} />
        <TemplateField
          field={field.at('notAfter')}
          label="Not after"
          hint="Past this instant nothing in the step begins, retries included"
        />
        {(canLock(step) || lock.isSet) && (
          <TemplateField
            field={lock}
            label="Lock"
            placeholder="e.g. contact-{{ subject.id }}"
            hint="One step at a time for this key"
          />
        )}
        <DefaultedField
          field={field.at('onError')}
          label="If it fails"
          choices={{ stop: 'Skip the steps after it', continue: 'Go on' }}
        />
      </Fold>
      {isAction(kind) && (isOutbound(kind) || field.at('retry').isSet || field.at('throttle').isSet) && (
        <Pacing field={field} />
      )}
      {((kind !== 'delay' && kind !== 'redirect') || field.at('cap').isSet) && <Cap field={field.at('cap')} />}
      <Fold title="Description" of={[field.at('description')]}>
        <TextField field={field.at('description')} label="Description" hideLabel rows={2} />
      </Fold>
    </>
  );
}
