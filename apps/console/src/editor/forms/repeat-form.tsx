import type { ReactNode } from 'react';
import type { Field } from '../draft/field.js';
import { patternFor } from '../draft/schedule.js';
import { ChoiceField, ConditionField, DurationField, NumberField } from './fields.js';
import { ScheduleForm } from './schedule-form.js';
import { useOptions } from './use-aside.js';

const PACES = { every: 'One at once, then at an interval', schedule: 'One at each tick of a schedule' };

export function RepeatForm({ repeat }: { repeat: Field }): ReactNode {
  const pace = repeat.at('schedule').isSet ? 'schedule' : 'every';
  const choose = useOptions(repeat.only('every', 'schedule'), pace);
  const paceField = repeat.quiet.through(pace, (next) =>
    next === 'schedule' ? choose(next, { schedule: patternFor('day') }) : choose('every', { every: '1 hour' }),
  );
  return (
    <>
      <ConditionField
        field={repeat.at('until')}
        label="Until"
        placeholder="e.g. steps.poll.output.body.done"
        hint="Read after each round, and again before the next"
      />
      <NumberField field={repeat.at('times')} label="Most rounds" placeholder="No limit" />
      <ChoiceField field={paceField} label="Rounds" choices={PACES} />
      {pace === 'every' ? (
        <DurationField
          field={repeat.at('every')}
          label="Every"
          tokens="liquid"
          required
          hint="Counted from the first round"
        />
      ) : (
        <ScheduleForm field={repeat.at('schedule')} tokens="liquid" />
      )}
    </>
  );
}
