import type { SyntheticEvent } from 'react';

/** A form's `onSubmit` that stays on the page. */
export const submitting =
  (act: () => void) =>
  (event: SyntheticEvent): void => {
    event.preventDefault();
    act();
  };
