import { Checkbox, NativeSelect, SegmentedControl, Stack, TextInput } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { DAY_MS } from '../../components/format.js';
import type { Field } from '../draft/field.js';
import { mappingOf, textOf } from '../draft/value.js';
import {
  amountOf,
  dateOf,
  durationOf,
  modeOf,
  reshaped,
  type Shape,
  shapeOf,
  timingOf,
  UNITS,
  type WaitMode,
  writtenOf,
} from '../draft/wait.js';
import { useEditor } from '../editor.context.js';
import type { WaitKey } from '../trials/scenario.js';
import {
  CalendarField,
  ChoiceField,
  DefaultedField,
  DurationField,
  Fold,
  ListField,
  TemplateField,
  TextField,
  ZoneField,
} from './fields.js';
import { isFormComplete } from './open-form.js';
import { useAside, useOptions } from './use-aside.js';
import { WaitPreview } from './wait-preview.js';

const MODES: { value: WaitMode; label: string }[] = [
  { value: 'duration', label: 'Set time' },
  { value: 'date', label: 'Date and time' },
  { value: 'phrase', label: 'Token or phrase' },
];
const STARTS = { run: 'The start of the run', step: 'When this step is ready' };

function SetTime({ length }: { length: Field }): ReactNode {
  const { amount = '', unit = 'minutes' } = amountOf(length.value) ?? {};
  return (
    <div className="halves">
      <TextInput
        label="Amount"
        inputMode="decimal"
        value={amount}
        onChange={({ target }) => /^[\d.,]*$/.test(target.value) && length.set(durationOf(target.value, unit))}
      />
      <NativeSelect
        label="Unit"
        data={UNITS}
        value={unit}
        onChange={({ target }) => length.set(durationOf(amount, target.value))}
      />
    </div>
  );
}

function DateAndTime({ until }: { until: Field }): ReactNode {
  // A picker gives no value while it is partly filled in, and the other's must outlast that.
  const [{ date, time }, setPicked] = useState(dateOf(until.value) ?? { date: '', time: '' });
  function pick(picked: { date: string; time: string }): void {
    setPicked(picked);
    until.set(picked.date && `${picked.date} ${picked.time}`.trim());
  }
  return (
    <div className="halves">
      <TextInput
        type="date"
        label="Date"
        max="9999-12-31"
        value={date}
        onChange={({ target }) => pick({ date: target.value, time })}
      />
      <TextInput type="time" label="Time" value={time} onChange={({ target }) => pick({ date, time: target.value })} />
    </div>
  );
}

function Phrase({ timing, reshape }: { timing: Field; reshape: (to: Shape, fresh: unknown) => void }): ReactNode {
  const isLength = timing.at('for').isSet;
  const { value } = timing.at(isLength ? 'for' : 'until');
  const key = timing.through(isLength ? 'for' : 'until', (chosen) =>
    reshape(chosen === 'for' ? 'length' : 'phrase', value),
  );
  return (
    <>
      <ChoiceField
        field={key}
        label="It gives"
        choices={{ until: 'An instant to wait until', for: 'A length of time to wait for' }}
      />
      {isLength ? (
        <DurationField
          field={timing.at('for')}
          label="Wait for"
          tokens="liquid"
          required
          placeholder="e.g. {{ event.data.days }} days"
        />
      ) : (
        <TemplateField
          field={timing.at('until')}
          label="Wait until"
          required
          hint="Such as “next Friday at 1pm”, “end of the month” or a token"
        />
      )}
    </>
  );
}

function Queue({ queue }: { queue: Field }): ReactNode {
  const choose = useOptions(queue, queue.value ? 'on' : 'off');
  return (
    <>
      <Checkbox
        label="Space runs out in a queue"
        checked={!!queue.value}
        onChange={({ target }) => (target.checked ? choose('on', true) : choose('off', undefined))}
      />
      {!!queue.value && (
        <TemplateField
          field={queue.as(
            (name) => (name === true ? '' : name),
            (name) => name ?? true,
          )}
          label="Queue name"
          placeholder="This step's own"
        />
      )}
    </>
  );
}

