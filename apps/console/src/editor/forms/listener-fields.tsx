import type { ReactNode } from 'react';
import type { Field } from '../draft/field.js';
import { isMapping } from '../draft/value.js';
import { ConditionField, TemplateField, TextField } from './fields.js';
import { EntriesField } from './structured-fields.js';

function MatchFields({ field }: { field: Field }): ReactNode {
  const match = field.as(
    (written) => (isMapping(written) ? written : { path: written }),
    (both) => (isMapping(both) && both.equals === undefined ? (both.path ?? '') : both),
  );
  return (
    <>
      <TextField
        field={match.at('path')}
        label="Whose value at"
        code
        required
        hint="A path in that event, such as subject or data.order_id"
      />
      <TemplateField field={match.at('equals')} label="Equals" placeholder="The same in the starting event" />
    </>
  );
}

/** Which later event belongs to a run: for `waitFor` and `cancelOn`. */
export function ListenerFields({ field }: { field: Field }): ReactNode {
  const matches = field.at('match').as(
    (written) => [written ?? ''].flat(),
    (list) => (Array.isArray(list) && list.length < 2 ? list[0] : list) as unknown,
  );
  return (
    <>
      <TextField field={field.at('event')} label="Event type" required placeholder="e.g. order.refunded" />
      <EntriesField field={matches} noun="match" blank="">
        {(match) => <MatchFields field={match} />}
      </EntriesField>
      <ConditionField field={field.at('if')} label="And which meets" placeholder="e.g. incoming.data.total > 0" />
    </>
  );
}
