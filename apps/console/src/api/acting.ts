import { notifications } from '@mantine/notifications';
import type { Morrow } from '@morrow/client';
import { useMutation, type UseMutationResult } from '@tanstack/react-query';
import { queryClient } from './query-client.js';
import { morrow } from './session.js';

interface Acting<Result> {
  /** What to announce when it worked. */
  done?: string | ((result: Result) => string);
  /** The caller shows `error` itself, as a form does. */
  inline?: boolean;
}

/** A change: its outcome is announced, and everything on the page is read again. */
export function useAct<Result, Input = void>(
  act: (client: Morrow, input: Input) => Promise<Result>,
  { done, inline }: Acting<Result> = {},
): UseMutationResult<Result, Error, Input> {
  return useMutation({
    mutationFn: (input: Input) => act(morrow(), input),
    // Inputs and results may hold a key or a secret.
    gcTime: 0,
    onSuccess(result) {
      if (done) notifications.show({ color: 'green', message: typeof done === 'string' ? done : done(result) });
    },
    onError({ message }) {
      if (!inline) notifications.show({ color: 'red', title: 'That did not work', message, autoClose: 15_000 });
    },
    onSettled: () => void queryClient.invalidateQueries(),
  });
}