function Adjustments({ timing, mode, of }: { timing: Field; mode: WaitMode; of: WaitKey }): ReactNode {
  const { settings } = useEditor();
  const window = timing.at('window').sparse;
  const isLength = timing.at('for').isSet;
  const keys = [
    'offset',
    'at',
    'window',
    'jitter',
    'calendar',
    'queue',
    'dateOrder',
    'strict',
    ...(mode === 'duration' ? ['timezone'] : []),
  ];
  return (
    <Fold title="Adjust the time" of={keys.map((key) => timing.at(key))}>
      <div className="halves">
        <DurationField field={timing.at('offset')} label="Move by" placeholder="e.g. -1 day" />
        <TextField field={timing.at('at')} label="Then at" placeholder="e.g. 09:00" />
      </div>
      <ListField field={window.at('days')} label="Only on" placeholder="e.g. mon-fri" />
      <div className="halves">
        <TextField field={window.at('from')} label="Not before" placeholder="00:00" />
        <TextField field={window.at('to')} label="And before" placeholder="24:00" />
      </div>
      {window.isSet && (
        <DefaultedField
          field={window.at('move')}
          label="Outside those hours"
          choices={{ later: 'Move later', earlier: 'Move earlier' }}
        />
      )}
      <DurationField field={timing.at('jitter')} label="Spread over" placeholder="e.g. 10 minutes" />
      {mode === 'duration' && <ZoneField field={timing.at('timezone')} inherited={settings.timezone} />}
      <CalendarField field={timing.at('calendar')} />
      {((isLength && (of === 'delay' || of === 'later')) || timing.at('queue').isSet) && (
        <Queue queue={timing.at('queue')} />
      )}
      {mode === 'phrase' && !isLength && (
        <>
          <DateOrder field={timing.at('dateOrder')} inherited="As in the workflow" />
          <Checkbox
            label="Take only an RFC 3339 instant"
            checked={!!timing.at('strict').value}
            onChange={({ target }) => timing.at('strict').set(target.checked || undefined)}
          />
        </>
      )}
    </Fold>
  );
}

export function DateOrder({ field, inherited }: { field: Field; inherited: string }): ReactNode {
  return (
    <ChoiceField field={field} label="Read 03/04/2027 as" choices={{ '': inherited, dmy: '3 April', mdy: 'March 4' }} />
  );
}

interface WaitFormProps {
  field: Field;
  of: WaitKey;
}

export function WaitForm({ field, of }: WaitFormProps): ReactNode {
  const { settings, draft, selected } = useEditor();
  const step = draft.steps.find(({ key }) => key === selected);
  const start = of === 'later' ? 'run' : 'step';
  const [first] = useState(field.value);
  const timing = field.quiet.as(timingOf, (changed) => writtenOf(changed, first));
  const value = mappingOf(timing.value);
  const [mode, setMode] = useState(modeOf(value));
  const aside = useAside(field);

  const zone = (
    <ZoneField
      field={timing.at('timezone')}
      inherited={settings.timezone}
      hint={`Times are read in ${textOf(value.timezone) || settings.timezone}`}
    />
  );

  function reshape(to: Shape, fresh: unknown): void {
    if (!isFormComplete()) return;
    const from = shapeOf(value, mode);
    const changed = reshaped(value, { from, to, fresh }, mappingOf(aside.get('shapes')));
    aside.keep('shapes', changed.kept);
    if (mode === 'phrase') aside.keep('phrase', from);
    setMode(to === 'length' ? 'phrase' : to);
    timing.set(changed.timing);
  }

  function switchTo(next: WaitMode): void {
    const tomorrow = new Date(Date.now() + 1.5 * DAY_MS).toISOString().slice(0, 10);
    const fresh = { duration: '1 minute', date: `${tomorrow} 09:00`, phrase: 'tomorrow 9am' }[next];
    reshape(next === 'phrase' && aside.get('phrase') === 'length' ? 'length' : next, fresh);
  }

  return (
    <Stack gap="sm">
      <SegmentedControl
        aria-label="How to say when"
        fullWidth
        size="xs"
        data={MODES}
        value={mode}
        onChange={switchTo}
      />
      {mode === 'duration' && <SetTime length={timing.at('for')} />}
      {mode === 'date' && <DateAndTime until={timing.at('until')} />}
      {mode === 'date' && zone}
      {mode === 'phrase' && <Phrase timing={timing} reshape={reshape} />}
      <WaitPreview step={step} of={of} timing={value} problem={field.error} />
      {mode === 'phrase' && zone}
      {mode !== 'date' && of !== 'collect' && (
        <DefaultedField
          field={timing.at('from')}
          label="Counted from"
          choices={{ [start]: STARTS[start], ...STARTS }}
        />
      )}
      {(mode !== 'duration' || value.ifPast !== undefined) && (
        <DefaultedField
          field={timing.at('ifPast')}
          label="If that has passed"
          choices={{
            run: 'Go on at once',
            skip: 'Skip the step',
            fail: 'Fail the step',
            next: 'Take its next occurrence',
          }}
        />
      )}
      <Adjustments timing={timing} mode={mode} of={of} />
    </Stack>
  );
}

/** A wait that a step may do without, such as a delayed start. */
export function OptionalWait({ field, of, label }: WaitFormProps & { label: string }): ReactNode {
  const choose = useOptions(field, field.isSet ? 'on' : 'off');
  return (
    <Stack gap="sm">
      <Checkbox
        label={label}
        fw={600}
        checked={field.isSet}
        onChange={({ target }) => (target.checked ? choose('on', '1 minute') : choose('off', undefined))}
      />
      {field.isSet && <WaitForm field={field} of={of} />}
    </Stack>
  );
}
