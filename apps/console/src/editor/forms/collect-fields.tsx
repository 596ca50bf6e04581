import { Checkbox } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Field } from '../draft/field.js';
import { mappingOf, withMembers } from '../draft/value.js';
import { timingOf } from '../draft/wait.js';
import { DurationField, Fold, NumberField, TemplateField } from './fields.js';
import { useOptions } from './use-aside.js';
import { OptionalWait } from './wait-form.js';

/** The keys of a timing stand beside the collection's own. */
function timingIn(collect: Field): Field {
  const { key, quiet, max, ...timing } = mappingOf(collect.value);
  const own = collect.quiet.at('timing');
  return own.through(Object.keys(timing).length > 0 ? timing : undefined, (changed) =>
    collect.set(withMembers(withMembers({}, { key }), { ...(changed !== undefined && timingOf(changed)), quiet, max })),
  );
}

export function CollectFields({ collect }: { collect: Field }): ReactNode {
  const choose = useOptions(collect, collect.isSet ? 'on' : 'off');
  return (
    <Fold title="Collect events" of={[collect]}>
      <Checkbox
        label="Make one run of many events"
        description="Its steps begin when the collection closes, and read them as events"
        checked={collect.isSet}
        onChange={({ target }) =>
          target.checked ? choose('on', { key: '{{ subject.id }}', for: '1 hour' }) : choose('off', undefined)
        }
      />
      {collect.isSet && (
        <>
          <TemplateField field={collect.at('key')} label="With the same key" placeholder="All events together" />
          <div className="halves">
            <DurationField field={collect.at('quiet')} label="Close when quiet for" placeholder="e.g. 5 minutes" />
            <NumberField field={collect.at('max')} label="Most events" placeholder="1000" />
          </div>
          <OptionalWait field={timingIn(collect)} of="collect" label="Close at a time, counted from the first event" />
        </>
      )}
    </Fold>
  );
}
