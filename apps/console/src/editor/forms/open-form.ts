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
export function showForm(): void {
  requestAnimationFrame(() => {
    const canvas = document.querySelector('.canvas')?.getBoundingClientRect();
    const form = panel();
    if (canvas && form && form.getBoundingClientRect().top >= canvas.bottom - 1) form.scrollIntoView();
  });
}

/** For the keyboard, which would otherwise have the rest of the canvas to cross. */
export function focusForm(): void {
  requestAnimationFrame(() => panel()?.focus({ preventScroll: true }));
  showForm();
}

export function backToCanvas(): void {
  document.querySelector('.canvas')?.scrollIntoView({ block: 'nearest' });
  document.querySelector<HTMLElement>('.card[data-selected] .card-main')?.focus({ preventScroll: true });
}
