import { notifications } from '@mantine/notifications';
import type { Morrow } from '@morrow/client';
import { useMutation, type UseMutationResult } from '@tanstack/react-query';
import { useEffect, useRef } from 'react';
import { isRepeatedClick } from './gestures.js';
import { type Done, prompts } from './prompts.js';
import { queryClient } from './query-client.js';
import { morrow } from './session.js';

interface Acting<Result> {
  done?: Done<Result>;
  /** The caller shows `error` itself, as a form does. */
  inline?: boolean;
}

/** Thrown by an act whose user has thought better of it. Neither `error` nor `onError` hears of it. */
export class Withdrawn extends Error {}

interface Callbacks<Result> {
  onSuccess?: (result: Result) => void;
  onError?: (error: Error) => void;
}

export type Act<Result, Input> = Pick<UseMutationResult<Result, Error, Input>, 'reset' | 'data' | 'error'> & {
  mutate: (input: Input, callbacks?: Callbacks<Result>) => void;
} & ({ isPending: true; variables: Input } | { isPending: false; variables: Input | undefined });

/**
 * A change: its outcome is announced, and everything on the page is read again. `mutate` does nothing while an earlier
 * call is under way, or for the second click of a double click. A change that must be asked about is `askToAct`'s.
 */
export function useAct<Result, Input = void>(
  act: (client: Morrow, input: Input) => Promise<Result>,
  { done, inline }: Acting<Result> = {},
): Act<Result, Input> {
  // Not state, which two clicks in one frame would both find unset.
  const underWay = useRef(false);
  const shown = useRef(true);
  useEffect(() => {
    shown.current = true;
    return () => void (shown.current = false);
  }, []);
  const change = useMutation({
    mutationFn: async (input: Input) => act(morrow(), input),
    // Inputs and results may hold a key or a secret.
    gcTime: 0,
    onSuccess(result) {
      if (done) prompts.report?.(typeof done === 'string' ? done : done(result));
    },
    onError(error) {
      if (error instanceof Withdrawn || (inline && shown.current)) return;
      notifications.show({ color: 'red', title: 'That did not work', message: error.message, autoClose: 15_000 });
    },
    onSettled() {
      underWay.current = false;
      void queryClient.invalidateQueries();
    },
  });
  function mutate(input: Input, { onSuccess, onError }: Callbacks<Result> = {}): void {
    if (underWay.current || isRepeatedClick()) return;
    underWay.current = true;
    change.mutate(input, { onSuccess, onError: (error) => error instanceof Withdrawn || onError?.(error) });
  }
  return { ...change, mutate, error: change.error instanceof Withdrawn ? null : change.error };
}
