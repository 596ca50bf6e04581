import { Text } from '@mantine/core';
import { modals } from '@mantine/modals';

export interface Question {
  title: string;
  /** What will happen, and what cannot be undone. */
  body: string;
  /** The confirming button: a verb, never "OK". */
  label: string;
  danger?: boolean;
}

export function askFirst({ title, body, label, danger }: Question, act: () => void): void {
  modals.openConfirmModal({
    title,
    children: <Text style={{ overflowWrap: 'anywhere' }}>{body}</Text>,
    labels: { confirm: label, cancel: 'Go back' },
    confirmProps: { color: danger ? 'red' : undefined },
    onConfirm: act,
  });
}
