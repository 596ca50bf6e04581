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

/** For the keyboard, which would otherwise have the rest of the canvas to cross. */
export function focusForm(): void {
  requestAnimationFrame(() => document.querySelector<HTMLElement>('form.form-panel')?.focus());
}
