import { Button, Group, Stack } from '@mantine/core';
import type { Morrow } from '@morrow/client';
import { type ReactNode, useRef, useState } from 'react';
import { useAct } from '../api/acting.js';
import { Outcome, useDialog } from './dialog.js';
import { Failure } from './failure.js';
import type { Done } from './report.js';

export { openDialog } from './dialog.js';

/** The value of the form's input with that name. */
export type Field = (name: string) => string;

interface DialogFormProps<Result> {
  /** The confirming button: a verb, never "OK". */
  label: string;
  danger?: boolean;
  act: (client: Morrow, field: Field) => Promise<Result>;
  done?: Done<Result>;
  /** Takes the form's place once it has worked, above a Done button. Without it the dialog closes. */
  outcome?: (result: Result) => ReactNode;
  disabled?: boolean;
  children: ReactNode;
}

const reveal = (element: HTMLElement | null): void => element?.scrollIntoView({ block: 'nearest' });

/**
 * The body of a dialog, for `openDialog`. A refusal is shown in it, and what was typed stays. Once it has worked it
 * cannot be sent again, and while it is under way the dialog cannot be closed.
 */
export function DialogForm<Result>(props: DialogFormProps<Result>): ReactNode {
  const { label, danger, act, done, outcome, disabled, children } = props;
  const worked = useRef(false);
  const change = useAct(
    async (client, field: Field) => {
      const result = await act(client, field);
      worked.current = true;
      return result;
    },
    { done, inline: true },
  );
  const close = useDialog(change.isPending);
  const [shown, show] = useState<ReactNode>();
  const onSuccess = (result: Result): void => (outcome ? show(outcome(result)) : close());
  if (shown) return <Outcome>{shown}</Outcome>;
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        if (worked.current || disabled) return;
        const form = new FormData(event.currentTarget);
        change.mutate((name) => (form.get(name) as string | null) ?? '', { onSuccess });
      }}
    >
      <Stack>
        {children}
        {change.error && (
          <div ref={reveal}>
            <Failure error={change.error} />
          </div>
        )}
        <Group justify="flex-end" className="dialog-buttons">
          <Button variant="default" disabled={change.isPending} onClick={close}>
            Go back
          </Button>
          <Button type="submit" color={danger ? 'red' : undefined} loading={change.isPending} disabled={disabled}>
            {label}
          </Button>
        </Group>
      </Stack>
    </form>
  );
}
