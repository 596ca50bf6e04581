/**
 * Text that is not a value yet, such as broken JSON, is in its field and not in the draft. The browser points at such
 * a field, and whatever would save without it or close its form does not happen.
 */
export const isFormComplete = (): boolean =>
  document.querySelector<HTMLFormElement>('form.form-panel')?.reportValidity() ?? true;

/** A `ref` for an input that may hold such text. */
export const invalidIf =
  (fault: string | undefined) =>
  (input: HTMLInputElement | HTMLTextAreaElement | null): void =>
    input?.setCustomValidity(fault ?? '');

const panel = (): HTMLElement | null => document.querySelector('form.form-panel');

/** On a narrow screen the form lies below the canvas. Beside it, it is in sight already. */
function goToForm(takeFocus: boolean): void {
  requestAnimationFrame(() => {
    const form = panel();
    // On a slow machine, somebody may have got to one of its fields first.
    if (!form || form.querySelector(':focus')) return;
    if (takeFocus) form.focus({ preventScroll: true });
    const canvas = document.querySelector('.canvas')?.getBoundingClientRect();
    if (canvas && form.getBoundingClientRect().top >= canvas.bottom - 1) form.scrollIntoView();
  });
}

export const showForm = (): void => goToForm(false);

/** For the keyboard, which would otherwise have the rest of the canvas to cross. */
export const focusForm = (): void => goToForm(true);

export function backToCanvas(): void {
  document.querySelector('.canvas')?.scrollIntoView({ block: 'nearest' });
  document.querySelector<HTMLElement>('.card[data-selected] .card-main')?.focus({ preventScroll: true });
}
