import type { ReactNode } from 'react';
import type { Field } from '../draft/field.js';
import { isMapping } from '../draft/value.js';
import { ConditionField, TemplateField, TextField } from './fields.js';

/** Which later event belongs to a run: for `waitFor` and `cancelOn`. */
export function ListenerFields({ field }: { field: Field }): ReactNode {
  const match = field.at('match').as(
    (written) => (isMapping(written) ? written : { path: written }),
    (both) => (isMapping(both) && both.equals === undefined ? both.path : both),
  );
  return (
    <>
      <TextField field={field.at('event')} label="Event type" required placeholder="e.g. order.refunded" />
      <TextField
        field={match.at('path')}
        label="Whose value at"
        code
        required
        hint="A path in that event, such as subject or data.order_id"
      />
      <TemplateField field={match.at('equals')} label="Equals" placeholder="The same in the starting event" />
      <ConditionField field={field.at('if')} label="And which meets" placeholder="e.g. incoming.data.total > 0" />
    </>
  );
}
