import { Button, Group, Stack } from '@mantine/core';
import { modals } from '@mantine/modals';
import type { Morrow } from '@morrow/client';
import { type ReactNode, useState } from 'react';
import { useAct } from '../api/acting.js';
import { Failure } from './failure.js';

/** The value of the form's input with that name. */
export type Field = (name: string) => string;

interface DialogFormProps<Result> {
  label: string;
  act: (client: Morrow, field: Field) => Promise<Result>;
  done?: string | ((result: Result) => string);
  /** Takes the form's place once it has worked. Without it the dialog closes. */
  outcome?: (result: Result) => ReactNode;
  disabled?: boolean;
  children: ReactNode;
}

/** The body of a dialog. A refusal is shown in it, and what was typed stays. */
export function DialogForm<Result>({
  label,
  act,
  done,
  outcome,
  disabled,
  children,
}: DialogFormProps<Result>): ReactNode {
  const change = useAct(act, { done, inline: true });
  const [shown, show] = useState<ReactNode>();
  const onSuccess = (result: Result): void => (outcome ? show(outcome(result)) : modals.closeAll());
  return (
    shown ?? (
      <form
        onSubmit={(event) => {
          event.preventDefault();
          const form = new FormData(event.currentTarget);
          change.mutate((name) => (form.get(name) as string | null) ?? '', { onSuccess });
        }}
      >
        <Stack>
          {children}
          <Failure error={change.error} />
          <Group justify="flex-end">
            <Button variant="default" onClick={() => modals.closeAll()}>
              Go back
            </Button>
            <Button type="submit" loading={change.isPending} disabled={disabled}>
              {label}
            </Button>
          </Group>
        </Stack>
      </form>
    )
  );
}

export function openDialog(title: string, children: ReactNode): void {
  modals.open({ title, children, closeOnClickOutside: false });
}
