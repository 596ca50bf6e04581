import { Button, Group, Stack } from '@mantine/core';
import { randomId, useTimeout } from '@mantine/hooks';
import { modals } from '@mantine/modals';
import { createContext, type ReactNode, use, useEffect, useState } from 'react';

/** Longer than the pause within a double tap, or between two presses of Enter. */
const SETTLE_MS = 500;

const DialogId = createContext<string | undefined>(undefined);

/** Opens one dialog however often it is called. A click beside it does not close it, so nothing typed is lost that way. */
export function openDialog(title: string, children: ReactNode, size?: 'lg' | 'xl'): void {
  // The key keeps a dialog from taking over the state of one that is still fading.
  const body = (
    <DialogId key={randomId()} value={title}>
      {children}
    </DialogId>
  );
  modals.open({ modalId: title, title, children: body, size, closeOnClickOutside: false });
}

/** Gives the way to close the dialog that this is in. While it is `busy`, the user cannot. */
export function useDialog(busy = false): () => void {
  const modalId = use(DialogId);
  useEffect(() => {
    if (!modalId) return;
    modals.updateModal({ modalId, closeOnEscape: !busy, closeButtonProps: { 'aria-label': 'Close', disabled: busy } });
  }, [modalId, busy]);
  return () => (modalId ? modals.close(modalId) : modals.closeAll());
}

/** What a dialog shows at its end. The gesture that brought it cannot also dismiss it. */
export function Outcome({ children }: { children: ReactNode }): ReactNode {
  const [fresh, setFresh] = useState(true);
  useTimeout(() => setFresh(false), SETTLE_MS, { autoInvoke: true });
  const close = useDialog(fresh);
  return (
    <Stack>
      <Stack ref={focus} tabIndex={-1} style={{ outline: 'none' }}>
        {children}
      </Stack>
      <Group justify="flex-end">
        <Button disabled={fresh} onClick={close}>
          Done
        </Button>
      </Group>
    </Stack>
  );
}

const focus = (element: HTMLElement | null): void => element?.focus();
